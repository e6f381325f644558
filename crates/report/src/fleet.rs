//! Many clusters' results, grouped by cause. Fields may be added, never removed.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use unstick_model::{
    Cluster, Diagnosis, Finding, Forecast, Readiness, Role, SCHEMA, Subject, Verdict,
};

use crate::{Configured, KnownMessage};

/// Two clusters' objects of these kinds have nothing to do with each other, even if named alike.
const LOCAL_KINDS: [&str; 6] =
    ["CertificateSigningRequest", "Cluster", "ClusterVersion", "EtcdMember", "Machine", "Node"];

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Fleet {
    pub schema: u32,
    pub task: Task,
    /// How many clusters have each verdict.
    pub verdicts: BTreeMap<SiteVerdict, usize>,
    /// The cause that most clusters have comes first.
    pub causes: Vec<CauseGroup>,
    /// By name.
    pub clusters: Vec<Site>,
    /// Of a merge: the shards that are missing or unfinished, as `INDEX/COUNT`.
    pub missing_shards: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Task {
    Diagnose,
    Preflight,
}

/// The verdict of `diagnose` or of `preflight`; or neither could read the cluster.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum SiteVerdict {
    Broken,
    Blocked,
    Inconclusive,
    Incomplete,
    Unreadable,
    Updating,
    Healthy,
    Ready,
}

/// One cluster's row.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Site {
    /// The path of its input, or its kubeconfig context.
    pub name: String,
    pub verdict: SiteVerdict,
    /// The verdict as a sentence, or why the cluster could not be read.
    pub headline: String,
    pub cluster: Cluster,
    /// Its root causes or blockers.
    pub findings: Vec<Finding>,
    /// How many findings the configuration took out.
    pub ignored: usize,
    /// How many parts of its input could not be read.
    pub skipped: usize,
    pub known: Vec<KnownMessage>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct CauseGroup {
    pub id: String,
    /// The names of the clusters that have it.
    pub clusters: Vec<String>,
    /// The objects on which several of them have it, the commonest first.
    pub shared: Vec<SharedSubject>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct SharedSubject {
    pub subject: Subject,
    pub clusters: usize,
}

impl Fleet {
    /// The order of `sites` does not matter.
    pub fn new(task: Task, mut sites: Vec<Site>, missing_shards: Vec<String>) -> Self {
        sites.sort_by(|a, b| a.name.cmp(&b.name));
        let mut verdicts = BTreeMap::new();
        let mut by_cause: BTreeMap<&str, Vec<(&Site, &Subject)>> = BTreeMap::new();
        for site in &sites {
            *verdicts.entry(site.verdict).or_default() += 1;
            for finding in &site.findings {
                by_cause.entry(&finding.id).or_default().push((site, &finding.subject));
            }
        }
        let mut causes: Vec<_> =
            by_cause.into_iter().map(|(id, found)| group(id, &found)).collect();
        causes.sort_by_key(|cause| std::cmp::Reverse(cause.clusters.len()));
        Self { schema: SCHEMA, task, verdicts, causes, clusters: sites, missing_shards }
    }

    pub fn is_well(&self) -> bool {
        self.missing_shards.is_empty() && self.verdicts.keys().all(|verdict| verdict.is_well())
    }
}

fn group(id: &str, found: &[(&Site, &Subject)]) -> CauseGroup {
    let mut clusters: Vec<_> = found.iter().map(|(site, _)| site.name.clone()).collect();
    clusters.dedup();
    let mut counts: BTreeMap<&Subject, usize> = BTreeMap::new();
    for (_, subject) in found.iter().filter(|(_, s)| !LOCAL_KINDS.contains(&s.kind.as_str())) {
        *counts.entry(subject).or_default() += 1;
    }
    let mut shared: Vec<_> = (counts.into_iter().filter(|(_, clusters)| *clusters > 1))
        .map(|(subject, clusters)| SharedSubject { subject: subject.clone(), clusters })
        .collect();
    shared.sort_by_key(|shared| std::cmp::Reverse(shared.clusters));
    CauseGroup { id: id.into(), clusters, shared }
}

impl SiteVerdict {
    pub fn is_well(self) -> bool {
        matches!(self, Self::Healthy | Self::Updating | Self::Ready)
    }
}

/// Each is made without its name, which redaction must not touch.
impl Site {
    pub fn diagnosed(result: Configured<Diagnosis>) -> Self {
        let Diagnosis { verdict, headline, cluster, findings, skipped, .. } = result.report;
        let verdict = match verdict {
            Verdict::Broken => SiteVerdict::Broken,
            Verdict::Inconclusive => SiteVerdict::Inconclusive,
            Verdict::Updating => SiteVerdict::Updating,
            Verdict::Healthy => SiteVerdict::Healthy,
        };
        let (ignored, skipped, known) = (result.ignored.len(), skipped.len(), result.known);
        let findings = roots(findings);
        Self { name: String::new(), verdict, headline, cluster, findings, ignored, skipped, known }
    }

    pub fn forecast(result: Configured<Forecast>) -> Self {
        let Forecast { verdict, headline, cluster, findings, skipped, .. } = result.report;
        let verdict = match verdict {
            Readiness::Ready => SiteVerdict::Ready,
            Readiness::Blocked => SiteVerdict::Blocked,
            Readiness::Incomplete => SiteVerdict::Incomplete,
        };
        let (ignored, skipped, known) = (result.ignored.len(), skipped.len(), result.known);
        let findings = roots(findings);
        Self { name: String::new(), verdict, headline, cluster, findings, ignored, skipped, known }
    }

    pub fn unreadable(reason: String) -> Self {
        Self {
            name: String::new(),
            verdict: SiteVerdict::Unreadable,
            headline: reason,
            cluster: Cluster::default(),
            findings: Vec::new(),
            ignored: 0,
            skipped: 0,
            known: Vec::new(),
        }
    }
}

fn roots(mut findings: Vec<Finding>) -> Vec<Finding> {
    findings.retain(|finding| finding.role == Role::Root);
    findings.shrink_to_fit();
    findings
}
