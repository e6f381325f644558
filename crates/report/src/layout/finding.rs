//! Findings, as a diagnosis and a forecast both show them.

use unstick_model::{Confidence, Finding, Link, Safety};

use super::remedy;
use crate::{
    Block, Branch, Detail, Tone,
    chain::{Chain, Reached},
};

/// A section for each of `shown`, labelled `NOUN 1 of ALL`.
pub fn in_full<'a>(
    noun: &str,
    shown: &[&'a Finding],
    all: usize,
    chain: &Chain<'a>,
    detail: Detail,
) -> Vec<Block> {
    let label = |number| if all == 1 { noun.into() } else { format!("{noun} {number} of {all}") };
    shown.iter().zip(1..).map(|(root, number)| cause(&label(number), root, chain, detail)).collect()
}

fn cause<'a>(label: &str, root: &'a Finding, chain: &Chain<'a>, detail: Detail) -> Block {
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

pub fn warnings(warnings: &[&Finding], on_screen: usize, detail: Detail) -> Option<Block> {
    let list = detail.list(warnings, on_screen, |warning| by_id(warning, detail))?;
    Some(Block::section(Tone::Caution, "Warnings", "these leave the verdict alone", list))
}

pub fn by_id(finding: &Finding, detail: Detail) -> Vec<Block> {
    briefly(finding, format!("{}: {}", finding.id, finding.summary), 0, detail)
}

/// `text` and a finding's first `quotes`; where there is room, all its evidence and its remedy.
pub fn briefly(finding: &Finding, text: String, quotes: usize, detail: Detail) -> Vec<Block> {
    let is_full = detail == Detail::Full;
    let quotes = finding.evidence.iter().take(if is_full { usize::MAX } else { quotes });
    let mut blocks = vec![Block::Paragraph(text), Block::Evidence(quotes.cloned().collect())];
    blocks.extend(finding.remedy.iter().filter(|_| is_full).flat_map(remedy));
    blocks
}

/// How the cause brings the effect about, and any doubt that it does.
pub fn mechanism(link: &Link) -> String {
    match link.confidence {
        Confidence::Certain => link.mechanism.clone(),
        doubt => format!("{}: {}", confidence_word(doubt), link.mechanism),
    }
}

fn confidence_word(confidence: Confidence) -> &'static str {
    match confidence {
        Confidence::Certain => "certain",
        Confidence::Likely => "likely",
        Confidence::Possible => "possible",
    }
}
