//! The block style that Go's YAML library writes, read line by line. `None` anywhere means "not
//! sure", never "invalid": comments, anchors, tags, flow collections and the like are left to the
//! full parser.

use std::borrow::Cow;

use memchr::memchr;

use super::{full, is_null};
use crate::tree::{Entry, MAX_DEPTH, MAX_NODES, Node, TakeItem, Value};

/// YAML allows 1,024 characters.
const LONGEST_KEY: usize = 1000;

pub fn parse<'a>(text: &'a str, take: TakeItem<'_, 'a>) -> Option<Node<'a>> {
    if !text.ends_with('\n') || !is_printable(text) {
        return None;
    }
    let mut parser =
        Parser { text, take, at: 0, indent: 0, end: 0, line: 0, value_end: 0, nodes: 0 };
    parser.enter_line(0);
    if text.starts_with("---\n") {
        parser.next_line();
    }
    if parser.indent != 0 {
        return None;
    }
    let (at, line) = (parser.at, parser.line);
    let value = parser.map(0)?;
    parser.is_done().then(|| parser.node(value, at, line))
}

/// Whether every character is one that YAML treats alike, line feeds aside.
fn is_printable(text: &str) -> bool {
    let is_control = |byte: &u8| (*byte < b' ' && *byte != b'\n') | (*byte == 0x7f);
    // A fold has no early exit, which lets the compiler test many bytes at once.
    let has_control = text.as_bytes().iter().fold(false, |found, byte| found | is_control(byte));
    let is_special = |c: char| {
        matches!(
            c,
            '\u{80}'..='\u{9f}' | '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}'
        )
    };
    !has_control && (text.is_ascii() || !text.contains(is_special))
}

struct Parser<'t, 'a> {
    text: &'a str,
    take: TakeItem<'t, 'a>,
    /// The first unread byte of the current line, and its column. A `- ` counts as indentation.
    at: usize,
    indent: usize,
    /// The line feed that ends the current line.
    end: usize,
    line: u32,
    value_end: usize,
    nodes: usize,
}

