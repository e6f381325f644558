//! A YAML or JSON document in which every value knows where it was written.

pub mod json;
mod source;
pub mod yaml;

use std::borrow::Cow;

pub use source::Source;

use crate::Limit;

/// The deepest nesting of maps and lists. API objects stay under 40.
pub const MAX_DEPTH: usize = 128;
/// The most values held at once, which bounds memory. Each item of a List counts alone.
pub const MAX_NODES: usize = 5_000_000;
/// The most values that YAML anchors and aliases may copy in one text.
pub const MAX_ALIASED_NODES: usize = 100_000;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Node<'a> {
    pub value: Value<'a>,
    /// The line of the parsed text on which `raw` starts, from 1. See [`Source`].
    pub line: u32,
    /// The value as written, from its key on unless it is a scalar that starts on a later line.
    pub raw: &'a str,
    /// The text broke off inside this map or list.
    pub cut: bool,
}

pub type Entry<'a> = (Cow<'a, str>, Node<'a>);

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value<'a> {
    #[default]
    Null,
    /// Numbers and booleans stay text, so that 64-bit ids and `4.10` survive.
    Scalar(Cow<'a, str>),
    List(Vec<Node<'a>>),
    Map(Vec<Entry<'a>>),
}

impl<'a> Node<'a> {
    pub fn new(value: Value<'a>, line: u32, raw: &'a str) -> Self {
        Self { value, line, raw, cut: false }
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.entries().iter().find(|entry| entry.0 == key).map(|entry| &entry.1)
    }

    pub fn as_str(&self) -> Option<&str> {
        match &self.value {
            Value::Scalar(text) => Some(text),
            _ => None,
        }
    }

    /// Empty unless this is a list.
    pub fn items(&self) -> &[Self] {
        match &self.value {
            Value::List(items) => items,
            _ => &[],
        }
    }

    /// Empty unless this is a map.
    pub fn entries(&self) -> &[Entry<'a>] {
        match &self.value {
            Value::Map(entries) => entries,
            _ => &[],
        }
    }
}

/// What could be read. After an error the last document holds what came before it.
#[derive(Debug, Default, PartialEq)]
pub struct Parsed<'a> {
    pub documents: Vec<Node<'a>>,
    pub error: Option<SyntaxError>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    /// Of the parsed text, from 1.
    pub line: u32,
    /// Never quotes the text, which may be a Secret's.
    pub reason: String,
    /// Set when the text was refused, rather than broken.
    pub limit: Option<Limit>,
}

impl SyntaxError {
    fn broken(line: u32, reason: impl Into<String>) -> Self {
        Self { line, reason: reason.into(), limit: None }
    }

    fn refused(line: u32, limit: Limit) -> Self {
        Self { line, reason: limit.to_string(), limit: Some(limit) }
    }
}

/// Is offered each of a List's `items` as soon as it is parsed, with the List's entries so far.
/// An item that it takes is left out of the tree, so a long List needs no more memory than one item.
pub type TakeItem<'t, 'a> = &'t mut dyn FnMut(&Node<'a>, &[Entry<'a>]) -> bool;
