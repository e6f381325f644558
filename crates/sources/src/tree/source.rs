//! Turns a place in the parsed text into a place in what the user gave.

use std::sync::Arc;

use unstick_model::{Origin, Place};

use super::{Node, Value};

/// A map or list is cited by its start.
const COLLECTION_BYTES: usize = 240;
/// A longer line is a whole document, of which only the value at hand is worth quoting.
const LONG_LINE_BYTES: usize = 4096;

#[derive(Clone, Copy)]
pub enum Source<'a> {
    /// The parsed text stands in `name` as it is, from `first_line` on.
    Verbatim { name: &'a Arc<str>, first_line: u32 },
    /// The text was cleaned up first. Gives, for a line of the parsed text (from 1), its true
    /// place and the raw line or lines that it was made of.
    Rewritten(&'a dyn Fn(u32) -> Origin),
    /// A response of the API server, cited by object and field.
    Live,
}

impl Source<'_> {
    pub fn origin(&self, node: &Node) -> Origin {
        let raw = match node.value {
            Value::Scalar(_) => node.raw,
            _ => &node.raw[..node.raw.floor_char_boundary(COLLECTION_BYTES)],
        };
        match *self {
            Self::Verbatim { name, first_line } => {
                Origin::at_line(name, first_line.saturating_add(node.line.saturating_sub(1)), raw)
            }
            Self::Rewritten(origin_of) => join_raw_lines(origin_of, node.line, raw),
            Self::Live => Origin { text: node.as_str().unwrap_or(raw).into(), ..Origin::default() },
        }
    }
}

fn join_raw_lines(origin_of: &dyn Fn(u32) -> Origin, line: u32, raw: &str) -> Origin {
    let first = origin_of(line);
    if first.text.len() > LONG_LINE_BYTES && !raw.contains('\n') {
        return Origin { text: raw.into(), ..first };
    }
    let further = raw.trim_end().matches('\n').count() as u32;
    let (Place::Line(start), 1..) = (&first.place, further) else { return first };
    let breaks = |text: &str| text.matches('\n').count() as u32;
    let (mut text, mut reached) = (first.text.to_string(), start + breaks(&first.text));
    for next in (1..=further).map(|offset| origin_of(line + offset)) {
        // Lines that the caller dropped still count.
        let Some(number) = next.line().filter(|&number| number > reached) else { continue };
        text.extend((reached..number).map(|_| '\n'));
        text.push_str(&next.text);
        reached = number + breaks(&next.text);
    }
    Origin { text: text.into(), ..first }
}
