//! The pattern compiler, against a search with no symmetry and no splitting. The input's lines are
//! a board, and then the two sides of Left's rule, of Right's, and of a second step for Right.

#![no_main]

use libfuzzer_sys::{Corpus, fuzz_target};
use upstar_fuzz::{holds, quoted, run, trial};

const STEPS: [&str; 5] = ["orthogonal", "east", "vertical", "king", "[[1, 2], [0, -1]]"];

fuzz_target!(|text: &str| -> Corpus { trial(|| check(text)) });

fn check(text: &str) {
    let lines: Vec<&str> = text.split('\n').collect();
    let [board, sides @ ..] = &lines[..] else { return };
    let steps = sides.chunks_exact(2).zip(["; left", "; right", " then"]).map(|(sides, lead)| {
        let along = STEPS[(sides[0].len() + board.len()) % STEPS.len()];
        format!("{lead} {} => {} along {along}", quoted(sides[0]), quoted(sides[1]))
    });
    let rules: String = steps.collect();
    if run(&format!("ruleset R(board: grid){rules}; end; p = R({}); p", quoted(board))).is_ok() {
        holds("len(check_rules([p])) == 0");
    }
}
