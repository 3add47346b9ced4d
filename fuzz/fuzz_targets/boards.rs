//! The readers of boards, stalks and rows.

#![no_main]

use libfuzzer_sys::{Corpus, fuzz_target};
use upstar_fuzz::{holds, quoted, run, trial};

const RULESETS: [&str; 6] =
    ["Domineering", "Clobber", "ToadsAndFrogs", "NoGo", "Hackenbush", "TopplingDominoes"];

fuzz_target!(|text: &str| -> Corpus { trial(|| check(text)) });

fn check(text: &str) {
    let (ruleset, text) = (RULESETS[text.len() % RULESETS.len()], quoted(text));
    if let Ok(printed) = run(&format!("b = grid({text}); [b]")) {
        holds(&format!("{printed} == [b]"));
    }
    let _ = run(&format!("p = {ruleset}({text}); draw(p); moves(p, Left)"));
}
