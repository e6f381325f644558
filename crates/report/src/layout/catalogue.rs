//! `unstick rules` and `unstick explain`.

use unstick_model::{CausePage, Safety, counted};

use super::{remedy, safety_word};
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
    let paragraphs = cause.explanation.split("\n\n").filter(|text| !text.is_empty());
    let mut blocks: Vec<_> = paragraphs.map(Block::paragraph).collect();
    if !cause.can_cause.is_empty() {
        blocks.push(Block::Field("leads to", vec![Block::Paragraph(cause.can_cause.join(", "))]));
    }
    if let Some(general) = &cause.remedy {
        blocks.push(Block::Field("safety", vec![Block::paragraph(who_repairs(cause.safety))]));
        blocks.extend(remedy(general));
        blocks.push(Block::Note("`unstick diagnose` fills in the names in capitals.".into()));
    }
    Page { tone: Tone::Plain, headline: format!("{}: {}", cause.id, cause.title), blocks }
}

fn who_repairs(safety: Safety) -> &'static str {
    match safety {
        Safety::Safe => "safe: a machine may apply the repair.",
        Safety::Confirm => "confirm: a person agrees to the repair first.",
        Safety::Manual => "manual: unstick only advises.",
    }
}
