//! A diagnosis: the verdict, one screen for each cause, and then what is left over.

use unstick_model::{Coverage, Diagnosis, Finding, Role, Verdict, counted};

use super::{
    figures,
    finding::{briefly, in_full, warnings},
    parts::{next_steps, skipped},
};
use crate::{Block, Detail, Page, Report, Tone, chain::Chain};

impl Report for Diagnosis {
    fn page(&self, detail: Detail) -> Page {
        let chain = Chain::new(&self.findings);
        let roots: Vec<_> = self.with_role(Role::Root).collect();
        let mut blocks = Vec::new();
        if detail == Detail::Full {
            blocks.extend(figures::chain(self, &chain));
        }
        blocks.extend(in_full("Cause", &roots, roots.len(), &chain, detail));
        blocks.extend(unexplained(self, detail));
        blocks.extend(warnings(&Vec::from_iter(self.with_role(Role::Warning)), 6, detail));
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

fn unexplained(diagnosis: &Diagnosis, detail: Detail) -> Option<Block> {
    let symptoms: Vec<_> = diagnosis.with_role(Role::Unexplained).collect();
    let item = |finding: &&Finding| briefly(finding, finding.summary.clone(), 1, detail);
    let title = format!("{} that no cause accounts for", counted(symptoms.len(), "symptom"));
    let list = detail.list(&symptoms, 10, item)?;
    Some(Block::section(Tone::Caution, "Unexplained", &title, list))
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
