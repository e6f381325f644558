//! What a report says, apart from how a format shows it. Every string here is unescaped text.

use unstick_model::Evidence;

#[derive(Clone, Debug)]
pub struct Page {
    pub tone: Tone,
    /// The answer, in a sentence or two.
    pub headline: String,
    pub blocks: Vec<Block>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Bad,
    Caution,
    Good,
    Plain,
}

#[derive(Clone, Debug)]
pub enum Block {
    Section(Section),
    Paragraph(String),
    /// A paragraph that matters less.
    Note(String),
    /// Never wrapped or prefixed, so that it can be copied as it stands.
    Command(String),
    Evidence(Vec<Evidence>),
    /// Blocks under a label of at most eight letters: `repair`, `risk`.
    Field(&'static str, Vec<Block>),
    /// Numbered items.
    Steps(Vec<Vec<Block>>),
    /// Bulleted items.
    List(Vec<Vec<Block>>),
    /// Depth first.
    Tree(Vec<Branch>),
    Table(Table),
}

/// `CAUSE  rollout.host-port-deadlock (certain)`, and what follows it.
#[derive(Clone, Debug)]
pub struct Section {
    pub tone: Tone,
    /// In sentence case.
    pub label: String,
    /// May be empty.
    pub title: String,
    pub blocks: Vec<Block>,
}

#[derive(Clone, Debug)]
pub struct Branch {
    /// 0 for the top level, and at most one more than the branch before.
    pub depth: usize,
    pub text: String,
    /// Why it follows from its parent. May be empty.
    pub note: String,
}

#[derive(Clone, Debug)]
pub struct Table {
    pub header: Vec<&'static str>,
    /// The tone marks the first cell. Only the last cell is wrapped.
    pub rows: Vec<(Tone, Vec<String>)>,
}

impl Block {
    pub fn section(tone: Tone, label: &str, title: &str, blocks: Vec<Block>) -> Self {
        Self::Section(Section { tone, label: label.into(), title: title.into(), blocks })
    }

    pub fn paragraph(text: impl Into<String>) -> Self {
        Self::Paragraph(text.into())
    }
}
