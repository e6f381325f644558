//! Whether two lines were one.

use std::borrow::Cow;

use crate::paste::{
    command, table,
    text::{look, markup, stamp::stamp},
};

/// No test needs more of a line than this.
const TELLING_BYTES: usize = 512;

/// A line that reaches the width, and the next.
pub struct Pair<'a> {
    /// The start of the line, which may itself be several pieces.
    line: Cow<'a, str>,
    last: Option<char>,
    next: Cow<'a, str>,
    /// Both were quoted before they were wrapped.
    both_quoted: bool,
}

impl<'a> Pair<'a> {
    pub fn new(start: &'a str, end: &str, next: &'a str, margin: usize) -> Self {
        let is_quoted = |text: &str| text.chars().skip(margin).take(2).eq(['>', ' ']);
        Self {
            line: plain(start, margin),
            last: end.chars().next_back(),
            next: plain(next, margin),
            both_quoted: is_quoted(start) && is_quoted(next),
        }
    }

    pub fn is_surely_one_line(&self) -> bool {
        let next = self.next.trim_start();
        let could_be_a_field = look::starts_with_key(next)
            && (look::starts_with_key(self.line.trim_start())
                && indent(&self.next) >= indent(&self.line)
                || next.starts_with(char::is_uppercase));
        let could_be_a_message = look::opens_like_a_message(next) || look::starts_statement(next);
        !(next.is_empty() || could_be_a_field || could_be_a_message || self.is_surely_two_lines())
    }

    pub fn is_surely_two_lines(&self) -> bool {
        let (line, next) = (self.line.trim_start(), self.next.trim_start());
        if !next.is_empty() && next.bytes().all(|byte| byte == b'.') {
            return next.len() >= 3 && !matches!(self.last, Some('.' | ')' | ':'));
        }
        let (is_level, is_indented) =
            (indent(&self.line) == indent(&self.next), indent(&self.next) >= 2);
        let after_space = self.last.is_some_and(char::is_whitespace);
        let is_field = match look::starts_with_key(line) {
            true => is_indented || look::is_section(next),
            false => is_indented && (is_level && !after_space || look::starts_with_key(next)),
        };
        // The end of a row can look like a row, but then what precedes it is none.
        let starts_block = match table::is_row(next) {
            true => is_level && look::starts_block(line) && !after_space,
            false
                if (after_space || !is_level) && (stamp(next).is_some() || table::is_row(line)) =>
            {
                command::is_command(next)
            }
            false => {
                look::starts_block(next)
                    && next != "--"
                    && !(look::is_rule(next) && look::is_rule(line))
            }
        };
        let starts_message =
            look::opens_like_a_message(next) && self.last.is_some_and(|c| !" (:[\"".contains(c));
        let is_banner = self.last == Some('*') && !next.starts_with('*');
        let starts_json =
            next.starts_with("{\"") && (self.last == Some('}') || command::is_command(line));
        self.both_quoted
            || is_fence(next)
            || is_banner
            || starts_json
            || is_field
            || starts_block
            || starts_message
            || look::are_alike(&self.line, &self.next)
    }
}

pub fn is_fence(text: &str) -> bool {
    ["```", "~~~", "{code", "{noformat"].iter().any(|fence| text.starts_with(fence))
}

pub fn is_margin(c: char) -> bool {
    c == '>' || c.is_whitespace()
}

pub fn margin_of(text: &str) -> usize {
    text.chars().take_while(|&c| is_margin(c)).count()
}

fn indent(text: &str) -> usize {
    text.len() - text.trim_start().len()
}

pub fn plain(text: &str, margin: usize) -> Cow<'_, str> {
    let text = &text[..text.floor_char_boundary(TELLING_BYTES)];
    let start =
        text.char_indices().nth(margin.min(margin_of(text))).map_or(text.len(), |(at, _)| at);
    markup::plain(text[start..].into())
}
