//! What `fix` reports, exactly as `--output json` prints it. Fields may be added, never removed.
//!
//! `tests/cli/schema.rs` compiles this file by itself, so it must use nothing else of this crate.

use serde::{Deserialize, Serialize};
use unstick_cluster::repair::{self, Entry, Journal, Plan};
use unstick_model::{NextStep, Remedy, SCHEMA, counted};

#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Summary {
    pub schema: u32,
    pub server: String,
    pub headline: String,
    pub repairs: Vec<Item>,
    /// The keys of the root causes that are left, and of the finding picked if it is left.
    pub remaining: Vec<String>,
    pub next: Vec<NextStep>,
}

/// What `--history` prints instead.
#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct History {
    /// Where the journal is kept.
    pub place: String,
    #[serde(flatten)]
    pub journal: Journal,
}

/// What became of one finding.
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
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
#[cfg_attr(test, derive(schemars::JsonSchema))]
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
}

impl Summary {
    pub fn new(server: &str, repairs: Vec<Item>) -> Self {
        let (headline, remaining, next) = Default::default();
        let summary =
            Self { schema: SCHEMA, server: server.into(), headline, repairs, remaining, next };
        Self { headline: summary.verdict(), ..summary }
    }

    fn verdict(&self) -> String {
        let cured = self.repairs.iter().filter(|item| item.outcome == Outcome::Repaired).count();
        if self.has(Outcome::Failed) {
            "A repair failed.".into()
        } else if self.has(Outcome::Unfinished) {
            "A repair is unfinished. Run `unstick fix` again to resume it.".into()
        } else if cured > 0 {
            format!("Repaired {}.", counted(cured, "cause"))
        } else if self.has(Outcome::Stopped) {
            "A repair stopped before its end.".into()
        } else if self.repairs.iter().all(|item| item.outcome == Outcome::Healed) {
            "Nothing to repair.".into()
        } else {
            "Nothing was changed.".into()
        }
    }

    pub fn has(&self, outcome: Outcome) -> bool {
        self.repairs.iter().any(|item| item.outcome == outcome)
    }
}
