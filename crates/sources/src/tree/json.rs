//! JSON with positions. It forgives a trailing comma and a line break inside a string.

use std::borrow::Cow;

use super::{Entry, MAX_DEPTH, MAX_NODES, Node, Parsed, SyntaxError, TakeItem, Value};
use crate::Limit;

/// Reads one value after another, to the end of `text`.
pub fn parse(text: &str) -> Parsed<'_> {
    parse_taking(text, &mut |_, _| false)
}

pub fn parse_taking<'a>(text: &'a str, take: TakeItem<'_, 'a>) -> Parsed<'a> {
    let mut parser = Parser { text, at: 0, line: 1, nodes: 0, error: None, take };
    let mut documents = Vec::new();
    while parser.error.is_none() && parser.peek().is_some() {
        documents.extend(parser.node(0, None));
    }
    Parsed { documents, error: parser.error }
}

/// Reads the first value only, and says how many bytes that took.
pub fn parse_first(text: &str) -> (Parsed<'_>, usize) {
    let mut parser =
        Parser { text, at: 0, line: 1, nodes: 0, error: None, take: &mut |_, _| false };
    let documents = parser.node(0, None).into_iter().collect();
    (Parsed { documents, error: parser.error }, parser.at)
}

struct Parser<'t, 'a> {
    text: &'a str,
    at: usize,
    line: u32,
    /// Since the last item was taken.
    nodes: usize,
    error: Option<SyntaxError>,
    take: TakeItem<'t, 'a>,
}

impl<'a> Parser<'_, 'a> {
    /// The next byte that is not white space.
    fn peek(&mut self) -> Option<u8> {
        loop {
            match *self.text.as_bytes().get(self.at)? {
                b'\n' => self.line = self.line.saturating_add(1),
                b' ' | b'\t' | b'\r' => {}
                byte => return Some(byte),
            }
            self.at += 1;
        }
    }

    fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == Some(byte);
        self.at += usize::from(found);
        found
    }

    fn expected<T>(&mut self, what: &str) -> Option<T> {
        let reason = match self.peek() {
            Some(_) => format!("not valid JSON: expected {what}"),
            None => "the JSON breaks off".into(),
        };
        self.error.get_or_insert(SyntaxError::broken(self.line, reason));
        None
    }

    /// `list_head` is set when this is the `items` of a List.
    fn node(&mut self, depth: usize, list_head: Option<&[Entry<'a>]>) -> Option<Node<'a>> {
        let first = self.peek();
        let (start, line) = (self.at, self.line);
        self.nodes += 1;
        let value = match first {
            _ if self.nodes > MAX_NODES => {
                self.error = Some(SyntaxError::refused(line, Limit::Values));
                return None;
            }
            Some(b'{' | b'[') if depth == MAX_DEPTH => {
                self.error = Some(SyntaxError::refused(line, Limit::Nesting));
                return None;
            }
            Some(b'{') => Value::Map(self.map(depth)),
            Some(b'[') => Value::List(self.list(depth, list_head)),
            Some(b'"') => Value::Scalar(self.string()?),
            _ => self.literal()?,
        };
        Some(Node { value, line, raw: &self.text[start..self.at], cut: self.error.is_some() })
    }

    /// Steps over the comma after an element; false at the end of the collection.
    fn has_next(&mut self, close: u8, first: bool) -> bool {
        if self.error.is_some() {
            return false;
        }
        let separated = first || self.eat(b',');
        !self.eat(close) && (separated || self.expected::<()>("a comma").is_some())
    }

    fn map(&mut self, depth: usize) -> Vec<Entry<'a>> {
        self.at += 1;
        let mut entries = Vec::new();
        while self.has_next(b'}', entries.is_empty()) {
            let entry = self.entry(depth, &entries);
            entries.extend(entry);
        }
        entries
    }

    fn entry(&mut self, depth: usize, before: &[Entry<'a>]) -> Option<Entry<'a>> {
        if self.peek() != Some(b'"') {
            return self.expected("a quoted key");
        }
        let (start, line) = (self.at, self.line);
        let key = self.string()?;
        if !self.eat(b':') {
            return self.expected("a colon");
        }
        let node = self.node(depth + 1, (depth == 0 && key == "items").then_some(before))?;
        Some((key, Node { line, raw: &self.text[start..self.at], ..node }))
    }

    fn list(&mut self, depth: usize, list_head: Option<&[Entry<'a>]>) -> Vec<Node<'a>> {
        self.at += 1;
        let (mut items, mut first) = (Vec::new(), true);
        while self.has_next(b']', std::mem::take(&mut first)) {
            match (self.node(depth + 1, None), list_head) {
                (Some(item), Some(head)) if (self.take)(&item, head) => self.nodes = 0,
                (item, _) => items.extend(item),
            }
        }
        items
    }

    fn literal(&mut self) -> Option<Value<'a>> {
        let rest = &self.text[self.at..];
        let in_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"+-.".contains(byte);
        let word = &rest[..rest.bytes().take_while(in_word).count()];
        let value = match word {
            "null" => Value::Null,
            "true" | "false" => Value::Scalar(word.into()),
            // A number at the very end may have lost digits.
            _ if word.len() < rest.len() && word.parse::<f64>().is_ok() => {
                Value::Scalar(word.into())
            }
            _ => return self.expected("a value"),
        };
        self.at += word.len();
        Some(value)
    }

    fn string(&mut self) -> Option<Cow<'a, str>> {
        let (bytes, start) = (self.text.as_bytes(), self.at + 1);
        let (mut end, mut escaped) = (start, false);
        loop {
            let rest = bytes.get(end..).unwrap_or_default();
            let Some(found) = memchr::memchr3(b'"', b'\\', b'\n', rest) else {
                self.at = bytes.len();
                return self.expected("a closing quote");
            };
            end += found;
            match bytes[end] {
                b'"' => break,
                b'\n' => self.line = self.line.saturating_add(1),
                _ => {
                    escaped = true;
                    end += usize::from(bytes.get(end + 1) != Some(&b'\n'));
                }
            }
            end += 1;
        }
        self.at = end + 1;
        let body = &self.text[start..end];
        Some(if escaped { unescape(&self.text[start - 1..=end], body) } else { body.into() })
    }
}

/// A string with an escape that JSON does not have is kept as it was written.
fn unescape<'a>(quoted: &str, body: &'a str) -> Cow<'a, str> {
    (serde_json::from_str(quoted))
        .or_else(|_| serde_json::from_str(&quoted.replace('\n', "\\n").replace(['\t', '\r'], " ")))
        .map_or(Cow::Borrowed(body), Cow::Owned)
}
