//! One writer for each format.

mod html;
mod markdown;
mod text;

use std::fmt::Write;

use serde::Serialize;
use unstick_model::Evidence;

pub use html::html;
pub use markdown::markdown;
pub use text::{Terminal, text};

/// Whether `c` could drive a terminal, or hide or reorder the text around it.
fn is_unsafe(c: char) -> bool {
    c.is_control()
        || matches!(c,
            '\u{ad}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}'
            | '\u{2060}'..='\u{206f}' | '\u{feff}' | '\u{e0000}'..='\u{e007f}')
}

/// `text` on one line, with `�` for each control, invisible or bidirectional character.
pub fn printable(text: &str) -> String {
    let shown = |c| match c {
        '\n' | '\r' | '\t' => ' ',
        c if is_unsafe(c) => char::REPLACEMENT_CHARACTER,
        c => c,
    };
    text.chars().map(shown).collect()
}

/// The same with its line breaks kept, as a here-document needs them.
fn printable_lines(text: &str) -> String {
    text.lines().map(printable).collect::<Vec<_>>().join("\n")
}

/// Whether `address` is safe to offer as a link.
pub fn is_web_address(address: &str) -> bool {
    let is_plain = |c: char| !(is_unsafe(c) || c.is_whitespace() || "<>\"`\\".contains(c));
    (address.starts_with("https://") || address.starts_with("http://"))
        && address.chars().all(is_plain)
}

/// `ticket.txt:37`.
fn place(evidence: &Evidence) -> String {
    match evidence.line {
        Some(line) => format!("{}:{line}", evidence.source),
        None => evidence.source.clone(),
    }
}

/// Indented JSON that is safe on a terminal: it escapes more than the format requires.
pub fn json(value: &impl Serialize) -> serde_json::Result<String> {
    let mut escaped = String::new();
    for c in serde_json::to_string_pretty(value)?.chars().chain(['\n']) {
        if c != '\n' && is_unsafe(c) {
            for unit in c.encode_utf16(&mut [0; 2]) {
                let _ = write!(escaped, "\\u{unit:04x}");
            }
        } else {
            escaped.push(c);
        }
    }
    Ok(escaped)
}
