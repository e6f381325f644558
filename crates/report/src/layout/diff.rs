//! `unstick diff`: causes in full, and their symptoms by name.

use unstick_model::{Cluster, Finding, Role, Timestamp, counted};

use crate::{Block, Detail, Diff, Page, Progress, Report, Tone};

impl Report for Diff {
    fn page(&self, detail: Detail) -> Page {
        let field = |label, text: &String| Block::Field(label, vec![Block::paragraph(text)]);
        let mut blocks =
            vec![field("before", &self.before.headline), field("after", &self.after.headline)];
        if !self.changes.is_empty() {
            blocks.push(Block::Field("moved", self.changes.iter().map(Block::paragraph).collect()));
        }
        blocks
            .extend(doubt(self).map(|doubt| Block::Field("check", vec![Block::paragraph(doubt)])));
        let unconfirmed = "gone from the second input, which shows too little to say why";
        blocks.extend(section(Tone::Bad, "New", "", &self.new, detail));
        blocks.extend(section(Tone::Good, "Resolved", "", &self.resolved, detail));
        blocks.extend(section(
            Tone::Caution,
            "Unconfirmed",
            unconfirmed,
            &self.unconfirmed,
            detail,
        ));
        blocks.extend(section(Tone::Caution, "Unchanged", "", &self.unchanged, detail));
        let tone = match (self.has_new_root(), self.after.verdict.is_well()) {
            (true, _) => Tone::Bad,
            (false, false) => Tone::Caution,
            (false, true) => Tone::Good,
        };
        Page { tone, headline: headline(self), blocks }
    }
}

fn headline(diff: &Diff) -> String {
    let groups = [
        (&diff.new, "new"),
        (&diff.resolved, "resolved"),
        (&diff.unconfirmed, "unconfirmed"),
        (&diff.unchanged, "unchanged"),
    ];
    let count = |(findings, word): (&Vec<Finding>, &str)| {
        let roots = findings.iter().filter(|finding| finding.role == Role::Root).count();
        (roots > 0).then(|| format!("{} {word}", counted(roots, "cause")))
    };
    let counts: Vec<_> = groups.into_iter().filter_map(count).collect();
    let causes = if counts.is_empty() { "No cause in either".into() } else { counts.join(", ") };
    let progress = match diff.progress {
        Progress::Moved => "The upgrade moved.",
        Progress::Unmoved => "The upgrade did not move.",
        Progress::Unknown => "The inputs do not show whether the upgrade moved.",
    };
    format!("{causes}. {progress}")
}

/// A sign that these were not the two inputs meant.
fn doubt(diff: &Diff) -> Option<&'static str> {
    let (before, after) = (&diff.before.cluster, &diff.after.cluster);
    if before.id.as_ref().zip(after.id.as_ref()).is_some_and(|(a, b)| a != b) {
        return Some("The two inputs are from different clusters.");
    }
    let captured = |side: &Cluster| side.captured.as_ref()?.parse::<Timestamp>().ok();
    let (first, second) = (captured(before)?, captured(after)?);
    (first > second).then_some("The second input looks older than the first.")
}

fn section(
    tone: Tone,
    label: &str,
    title: &str,
    findings: &[Finding],
    detail: Detail,
) -> Option<Block> {
    let item = |finding: &Finding| {
        let role = format!("{:?}", finding.role).to_lowercase();
        let name = Block::Paragraph(format!("{} on {} ({role})", finding.id, finding.subject));
        let summary = (finding.role == Role::Root).then(|| Block::Note(finding.summary.clone()));
        [name].into_iter().chain(summary).collect()
    };
    Some(Block::section(tone, label, title, detail.list(findings, 16, item)?))
}
