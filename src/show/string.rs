//! Text as the language writes it.

/// The string that reads back as these characters.
pub fn quoted(text: &str) -> String {
    let mut string = String::with_capacity(text.len() + 2);
    string.push('"');
    for c in text.chars() {
        match c {
            '\n' => string.push_str("\\n"),
            '\t' => string.push_str("\\t"),
            '"' | '\\' => string.extend(['\\', c]),
            _ => string.push(c),
        }
    }
    string + "\""
}
