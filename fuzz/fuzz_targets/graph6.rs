//! The reader of graph6, digraph6 and sparse6.

#![no_main]

use libfuzzer_sys::{Corpus, fuzz_target};
use upstar_fuzz::{holds, quoted, run, trial};

fuzz_target!(|text: &str| -> Corpus { trial(|| check(text)) });

fn check(text: &str) {
    if let Ok(printed) = run(&format!("gs = graph6_list({}); gs", quoted(text))) {
        holds(&format!("{printed} == gs"));
        holds("all(relabel(relabel(g)) == relabel(g) for g in gs)");
    }
}
