//! The lexer, the parser and the evaluator.

#![no_main]

use libfuzzer_sys::{Corpus, fuzz_target};
use upstar_fuzz::{run, trial};

/// A program reaches files only through these names.
const FILES: [&str; 5] = ["import", "load", "read", "save", "search"];

fuzz_target!(|source: &str| -> Corpus { trial(|| check(source)) });

fn check(source: &str) {
    if !FILES.iter().any(|name| source.contains(name)) {
        let _ = run(source);
    }
}