impl<'a> Parser<'_, 'a> {
    fn enter_line(&mut self, start: usize) {
        let rest = self.text.as_bytes().get(start..).unwrap_or_default();
        self.indent = rest.iter().take_while(|&&byte| byte == b' ').count();
        self.at = start + self.indent;
        self.end = start + memchr(b'\n', rest).unwrap_or_default();
        self.line = self.line.saturating_add(1);
    }

    fn next_line(&mut self) {
        self.enter_line(self.end + 1);
    }

    fn is_done(&self) -> bool {
        self.at >= self.text.len()
    }

    fn rest(&self) -> &'a str {
        self.text.get(self.at..self.end).unwrap_or_default()
    }

    fn node(&self, value: Value<'a>, at: usize, line: u32) -> Node<'a> {
        Node::new(value, line, &self.text[at..self.value_end])
    }

    fn count(&mut self, depth: usize) -> Option<()> {
        // The full parser counts keys and ends as well, and it is the one that reports a limit.
        self.nodes += 3;
        (depth < MAX_DEPTH - 1 && self.nodes < MAX_NODES - MAX_DEPTH).then_some(())
    }

    fn map(&mut self, depth: usize) -> Option<Value<'a>> {
        let indent = self.indent;
        let mut entries: Vec<Entry> = Vec::new();
        loop {
            self.count(depth)?;
            let entry = self.entry(depth, &entries)?;
            if depth == 0 && entries.first().is_some_and(|first| first.0 == entry.0) {
                return None;
            }
            entries.push(entry);
            if self.is_done() || self.indent < indent {
                return Some(Value::Map(entries));
            }
            if self.indent > indent {
                return None;
            }
        }
    }

    fn entry(&mut self, depth: usize, before: &[Entry<'a>]) -> Option<Entry<'a>> {
        let (at, line, indent) = (self.at, self.line, self.indent);
        let (key, length) = key(self.rest())?;
        if at + length < self.end {
            self.at += length + 1;
            return Some((key.into(), self.scalar(indent, at)?));
        }
        self.next_line();
        let value = if self.indent >= indent && self.rest().starts_with("- ") {
            let is_items =
                depth == 0 && key == "items" && before.first().is_none_or(|first| first.0 != key);
            self.list(depth + 1, is_items.then_some(before))?
        } else if self.indent > indent {
            self.map(depth + 1)?
        } else {
            return None;
        };
        Some((key.into(), self.node(value, at, line)))
    }

    fn list(&mut self, depth: usize, list_head: Option<&[Entry<'a>]>) -> Option<Value<'a>> {
        let (indent, mut items) = (self.indent, Vec::new());
        while self.indent == indent && self.rest().starts_with("- ") {
            self.count(depth)?;
            self.at += 2;
            self.indent += 2;
            let (at, line) = (self.at, self.line);
            let item = if key(self.rest()).is_some() {
                let value = self.map(depth + 1)?;
                self.node(value, at, line)
            } else {
                self.scalar(indent, at)?
            };
            // After a blank or an odd line, the item may go on.
            if !self.is_done()
                && (self.indent > indent || self.rest().is_empty() || self.rest().starts_with('#'))
            {
                return None;
            }
            match list_head {
                Some(head) if (self.take)(&item, head) => self.nodes = 0,
                _ => items.push(item),
            }
        }
        Some(Value::List(items))
    }

    /// Reads the value at the cursor, whose parent is indented by `outer` and starts at `start`.
    fn scalar(&mut self, outer: usize, start: usize) -> Option<Node<'a>> {
        let (rest, line) = (self.rest(), self.line);
        let value = match rest.as_bytes() {
            b"{}" => self.whole_line(Value::Map(Vec::new())),
            b"[]" => self.whole_line(Value::List(Vec::new())),
            b"|-" => return self.literal(outer, 0),
            b"|" => return self.literal(outer, 1),
            b"|+" => return self.literal(outer, usize::MAX),
            [quote @ (b'"' | b'\''), ..] => Value::Scalar(self.quoted(outer, *quote)?),
            _ => self.plain(outer)?,
        };
        Some(self.node(value, start, line))
    }

    fn whole_line<T>(&mut self, value: T) -> T {
        self.value_end = self.end;
        self.next_line();
        value
    }

    fn plain(&mut self, outer: usize) -> Option<Value<'a>> {
        let first = self.rest();
        if !starts_plain(first) || !is_plain(first) {
            return None;
        }
        let mut text = self.whole_line(Cow::Borrowed(first));
        while self.indent > outer {
            let more = self.rest();
            if more.starts_with('#') || !is_plain(more) {
                return None;
            }
            text.to_mut().extend([" ", self.whole_line(more)]);
        }
        Some(if is_null(&text) { Value::Null } else { Value::Scalar(text) })
    }

    fn quoted(&mut self, outer: usize, quote: u8) -> Option<Cow<'a, str>> {
        let start = self.at;
        let inside = self.rest()[1..].strip_suffix(char::from(quote));
        if let Some(inside) = inside.filter(|inside| is_unescaped(inside, quote)) {
            return Some(self.whole_line(inside.into()));
        }
        self.whole_line(());
        while !self.is_done() && (self.indent > outer || self.rest().is_empty()) {
            self.whole_line(());
        }
        // Escapes and folding are the full parser's job, but it need only see this value.
        let written = &self.text[start..self.value_end];
        let mut parsed = full::parse(written, &mut |_, _| false);
        let node = parsed.documents.pop().filter(|node| node.raw == written)?;
        match (node.value, parsed.error) {
            (Value::Scalar(text), None) => Some(text),
            _ => None,
        }
    }

    /// Keeps at most `breaks` of the line breaks at the end.
    fn literal(&mut self, outer: usize, breaks: usize) -> Option<Node<'a>> {
        self.next_line();
        let (at, line, indent) = (self.at, self.line, self.indent);
        if indent <= outer || self.rest().is_empty() {
            return None;
        }
        let mut text = String::new();
        while !self.is_done() && (self.indent >= indent || self.rest().is_empty()) {
            if !self.rest().is_empty() {
                self.value_end = self.at + self.rest().trim_ascii_end().len();
            }
            text.push_str(&self.text[self.at - self.indent.saturating_sub(indent)..=self.end]);
            self.next_line();
        }
        text.truncate(text.trim_end_matches('\n').len().saturating_add(breaks));
        Some(self.node(Value::Scalar(text.into()), at, line))
    }
}

/// The key that `line` starts with, and its length as written, with the colon.
fn key(line: &str) -> Option<(&str, usize)> {
    let bytes = line.as_bytes();
    let mut colon = 0;
    loop {
        match *bytes.get(colon)? {
            b':' if matches!(bytes.get(colon + 1), None | Some(b' ')) => break,
            b' ' => return None,
            _ => colon += 1,
        }
    }
    let written = &line[..colon];
    let key = match written.strip_prefix('"') {
        Some(rest) => rest.strip_suffix('"').filter(|inside| is_unescaped(inside, b'"'))?,
        None if starts_plain(written) && !is_null(written) => written,
        None => return None,
    };
    (colon < LONGEST_KEY).then_some((key, colon + 1))
}

fn is_unescaped(inside: &str, quote: u8) -> bool {
    memchr::memchr2(quote, b'\\', inside.as_bytes()).is_none()
}

fn starts_plain(text: &str) -> bool {
    match text.as_bytes() {
        [b'-', b'-', b'-', ..] | [b'.', b'.', b'.', ..] => false,
        [b'-', next, ..] => *next != b' ',
        [first, ..] => first.is_ascii_alphanumeric() || b"/._$(<=+^\\".contains(first),
        [] => false,
    }
}

/// Whether a line holds nothing that would end a plain scalar.
fn is_plain(line: &str) -> bool {
    let bytes = line.as_bytes();
    let stops = |at: usize| bytes[..at].ends_with(b":") || bytes.get(at + 1) == Some(&b'#');
    !matches!(bytes.last(), None | Some(b':' | b' '))
        && !memchr::memchr_iter(b' ', bytes).any(stops)
}
