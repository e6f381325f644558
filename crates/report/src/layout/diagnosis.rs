//! A diagnosis: the verdict, one screen for each cause, and then what is left over.

use unstick_model::{Coverage, Diagnosis, Finding, Role, Safety, Verdict};

use super::{
    chain::{Chain, Reached, mechanism},
    confidence_word, counted, figures, next_steps, remedy, skipped,
};
use crate::{Block, Branch, Detail, Page, Report, Tone};

impl Report for Diagnosis {
    fn page(&self, detail: Detail) -> Page {
        let chain = Chain::new(&self.findings);
        let roots: Vec<_> = self.with_role(Role::Root).collect();
        let mut blocks = Vec::new();
        if detail == Detail::Full {
            blocks.extend(figures::chain(self, &chain));
        }
        for (index, root) in roots.iter().enumerate() {
            let label = match roots.len() {
                1 => "Cause".into(),
                all => format!("Cause {} of {all}", index + 1),
            };
            blocks.push(cause(&label, root, &chain, detail));
        }
        blocks.extend(unexplained(self, detail));
        blocks.extend(warnings(self, detail));
        blocks.extend(next_steps(&self.next));
        if detail == Detail::Full {
            blocks.extend(figures::operators(&self.operators));
            blocks.extend(figures::timeline(&self.timeline));
        }
        blocks.extend(skipped(&self.skipped, detail));
        blocks.extend(coverage(&self.coverage));
        Page { tone: tone(self.verdict), headline: self.headline.clone(), blocks }
    }
}

fn tone(verdict: Verdict) -> Tone {
    match verdict {
        Verdict::Broken => Tone::Bad,
        Verdict::Inconclusive => Tone::Caution,
        Verdict::Updating | Verdict::Healthy => Tone::Good,
    }
}

pub(super) fn cause<'a>(
    label: &str,
    root: &'a Finding,
    chain: &Chain<'a>,
    detail: Detail,
) -> Block {
    let mut blocks = vec![Block::paragraph(&root.summary)];
    let (quotes, rest) = detail.fit(&root.evidence, 8);
    blocks.push(Block::Evidence(quotes.to_vec()));
    blocks.extend(rest);

    let effects = chain.effects_of(root);
    let (shown, rest) = detail.fit(&effects, 24);
    if !shown.is_empty() {
        let tree = Block::Tree(shown.iter().map(branch).collect());
        blocks.push(Block::Field("explains", [tree].into_iter().chain(rest).collect()));
    }
    blocks.extend(root.remedy.iter().flat_map(remedy));
    if root.remedy.as_ref().is_some_and(|remedy| remedy.safety != Safety::Manual) {
        let offer =
            "with access to the cluster, `unstick fix` plans, applies and verifies the repair";
        blocks.push(Block::Field("assisted", vec![Block::paragraph(offer)]));
    }
    if let Some(defect) = &root.known_defect {
        let note = Block::Paragraph(format!("Known in {}: {}", defect.versions, defect.note));
        blocks.push(Block::Field("defect", vec![note, Block::Link(defect.reference.clone())]));
    }
    let title = format!("{} ({})", root.id, confidence_word(root.confidence));
    Block::section(Tone::Bad, label, &title, blocks)
}

fn branch(reached: &Reached) -> Branch {
    let Finding { id, summary, remedy, .. } = reached.finding;
    // An effect with a remedy is a cause in its own right, which the reader may want to look up.
    let text = if remedy.is_some() { format!("{id}: {summary}") } else { summary.clone() };
    Branch { depth: reached.depth, text, note: mechanism(reached.link) }
}

fn unexplained(diagnosis: &Diagnosis, detail: Detail) -> Option<Block> {
    let symptoms: Vec<_> = diagnosis.with_role(Role::Unexplained).collect();
    let item = |finding: &&Finding| briefly(finding, finding.summary.clone(), 1, detail);
    let title = format!("{} that no cause accounts for", counted(symptoms.len(), "symptom"));
    let list = detail.list(&symptoms, 10, item)?;
    Some(Block::section(Tone::Caution, "Unexplained", &title, list))
}

fn warnings(diagnosis: &Diagnosis, detail: Detail) -> Option<Block> {
    let warnings: Vec<_> = diagnosis.with_role(Role::Warning).collect();
    let item = |warning: &&Finding| {
        briefly(warning, format!("{}: {}", warning.id, warning.summary), 0, detail)
    };
    let list = detail.list(&warnings, 6, item)?;
    Some(Block::section(Tone::Caution, "Warnings", "these leave the verdict alone", list))
}

/// `text` and a finding's first `quotes`; where there is room, all its evidence and its remedy.
pub(super) fn briefly(
    finding: &Finding,
    text: String,
    quotes: usize,
    detail: Detail,
) -> Vec<Block> {
    let is_full = detail == Detail::Full;
    let quotes = finding.evidence.iter().take(if is_full { usize::MAX } else { quotes });
    let mut blocks = vec![Block::Paragraph(text), Block::Evidence(quotes.cloned().collect())];
    blocks.extend(finding.remedy.iter().filter(|_| is_full).flat_map(remedy));
    blocks
}

/// How far the verdict reaches.
fn coverage(coverage: &Coverage) -> Option<Block> {
    let sentences: Vec<_> = [("Seen", &coverage.seen), ("Not seen", &coverage.not_seen)]
        .into_iter()
        .filter(|(_, kinds)| !kinds.is_empty())
        .map(|(label, kinds)| format!("{label}: {}.", kinds.join(", ")))
        .collect();
    (!sentences.is_empty()).then(|| Block::Note(sentences.join(" ")))
}
