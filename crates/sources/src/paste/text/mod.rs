//! Takes off what tickets, mail and terminals put on text, and remembers where each line was.

mod decode;
pub mod look;
mod markup;
mod wrap;

use std::{borrow::Cow, ops::Range, sync::Arc};

pub use decode::decode;
use unstick_model::Origin;

/// One line as its writer printed it: hard wraps joined, quoting and markup removed.
#[derive(Clone, Debug)]
pub struct Row<'a> {
    pub number: u32,
    /// The bytes of the page that it was read from.
    span: Range<usize>,
    /// With its indentation, and no trailing space.
    pub text: Cow<'a, str>,
    /// The edge of a code block, which has no text of its own.
    pub fence: Option<Fence>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fence {
    /// It names a language, as only an opening one does.
    Opens,
    Toggles,
}

impl Row<'_> {
    /// The text without its indentation.
    pub fn body(&self) -> &str {
        self.text.trim_ascii_start()
    }

    pub fn indent(&self) -> usize {
        self.text.len() - self.body().len()
    }

    pub fn is_blank(&self) -> bool {
        self.text.is_empty()
    }
}

/// The text as it was written, which is what evidence quotes.
pub struct Page<'a> {
    pub source: Arc<str>,
    pub text: &'a str,
}

impl<'a> Page<'a> {
    pub fn rows(&self) -> Vec<Row<'a>> {
        let mut start = 0;
        let lines = self.text.split('\n').zip(1..).map(|(line, number)| {
            let span = start..start + line.len();
            start = span.end + 1;
            Row { number, span, text: line.into(), fence: None }
        });
        let mut lines: Vec<Row> = lines.collect();
        wrap::unwrap(&mut lines);
        let mut rows = Vec::with_capacity(lines.len());
        lines.into_iter().for_each(|line| markup::strip(line, &mut rows));
        rows
    }

    pub fn origin(&self, rows: &[Row]) -> Origin {
        match (rows.first(), rows.last()) {
            (Some(first), Some(last)) => {
                let text = &self.text[first.span.start..last.span.end];
                Origin::at_line(&self.source, first.number, text)
            }
            _ => Origin::default(),
        }
    }
}

/// The number of blank rows before the next with text, if they are at most `most`.
pub fn gap_within(rows: &[Row], most: usize) -> Option<usize> {
    rows.iter().take(most + 1).position(|row| !row.is_blank())
}

/// `text` with single spaces, so that padding never decides whether a phrase is found.
pub fn squeeze(text: &str) -> String {
    let mut squeezed = String::with_capacity(text.len());
    for word in text.split(' ').filter(|word| !word.is_empty()) {
        if !squeezed.is_empty() {
            squeezed.push(' ');
        }
        squeezed.push_str(word);
    }
    squeezed
}

/// Adds a further line to a message: a wrapped sentence goes on, a new statement starts a line.
pub fn extend_message(message: &mut String, line: &str) {
    if !message.is_empty() && look::starts_statement(line) {
        message.push('\n');
    } else if !message.is_empty() && !look::ends_at_hyphen(message) {
        message.push(' ');
    }
    message.push_str(&squeeze(line));
}

/// The message that starts with `first` and goes on over `further` rows.
pub fn message_of(first: &str, further: &[Row]) -> String {
    let mut message = squeeze(first);
    (further.iter().filter(|row| !row.is_blank()))
        .for_each(|row| extend_message(&mut message, row.body()));
    message
}
