//! Where a fact was read, so that every claim can quote its proof.

use std::{ops::Deref, sync::Arc};

use crate::Evidence;

/// Longest excerpt, in characters. Logs hold credentials, so quote no more than proves the point.
const EXCERPT: usize = 180;
/// Characters kept before the quoted phrase when its line is too long to quote whole.
const LEAD_IN: usize = 40;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    /// A file, an archive member, or a live object such as `Pod ns/name`.
    pub source: Arc<str>,
    pub place: Place,
    /// The source as written, from `place` on, with its line breaks; colour codes removed.
    pub text: Arc<str>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Place {
    /// Counted from 1.
    Line(u32),
    /// The path of a field in a live object.
    Field(Arc<str>),
    #[default]
    Whole,
}

impl Origin {
    pub fn at_line(source: &Arc<str>, line: u32, text: &str) -> Self {
        Self { source: source.clone(), place: Place::Line(line), text: text.into() }
    }

    pub fn line(&self) -> Option<u32> {
        match self.place {
            Place::Line(line) => Some(line),
            _ => None,
        }
    }

    /// Quotes the start of the text.
    pub fn cite(&self) -> Evidence {
        self.cite_from(self.text.len() - self.text.trim_start().len())
    }

    /// Quotes the line that holds `phrase`, however the source wrapped or escaped it.
    pub fn cite_phrase(&self, phrase: &str) -> Evidence {
        find_loosely(&self.text, phrase).map_or_else(|| self.cite(), |at| self.cite_from(at))
    }

    fn cite_from(&self, at: usize) -> Evidence {
        let before = &self.text[..at];
        let line_start = before.rfind('\n').map_or(0, |n| n + 1);
        let line = self.text[line_start..].lines().next().unwrap_or_default();
        let (source, number) = match &self.place {
            Place::Line(first) => {
                let further = before.bytes().filter(|&b| b == b'\n').count() as u32;
                (self.source.to_string(), Some(first.saturating_add(further)))
            }
            Place::Field(field) => (format!("{} {field}", self.source), None),
            Place::Whole => (self.source.to_string(), None),
        };
        Evidence { source, line: number, text: excerpt(line, (at - line_start).min(line.len())) }
    }
}

/// At most [`EXCERPT`] characters of `line` around byte `at`, cut between words, padding squeezed.
fn excerpt(line: &str, at: usize) -> String {
    let mut start = 0;
    if line.trim().chars().nth(EXCERPT).is_some() && at > LEAD_IN {
        let lead = line.floor_char_boundary(at - LEAD_IN);
        start = line[lead..at].find(' ').map_or(at, |space| lead + space);
    }
    let mut text = String::from(if line[..start].trim().is_empty() { "" } else { "…" });
    let (mut spaces, mut length) = (0, 0);
    for c in line[start..].trim().chars() {
        spaces = if c.is_whitespace() { spaces + 1 } else { 0 };
        if spaces > 2 {
            continue;
        }
        if length == EXCERPT {
            if let Some(word) = text.rfind(' ').filter(|word| text.len() - word < LEAD_IN) {
                text.truncate(word);
            }
            text.push('…');
            break;
        }
        text.push(if spaces > 0 { ' ' } else { c });
        length += 1;
    }
    text
}

/// Finds the start of `phrase`, ignoring what wrapping and quoting insert or change.
fn find_loosely(text: &str, phrase: &str) -> Option<usize> {
    text.find(phrase).or_else(|| {
        let letters = |text: &'_ str| -> (Vec<usize>, String) {
            text.char_indices().filter(|(_, c)| c.is_ascii_alphanumeric()).unzip()
        };
        let (offsets, haystack) = letters(text);
        offsets.get(haystack.find(&letters(phrase).1)?).copied()
    })
}

/// A value and the place that shows it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Fact<T> {
    pub value: T,
    pub origin: Origin,
}

impl<T> Fact<T> {
    pub fn new(value: T, origin: Origin) -> Self {
        Self { value, origin }
    }

    pub fn cite(&self) -> Evidence {
        self.origin.cite()
    }
}

impl<T> Deref for Fact<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

/// Words that a component printed: unquoted, unwrapped, and otherwise untouched.
pub type Text = Fact<String>;

/// The value of a fact that may not have been seen.
pub fn value<T: Copy>(fact: &Option<Fact<T>>) -> Option<T> {
    fact.as_ref().map(|fact| fact.value)
}

/// The words of a text that may not have been seen.
pub fn words(text: &Option<Text>) -> Option<&str> {
    text.as_ref().map(|text| text.value.as_str())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn origin(text: &str) -> Origin {
        Origin::at_line(&"ticket.txt".into(), 10, text)
    }

    #[test]
    fn cites_the_line_where_a_folded_phrase_starts() {
        let cited = origin("message: 'first\n  1 node(s) didn''t have\n  free ports'")
            .cite_phrase("didn't have free ports");
        assert_eq!((cited.line, cited.text.as_str()), (Some(11), "1 node(s) didn''t have"));
    }

    #[test]
    fn cuts_a_long_line_around_the_phrase() {
        let line = format!("{}the proof {}", "é word ".repeat(90), "tail ".repeat(90));
        let text = origin(&line).cite_phrase("the proof").text;
        assert!(text.starts_with('…') && text.ends_with("tail…") && text.contains("the proof"));
        assert!(text.chars().count() <= EXCERPT + 2);
    }
}
