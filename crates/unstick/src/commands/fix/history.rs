//! The journal, as people read it.

use serde::{Deserialize, Serialize};
use unstick_cluster::repair::{Entry, Journal, Record, State, StepState};
use unstick_report::{
    Block, Detail, Page, Report, Tone,
    layout::{capitalised, counted},
};

use super::summary::sentence;

#[derive(Serialize, Deserialize)]
pub struct History {
    pub place: String,
    #[serde(flatten)]
    pub journal: Journal,
}

impl Report for History {
    fn page(&self, _: Detail) -> Page {
        let entries = &self.journal.entries;
        let headline = format!("{} in {}.", counted(entries.len(), "repair"), self.place);
        Page { tone: Tone::Plain, headline, blocks: entries.iter().map(section).collect() }
    }
}

fn section(entry: &Entry) -> Block {
    let tone = match entry.state {
        State::Repaired => Tone::Good,
        State::Stopped | State::Unfinished => Tone::Caution,
        State::Failed => Tone::Bad,
    };
    let actors = entry.actors.join(", resumed as ");
    let mut blocks =
        vec![Block::Note(format!("Repair {}, {:.0}: {actors}", entry.id, entry.started))];
    blocks.extend((!entry.message.is_empty()).then(|| Block::Paragraph(sentence(&entry.message))));
    blocks.extend(steps(entry));
    Block::section(tone, &format!("{:?}", entry.state), &entry.key, blocks)
}

/// What each step changed, and how to undo it.
pub fn steps(entry: &Entry) -> Option<Block> {
    let step = |step: &Record| {
        let result = match step.state {
            StepState::Intended => "may or may not have been done",
            StepState::NotApplied => "not done",
            StepState::Applied => "done, result not seen",
            StepState::Verified => "done and verified",
            StepState::Failed => "done, and did not work",
        };
        let mut blocks =
            vec![Block::Paragraph(format!("{}: {result}.", capitalised(&step.description)))];
        if step.state != StepState::NotApplied {
            blocks.extend([Block::Note("To undo it:".into()), Block::Command(step.undo.clone())]);
        }
        blocks
    };
    let steps = Block::Steps(entry.steps.iter().map(step).collect());
    (!entry.steps.is_empty()).then(|| Block::Field("steps", vec![steps]))
}
