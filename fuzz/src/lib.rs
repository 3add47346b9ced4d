//! Runs generated text through the interpreter. Any error is a fine answer: a finding is a panic,
//! a crash, a run that ignores its limits, or a result that does not read back.

use std::fs::File;
use std::io::Write;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use libfuzzer_sys::Corpus;
use upstar::{Console, ErrorKind, Interpreter, Options};

const TIME: Duration = Duration::from_millis(30);
const MEMORY: usize = 1 << 30;
/// Loading the library takes far longer than a typical input, so an interpreter serves this many.
const RUNS_EACH: usize = 2000;

/// Keeps the last line printed.
#[derive(Default)]
struct LastLine(Mutex<String>);

impl Console for LastLine {
    fn print(&self, text: &str) {
        text.clone_into(&mut self.0.lock().unwrap());
    }
}

struct Subject {
    interpreter: Interpreter,
    output: Arc<LastLine>,
    runs: usize,
    /// The file that `UPSTAR_FUZZ_JOURNAL` names. It gets each source before it runs, with a NUL
    /// after it, so it shows what led to a death that libFuzzer could not catch.
    journal: Option<File>,
}

static SUBJECT: Mutex<Option<Subject>> = Mutex::new(None);

/// Tries one input, and keeps it out of the corpus if it is slow. Its offspring would be slow too,
/// and would soon take most of the time.
pub fn trial(work: impl FnOnce()) -> Corpus {
    let start = Instant::now();
    work();
    if start.elapsed() < TIME { Corpus::Keep } else { Corpus::Reject }
}

/// The last line that `source` prints, or the kind of its error.
pub fn run(source: &str) -> Result<String, ErrorKind> {
    let mut subject = SUBJECT.lock().unwrap();
    subject.take_if(|subject| subject.runs == RUNS_EACH);
    let Subject { interpreter, output, runs, journal } = subject.get_or_insert_with(|| {
        let mut options = Options::default();
        (options.threads, options.memory) = (1, Some(MEMORY));
        let output = Arc::new(LastLine::default());
        let mut interpreter = Interpreter::new(options, output.clone()).unwrap();
        // `help` reads the whole library, which an input's time might not allow.
        interpreter.run("start", "help", None).unwrap();
        let journal =
            std::env::var_os("UPSTAR_FUZZ_JOURNAL").map(|path| File::create(path).unwrap());
        Subject { interpreter, output, runs: 0, journal }
    });
    *runs += 1;
    if let Some(journal) = journal {
        journal.write_all(format!("{source}\0").as_bytes()).unwrap();
    }
    interpreter.set_deadline(Some(Instant::now() + TIME));
    match interpreter.run("input", source, None) {
        Ok(()) => Ok(std::mem::take(&mut output.0.lock().unwrap())),
        Err(error) => {
            // A limit may strike before any of the source runs.
            let is_placed =
                error.kind() == ErrorKind::Limit || interpreter.locate(&error).is_some();
            assert!(is_placed, "`{error}` points nowhere");
            Err(error.kind())
        }
    }
}

/// Panics if `condition` is false. An error, such as a limit, is no answer.
pub fn holds(condition: &str) {
    assert_ne!(run(condition).as_deref(), Ok("false"), "{condition}");
}

/// `text` as a string of the language.
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}
