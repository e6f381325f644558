//! What changed between two diagnoses. Findings are matched by their keys.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use unstick_model::{Cluster, Diagnosis, Finding, Role, SCHEMA, Verdict, counted};

use crate::chain::Chain;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Diff {
    pub schema: u32,
    pub before: Side,
    pub after: Side,
    pub progress: Progress,
    /// Each measure of the upgrade that differs, in words.
    pub changes: Vec<String>,
    /// Only in the later diagnosis, or a root only there.
    pub new: Vec<Finding>,
    /// In both, as the later one has it.
    pub unchanged: Vec<Finding>,
    pub resolved: Vec<Finding>,
    /// Not in the later diagnosis, which shows too little to call it resolved.
    pub unconfirmed: Vec<Finding>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Side {
    pub verdict: Verdict,
    pub headline: String,
    pub cluster: Cluster,
}

/// Whether the upgrade moved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Progress {
    Moved,
    /// Every measure that both sides show is the same.
    Unmoved,
    /// No measure is shown by both sides.
    Unknown,
}

impl Diff {
    pub fn new(before: &Diagnosis, after: &Diagnosis) -> Self {
        let (earlier, later) = (roles(before), roles(after));
        let (new, unchanged) = after.findings.iter().cloned().partition(|finding| {
            let was = earlier.get(finding.key.as_str());
            was.is_none_or(|was| finding.role == Role::Root && *was != Role::Root)
        });
        let chain = Chain::new(&before.findings);
        let is_unconfirmed = |finding| {
            let is_left_unexplained = |key: &str| later.get(key) == Some(&Role::Unexplained);
            chain.effects_of(finding).iter().any(|effect| is_left_unexplained(&effect.finding.key))
                || !after.verdict.is_well()
                    && after.coverage.not_seen.contains(&finding.subject.kind)
        };
        let gone =
            before.findings.iter().filter(|finding| !later.contains_key(finding.key.as_str()));
        let (unconfirmed, resolved): (Vec<_>, Vec<_>) = gone.partition(|f| is_unconfirmed(*f));
        let (progress, changes) = progress(before, after);
        Self {
            schema: SCHEMA,
            before: before.into(),
            after: after.into(),
            progress,
            changes,
            new,
            unchanged,
            resolved: resolved.into_iter().cloned().collect(),
            unconfirmed: unconfirmed.into_iter().cloned().collect(),
        }
    }

    pub fn has_new_root(&self) -> bool {
        self.new.iter().any(|finding| finding.role == Role::Root)
    }
}

impl From<&Diagnosis> for Side {
    fn from(diagnosis: &Diagnosis) -> Self {
        let (headline, cluster) = (diagnosis.headline.clone(), diagnosis.cluster.clone());
        Self { verdict: diagnosis.verdict, headline, cluster }
    }
}

fn roles(diagnosis: &Diagnosis) -> BTreeMap<&str, Role> {
    diagnosis.findings.iter().map(|finding| (finding.key.as_str(), finding.role)).collect()
}

fn progress(before: &Diagnosis, after: &Diagnosis) -> (Progress, Vec<String>) {
    let measures = |cluster: &Cluster| {
        [
            ("version", cluster.version.clone()),
            ("applied", cluster.percent.map(|percent| format!("{percent}%"))),
            ("nodes updated", cluster.nodes_updated.map(|nodes| nodes.to_string())),
        ]
    };
    let mut is_comparable = false;
    let mut changes = Vec::new();
    for ((name, from), (_, to)) in
        measures(&before.cluster).into_iter().zip(measures(&after.cluster))
    {
        if let Some((from, to)) = from.zip(to) {
            is_comparable = true;
            changes.extend((from != to).then(|| format!("{name}: {from} → {to}")));
        }
    }
    let earlier = operator_versions(before);
    let mut reached: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for (name, version) in operator_versions(after) {
        is_comparable |= earlier.contains_key(name);
        if earlier.get(name).is_some_and(|was| *was != version) {
            reached.entry(version).or_default().push(name);
        }
    }
    for (version, names) in reached {
        let operators = counted(names.len(), "operator");
        changes.push(format!("{operators} reached {version}: {}", names.join(", ")));
    }
    let progress = match (changes.is_empty(), is_comparable) {
        (false, _) => Progress::Moved,
        (true, true) => Progress::Unmoved,
        (true, false) => Progress::Unknown,
    };
    (progress, changes)
}

fn operator_versions(diagnosis: &Diagnosis) -> BTreeMap<&str, &str> {
    let operators = diagnosis.operators.iter();
    operators.filter_map(|each| Some((each.name.as_str(), each.version.as_deref()?))).collect()
}
