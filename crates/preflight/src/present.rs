//! Where a predicted fault is there already, the diagnosis knows more about it than a check does.

use std::collections::{BTreeMap, BTreeSet};

use unstick_model::{Diagnosis, Finding, Link, Role};

pub struct Present<'a>(BTreeMap<&'a str, &'a Finding>);

impl<'a> Present<'a> {
    pub fn new(diagnosis: &'a Diagnosis) -> Self {
        Self(diagnosis.findings.iter().map(|finding| (finding.key.as_str(), finding)).collect())
    }

    /// Takes over the proof and the repair of a root cause, so that both commands advise alike.
    pub fn enrich(&self, finding: &mut Finding) {
        if let Some(&known) =
            self.0.get(finding.key.as_str()).filter(|known| known.role == Role::Root)
        {
            *finding = known.clone();
        }
    }

    /// Turns each blocker that another one explains into that one's effect.
    pub fn link(&self, findings: &mut [Finding]) {
        let is_root = |finding: &&Finding| finding.role == Role::Root;
        let blockers: BTreeSet<_> =
            findings.iter().filter(is_root).map(|found| found.key.clone()).collect();
        for finding in findings.iter_mut().filter(|finding| finding.role == Role::Root) {
            if let Some(link) =
                self.link_to_root(&finding.key).filter(|link| blockers.contains(&link.key))
            {
                (finding.role, finding.caused_by) = (Role::Effect, vec![link]);
            }
        }
    }

    /// As sure as the weakest link on the way.
    fn link_to_root(&self, key: &str) -> Option<Link> {
        let mut link = self.0.get(key)?.caused_by.first()?.clone();
        for _ in 0..self.0.len() {
            let Some(next) = self.0.get(link.key.as_str())?.caused_by.first() else {
                return Some(link);
            };
            link.key.clone_from(&next.key);
            link.confidence = link.confidence.min(next.confidence);
        }
        None
    }
}
