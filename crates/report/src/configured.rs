//! A result together with what the site's configuration had to say about it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use unstick_model::{Evidence, Finding, Role};

use crate::{Block, Detail, Page, Report, Tone, layout::counted};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Configured<R> {
    #[serde(flatten)]
    pub report: R,
    /// Findings that the configuration took out of `findings`. They do not count for the verdict.
    #[serde(default)]
    pub ignored: Vec<Ignored>,
    /// The configuration's own messages that occur in the input.
    #[serde(default)]
    pub known: Vec<KnownMessage>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Ignored {
    pub finding: Finding,
    pub reason: String,
    /// The last day on which the entry holds, as `YYYY-MM-DD`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expires: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct KnownMessage {
    pub message: String,
    pub summary: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub runbook: Option<String>,
    /// In how many places the message occurs.
    pub count: u32,
    pub evidence: Vec<Evidence>,
}

impl<R> From<R> for Configured<R> {
    fn from(report: R) -> Self {
        Self { report, ignored: Vec::new(), known: Vec::new() }
    }
}

impl<R: Report> Report for Configured<R> {
    fn page(&self, detail: Detail) -> Page {
        let mut page = self.report.page(detail);
        let footnotes =
            page.blocks.iter().rev().take_while(|b| matches!(b, Block::Note(_))).count();
        let at = page.blocks.len() - footnotes;
        let sections = self.known.iter().map(known).chain(ignored(&self.ignored, detail));
        page.blocks.splice(at..at, sections);
        page
    }
}

fn known(known: &KnownMessage) -> Block {
    let mut blocks =
        vec![Block::paragraph(&known.summary), Block::Evidence(known.evidence.clone())];
    let runbook = |link: &String| Block::Field("runbook", vec![Block::Link(link.clone())]);
    blocks.extend(known.runbook.as_ref().map(runbook));
    Block::section(Tone::Caution, "Known here", &known.message, blocks)
}

fn ignored(ignored: &[Ignored], detail: Detail) -> Option<Block> {
    let (effects, named): (Vec<_>, Vec<_>) =
        ignored.iter().partition(|entry| entry.finding.role == Role::Effect);
    let item = |Ignored { finding, reason, expires }: &&Ignored| {
        let until = expires.as_ref().map_or(String::new(), |day| format!(" (until {day})"));
        vec![Block::Paragraph(format!("{} on {}: {reason}{until}", finding.id, finding.subject))]
    };
    let mut title = format!("{} by the configuration", counted(named.len(), "finding"));
    if !effects.is_empty() {
        title += &format!(", with {}", counted(effects.len(), "effect"));
    }
    Some(Block::section(Tone::Plain, "Ignored", &title, detail.list(&named, 10, item)?))
}
