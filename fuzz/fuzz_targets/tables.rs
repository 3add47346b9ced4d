//! The readers of CSV and JSON. What loads must save, and load again as the same.

#![no_main]

use std::sync::LazyLock;

use libfuzzer_sys::{Corpus, fuzz_target};
use tempfile::TempDir;
use upstar_fuzz::{holds, quoted, run, trial};

static FOLDER: LazyLock<TempDir> = LazyLock::new(|| TempDir::new().unwrap());

fuzz_target!(|bytes: &[u8]| -> Corpus { trial(|| check(bytes)) });

fn check(bytes: &[u8]) {
    let is_json = matches!(bytes.first(), Some(b'{' | b'['));
    let path = FOLDER.path().join(if is_json { "table.json" } else { "table.csv" });
    std::fs::write(&path, bytes).unwrap();
    let [path, copy] =
        [path, FOLDER.path().join("copy.json")].map(|path| quoted(path.to_str().unwrap()));
    if run(&format!("t = load({path}); t")).is_ok() {
        holds(&format!("save(t, {copy}); load({copy}) == t"));
    }
}
