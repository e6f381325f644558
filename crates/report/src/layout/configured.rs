//! The site's known messages and ignored findings, above the footnotes of any other page.

use unstick_model::{Evidence, Role, counted};

use crate::{Block, Configured, Detail, Ignored, KnownMessage, Page, Report, Tone};

impl<R: Report> Report for Configured<R> {
    fn page(&self, detail: Detail) -> Page {
        let mut page = self.report.page(detail);
        let footnotes =
            page.blocks.iter().rev().take_while(|b| matches!(b, Block::Note(_))).count();
        let at = page.blocks.len() - footnotes;
        let known = self.known.iter().map(|it| known_section(it, &it.message, &it.evidence));
        let sections = known.chain(ignored(&self.ignored, detail));
        page.blocks.splice(at..at, sections);
        page
    }
}

pub fn known_section(known: &KnownMessage, title: &str, evidence: &[Evidence]) -> Block {
    let mut blocks = vec![Block::paragraph(&known.summary)];
    blocks.extend((!evidence.is_empty()).then(|| Block::Evidence(evidence.to_vec())));
    let runbook = |link: &String| Block::Field("runbook", vec![Block::Link(link.clone())]);
    blocks.extend(known.runbook.as_ref().map(runbook));
    Block::section(Tone::Caution, "Known here", title, blocks)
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
