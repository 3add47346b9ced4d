//! One cell, and how text is told from a value where a file has no types.

use super::typed;
use crate::show::quoted;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cell {
    Text(String),
    /// Any other value, as it is written in the language.
    Source(String),
    /// From a file without types: a value if it is written as one, and otherwise text.
    Untyped(String),
    /// A value as TeX's mathematics, for a table that is about to be typeset.
    Math(String),
}

/// Words that start a value. Saved files hold all others bare, so this list can never grow.
const VALUE_WORDS: [&str; 13] = [
    "true", "false", "Left", "Right", "omega", "ω", "on", "off", "dud", "over", "under", "upon",
    "vv",
];

impl Cell {
    pub fn as_str(&self) -> &str {
        let (Cell::Text(text) | Cell::Source(text) | Cell::Untyped(text) | Cell::Math(text)) = self;
        text
    }

    pub(super) fn source(&self) -> String {
        match self {
            Cell::Text(text) => quoted(text),
            _ => self.as_str().to_owned(),
        }
    }

    /// An integer that spreadsheets and JSON readers, which use floating point, keep exactly.
    pub(super) fn small_integer(&self) -> Option<i64> {
        let Cell::Source(source) = self else { return None };
        source.parse().ok().filter(|integer: &i64| integer.unsigned_abs() < 10_u64.pow(15))
    }
}

/// Whether neither the language nor a spreadsheet could take this text for anything else.
pub(super) fn is_plain(text: &str) -> bool {
    let word = text.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
    let is_downs = word.strip_prefix('v').is_some_and(|n| n.bytes().all(|b| b.is_ascii_digit()));
    let starts_well = match text.strip_prefix(['.', '#']) {
        Some(rest) => !rest.starts_with(|c: char| c.is_ascii_digit()),
        None => text.starts_with(char::is_alphabetic),
    };
    starts_well
        && text.chars().all(|c| c.is_alphanumeric() || " .#|_-,:'/?".contains(c))
        && !text.ends_with(' ')
        && !is_downs
        && !VALUE_WORDS.contains(&word)
        && typed::truth(text).is_none()
        && !typed::is_date(text)
        && !typed::is_total(text)
        && !typed::is_failed_formula(text)
}
