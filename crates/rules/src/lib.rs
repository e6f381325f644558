//! From a [`Snapshot`] to a [`Diagnosis`]. Pure: no file, network or clock.

use unstick_model::*;

/// Names the causes in `snapshot`, and links each to its symptoms.
pub fn diagnose(snapshot: &Snapshot) -> Diagnosis {
    Diagnosis {
        schema: SCHEMA,
        verdict: Verdict::Inconclusive,
        headline: "No rule is built yet.".into(),
        cluster: Cluster::default(),
        coverage: Coverage::default(),
        findings: Vec::new(),
        next: Vec::new(),
        skipped: snapshot.skipped.clone(),
        operators: Vec::new(),
        timeline: Vec::new(),
    }
}

/// Every cause, in the order of the catalogue.
pub fn catalogue() -> Vec<CausePage> {
    Vec::new()
}

/// The phrases for which readers keep a log line.
pub fn log_needs() -> LogNeeds<'static> {
    LogNeeds::default()
}

/// The logs that could show a deeper cause than the objects in `snapshot` do.
pub fn logs_wanted(_snapshot: &Snapshot) -> Vec<LogRequest> {
    Vec::new()
}

/// Whether `text` holds a phrase that some component prints when it is in trouble.
pub fn recognises(_text: &str) -> bool {
    false
}
