//! `unstick rules` and `unstick explain`.

use unstick_model::{CausePage, Safety};

use super::{counted, safety_word};
use crate::{Block, Page, Table, Tone};

pub fn catalogue(causes: &[CausePage]) -> Page {
    let row = |cause: &CausePage| {
        let cells = [cause.id, safety_word(cause.safety), &cause.title];
        (Tone::Plain, cells.map(String::from).into())
    };
    let table = Table {
        header: vec!["Cause", "Repair", "What it is"],
        rows: causes.iter().map(row).collect(),
    };
    let legend = [Safety::Safe, Safety::Confirm, Safety::Manual].map(who_repairs).join(" ");
    Page {
        tone: Tone::Plain,
        headline: format!(
            "unstick knows {}. For the whole page of one: unstick explain CAUSE",
            counted(causes.len(), "cause")
        ),
        blocks: vec![Block::Table(table), Block::Note(legend)],
    }
}

pub fn cause(cause: &CausePage) -> Page {
    let mut blocks: Vec<_> = cause.explanation.split("\n\n").filter_map(prose).collect();
    blocks.push(Block::Field("repair", vec![Block::paragraph(who_repairs(cause.safety))]));
    if !cause.can_cause.is_empty() {
        blocks.push(Block::Field("leads to", vec![Block::Paragraph(cause.can_cause.join(", "))]));
    }
    Page { tone: Tone::Plain, headline: format!("{}: {}", cause.id, cause.title), blocks }
}

/// A paragraph or a bulleted list of an explanation.
fn prose(source: &str) -> Option<Block> {
    let joined = |text: &str| Block::Paragraph(Vec::from_iter(text.split_whitespace()).join(" "));
    let source = source.trim();
    (!source.is_empty()).then(|| match source.strip_prefix("- ") {
        Some(items) => Block::List(items.split("\n- ").map(|item| vec![joined(item)]).collect()),
        None => joined(source),
    })
}

fn who_repairs(safety: Safety) -> &'static str {
    match safety {
        Safety::Safe => "safe: a machine may apply the repair.",
        Safety::Confirm => "confirm: a person agrees to it first.",
        Safety::Manual => "manual: unstick only advises.",
    }
}
