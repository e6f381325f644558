//! All of YAML, through `granit-parser`.

use std::{borrow::Cow, collections::HashMap};

use granit_parser::{ErrorKind, Event, Marker, Parser, ScalarStyle, Span};

use crate::{
    Limit,
    tree::{MAX_ALIASED_NODES, MAX_DEPTH, MAX_NODES, Node, Parsed, SyntaxError, TakeItem, Value},
};

pub fn parse<'a>(text: &'a str, take: TakeItem<'_, 'a>) -> Parsed<'a> {
    let mut builder = Builder {
        text,
        take,
        open: Vec::new(),
        documents: Vec::new(),
        anchors: HashMap::new(),
        aliased: 0,
        nodes: 0,
        end: 0,
    };
    let error = builder.build().err();
    while !builder.open.is_empty() {
        // Only an anchor can make this fail, and the first error is the one to report.
        let _ = builder.close(true);
    }
    Parsed { documents: builder.documents, error }
}

#[derive(Clone, Copy)]
struct Start {
    at: usize,
    line: u32,
}

impl From<Marker> for Start {
    fn from(marker: Marker) -> Self {
        Self { at: marker.byte_offset().unwrap_or_default(), line: marker.line() as u32 }
    }
}

/// A map or list whose end has not been reached.
struct Open<'a> {
    value: Value<'a>,
    start: Start,
    anchor: usize,
    /// The key that awaits its value.
    key: Option<(Cow<'a, str>, Start)>,
}

struct Builder<'t, 'a> {
    text: &'a str,
    take: TakeItem<'t, 'a>,
    open: Vec<Open<'a>>,
    documents: Vec<Node<'a>>,
    anchors: HashMap<usize, Node<'a>>,
    aliased: usize,
    /// Since the last item was taken.
    nodes: usize,
    /// Where the last value ended.
    end: usize,
}

impl<'a> Builder<'_, 'a> {
    fn build(&mut self) -> Result<(), SyntaxError> {
        let mut options = granit_parser::Options::default();
        options.set_emit_comments(false);
        for event in Parser::new_from_str_with_options(self.text, options) {
            let (event, span) = event.map_err(|error| {
                let line = error.marker().line() as u32;
                match error.kind() {
                    ErrorKind::RecursionLimitExceeded => SyntaxError::refused(line, Limit::Nesting),
                    _ => SyntaxError::broken(line, format!("not valid YAML: {}", error.info())),
                }
            })?;
            let line = span.start.line() as u32;
            self.accept(event, span).map_err(|limit| SyntaxError::refused(line, limit))?;
        }
        Ok(())
    }

    fn accept(&mut self, event: Event<'a>, span: Span) -> Result<(), Limit> {
        let (start, end) = (Start::from(span.start), Start::from(span.end).at);
        self.nodes += 1;
        match event {
            _ if self.nodes > MAX_NODES => Err(Limit::Values),
            Event::Scalar { value, style, anchor_id, .. } => {
                self.end = self.end.max(end);
                let null = matches!(style, ScalarStyle::Plain { .. }) && super::is_null(&value);
                let value = if null { Value::Null } else { Value::Scalar(value) };
                self.add(value, start, anchor_id, false)
            }
            Event::Alias { anchor_id, .. } => {
                self.end = self.end.max(end);
                let value = self.anchors.get(&anchor_id).map(|node| node.value.clone());
                let value = value.unwrap_or_default();
                self.charge(&value, self.open.len())?;
                self.add(value, start, 0, false)
            }
            Event::SequenceStart { anchor_id, .. } => {
                self.begin(Value::List(vec![]), start, anchor_id)
            }
            Event::MappingStart { anchor_id, .. } => {
                self.begin(Value::Map(vec![]), start, anchor_id)
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                if matches!(self.text.as_bytes().get(start.at), Some(b']' | b'}')) {
                    self.end = self.end.max(start.at + 1);
                }
                self.close(false)
            }
            _ => Ok(()),
        }
    }

    fn begin(&mut self, value: Value<'a>, start: Start, anchor: usize) -> Result<(), Limit> {
        if self.open.len() == MAX_DEPTH {
            return Err(Limit::Nesting);
        }
        self.open.push(Open { value, start, anchor, key: None });
        Ok(())
    }

    fn close(&mut self, cut: bool) -> Result<(), Limit> {
        self.open.pop().map_or(Ok(()), |open| self.add(open.value, open.start, open.anchor, cut))
    }

    /// Appending the output of several commands to one file repeats the first key, with no `---`.
    fn restarts_document(&self, key: &Node) -> bool {
        let [Open { value: Value::Map(entries), .. }] = &self.open[..] else { return false };
        entries.first().is_some_and(|first| key.as_str() == Some(&first.0))
    }

    /// Counts a copy of `value`, placed at `depth`, against the limits.
    fn charge(&mut self, value: &Value, depth: usize) -> Result<(), Limit> {
        let weight = |text: &str| text.len() / size_of::<Node>();
        self.aliased += 1;
        match value {
            _ if self.aliased > MAX_ALIASED_NODES => return Err(Limit::Aliases),
            _ if depth > MAX_DEPTH => return Err(Limit::Nesting),
            Value::Null => {}
            Value::Scalar(text) => self.aliased += weight(text),
            Value::List(items) => {
                items.iter().try_for_each(|item| self.charge(&item.value, depth + 1))?;
            }
            Value::Map(entries) => {
                for (key, node) in entries {
                    self.aliased += weight(key);
                    self.charge(&node.value, depth + 1)?;
                }
            }
        }
        Ok(())
    }

    fn add(&mut self, value: Value<'a>, own: Start, anchor: usize, cut: bool) -> Result<(), Limit> {
        let key = self.open.last_mut().and_then(|open| open.key.take());
        let start = match (&key, &value) {
            (Some((_, key)), Value::Scalar(_)) if key.line != own.line => own,
            (Some((_, key)), _) => *key,
            (None, _) => own,
        };
        let raw = self.text.get(start.at..self.end).unwrap_or_default().trim_ascii_end();
        let node = Node { value, line: start.line, raw, cut };
        if anchor != 0 {
            self.charge(&node.value, 0)?;
            self.anchors.insert(anchor, node.clone());
        }
        if let [list, Open { value: Value::List(_), .. }] = &self.open[..]
            && let (Value::Map(head), Some((name, _))) = (&list.value, &list.key)
            && name == "items"
            && (self.take)(&node, head)
        {
            self.nodes = 0;
            return Ok(());
        }
        if key.is_none() && self.restarts_document(&node) {
            let (end, next) = (self.end, self.text[..own.at].trim_ascii_end().len());
            self.end = next;
            self.close(false)?;
            self.end = end;
            self.begin(Value::Map(vec![]), own, 0)?;
        }
        match (self.open.last_mut(), key) {
            (None, _) if node.value == Value::Null => {}
            (None, _) => self.documents.push(node),
            (Some(Open { value: Value::List(items), .. }), _) => items.push(node),
            (Some(Open { value: Value::Map(entries), .. }), Some(key)) => {
                entries.push((key.0, node))
            }
            (Some(open), _) => {
                let name = if let Value::Scalar(name) = node.value { name } else { Cow::default() };
                open.key = Some((name, start));
            }
        }
        Ok(())
    }
}
