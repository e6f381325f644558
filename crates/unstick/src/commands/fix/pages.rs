//! The reports, as people read them.

use unstick_cluster::repair::{Entry, Record, State, StepState};
use unstick_model::{capitalised, counted};
use unstick_report::{
    Block, Detail, Page, Report, Tone,
    layout::{self, safety_word},
};

use super::reports::{History, Item, Outcome, Summary};

impl Report for Summary {
    fn page(&self, _: Detail) -> Page {
        let mut blocks = vec![Block::Note(format!("Cluster: {}", self.server))];
        blocks.extend(self.repairs.iter().map(Item::section));
        let is_told = |key: &String| {
            self.repairs.iter().any(|item| item.key == *key && !item.outcome.is_cured())
        };
        let others: Vec<_> = self.remaining.iter().filter(|key| !is_told(key)).collect();
        if !others.is_empty() {
            let keys = others.iter().map(|&key| Block::Command(key.clone())).collect();
            blocks.push(Block::section(Tone::Caution, "Remaining", "", keys));
        }
        if !self.next.is_empty() {
            let steps = self.next.iter().flat_map(layout::next_step).collect();
            blocks.push(Block::section(Tone::Plain, "Next", "", steps));
        }
        let tones = [Tone::Bad, Tone::Caution, Tone::Good];
        let shows = |tone: &Tone| self.repairs.iter().any(|item| item.outcome.tone() == *tone);
        let tone = tones.into_iter().find(shows).unwrap_or(Tone::Plain);
        Page { tone, headline: self.headline.clone(), blocks }
    }
}

impl Item {
    fn section(&self) -> Block {
        let mut blocks = vec![Block::Paragraph(sentence(&self.message))];
        let is_ahead =
            matches!(self.outcome, Outcome::Planned | Outcome::Unconfirmed | Outcome::Runbook);
        if let Some(plan) = self.plan.as_ref().filter(|_| is_ahead) {
            blocks.push(Block::Field("safety", vec![Block::paragraph(safety_word(plan.safety))]));
            blocks.extend(layout::remedy(plan));
        }
        if !self.notes.is_empty() && (is_ahead || self.outcome == Outcome::Repaired) {
            blocks.push(Block::Field("note", self.notes.iter().map(Block::paragraph).collect()));
        }
        blocks.extend(self.entry.as_ref().and_then(steps));
        Block::section(self.outcome.tone(), &format!("{:?}", self.outcome), &self.key, blocks)
    }
}

impl Outcome {
    fn tone(self) -> Tone {
        match self {
            Self::Repaired | Self::Healed => Tone::Good,
            Self::Failed | Self::Unfinished => Tone::Bad,
            Self::Planned => Tone::Plain,
            _ => Tone::Caution,
        }
    }
}

impl Report for History {
    fn page(&self, _: Detail) -> Page {
        let entries = &self.journal.entries;
        let headline = format!("{} in {}.", counted(entries.len(), "repair"), self.place);
        Page { tone: Tone::Plain, headline, blocks: entries.iter().map(entry_section).collect() }
    }
}

fn entry_section(entry: &Entry) -> Block {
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
fn steps(entry: &Entry) -> Option<Block> {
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

pub fn sentence(clause: &str) -> String {
    format!("{}.", capitalised(clause.trim_end_matches('.')))
}
