//! What `fix` reports, exactly as `--output json` prints it. Fields may be added, never removed.

use serde::{Deserialize, Serialize};
use unstick_cluster::repair::{self, Entry, Plan};
use unstick_model::{NextStep, Remedy, SCHEMA};
use unstick_report::{
    Block, Detail, Page, Report, Tone,
    layout::{self, capitalised, counted, safety_word},
};

use super::history;

#[derive(Serialize, Deserialize)]
pub struct Summary {
    pub schema: u32,
    pub server: String,
    pub headline: String,
    pub repairs: Vec<Item>,
    /// The keys of the root causes that are left, and of the finding picked if it is left.
    pub remaining: Vec<String>,
    pub next: Vec<NextStep>,
}

/// What became of one finding.
#[derive(Clone, Serialize, Deserialize)]
pub struct Item {
    pub key: String,
    pub outcome: Outcome,
    pub message: String,
    /// The plan, or the runbook.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub plan: Option<Remedy>,
    pub notes: Vec<String>,
    /// The journal's entry, if the repair began.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub entry: Option<Entry>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Planned,
    /// Nobody was there to ask, and the flags do not agree to it.
    Unconfirmed,
    Declined,
    /// A person must do it.
    Runbook,
    Repaired,
    Healed,
    Refused,
    Busy,
    Stopped,
    Failed,
    Unfinished,
}

impl Outcome {
    pub fn is_cured(self) -> bool {
        matches!(self, Self::Repaired | Self::Healed)
    }

    /// Whether no other repair may follow.
    pub fn halts(self) -> bool {
        matches!(self, Self::Busy | Self::Failed | Self::Unfinished)
    }

    fn tone(self) -> Tone {
        match self {
            Self::Repaired | Self::Healed => Tone::Good,
            Self::Failed | Self::Unfinished => Tone::Bad,
            Self::Planned => Tone::Plain,
            _ => Tone::Caution,
        }
    }
}

impl Item {
    pub fn new(key: &str, outcome: Outcome, message: impl ToString) -> Self {
        let message = message.to_string();
        Self { key: key.into(), outcome, message, plan: None, notes: Vec::new(), entry: None }
    }

    pub fn planned(plan: &Plan, summary: &str) -> Self {
        let Plan { safety, risk, steps, notes, .. } = plan.clone();
        let remedy = Remedy { safety, risk, steps, verify: Vec::new(), never: Vec::new() };
        Self { plan: Some(remedy), notes, ..Self::new(&plan.key, Outcome::Planned, summary) }
    }

    pub fn ended(self, outcome: Outcome, message: impl ToString) -> Self {
        Self { outcome, message: message.to_string(), ..self }
    }

    pub fn reported(self, report: repair::Report) -> Self {
        let outcome = match report.outcome {
            repair::Outcome::Repaired => Outcome::Repaired,
            repair::Outcome::Healed => Outcome::Healed,
            repair::Outcome::Refused => Outcome::Refused,
            repair::Outcome::Busy => Outcome::Busy,
            repair::Outcome::Stopped => Outcome::Stopped,
            repair::Outcome::Failed => Outcome::Failed,
            repair::Outcome::Unfinished => Outcome::Unfinished,
        };
        Self { entry: report.entry, ..self.ended(outcome, report.message) }
    }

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
        blocks.extend(self.entry.as_ref().and_then(history::steps));
        Block::section(self.outcome.tone(), &format!("{:?}", self.outcome), &self.key, blocks)
    }
}

impl Summary {
    pub fn new(server: &str, repairs: Vec<Item>) -> Self {
        let headline = headline(&repairs);
        let (remaining, next) = Default::default();
        Self { schema: SCHEMA, server: server.into(), headline, repairs, remaining, next }
    }

    pub fn has(&self, outcome: Outcome) -> bool {
        self.repairs.iter().any(|item| item.outcome == outcome)
    }
}

fn headline(repairs: &[Item]) -> String {
    let cured = repairs.iter().filter(|item| item.outcome == Outcome::Repaired).count();
    let has = |outcome| repairs.iter().any(|item| item.outcome == outcome);
    if has(Outcome::Failed) {
        "A repair failed.".into()
    } else if has(Outcome::Unfinished) {
        "A repair is unfinished. Run `unstick fix` again to resume it.".into()
    } else if cured > 0 {
        format!("Repaired {}.", counted(cured, "cause"))
    } else if has(Outcome::Stopped) {
        "A repair stopped before its end.".into()
    } else if repairs.iter().all(|item| item.outcome == Outcome::Healed) {
        "Nothing to repair.".into()
    } else {
        "Nothing was changed.".into()
    }
}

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
        let step = |step: &NextStep| {
            [Block::Paragraph(capitalised(&step.why)), Block::Command(step.command.clone())]
        };
        if !self.next.is_empty() {
            let steps = self.next.iter().flat_map(step).collect();
            blocks.push(Block::section(Tone::Plain, "Next", "", steps));
        }
        let tones = [Tone::Bad, Tone::Caution, Tone::Good];
        let shows = |tone: &Tone| self.repairs.iter().any(|item| item.outcome.tone() == *tone);
        let tone = tones.into_iter().find(shows).unwrap_or(Tone::Plain);
        Page { tone, headline: self.headline.clone(), blocks }
    }
}

pub fn sentence(clause: &str) -> String {
    format!("{}.", capitalised(clause.trim_end_matches('.')))
}
