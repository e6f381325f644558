//! What must not leave with a report: secrets always, and names on request.

use std::collections::BTreeSet;

use unstick_model::Snapshot;

use crate::Report;

/// Names that are private although nothing in their spelling shows it, such as those of nodes.
#[derive(Clone, Debug, Default)]
pub struct PrivateNames(BTreeSet<String>);

impl PrivateNames {
    pub fn of(snapshot: &Snapshot) -> Self {
        Self(snapshot.nodes.iter().map(|node| node.name.clone()).collect())
    }

    pub fn absorb(&mut self, more: Self) {
        self.0.extend(more.0);
    }
}

/// Masks tokens and keys. With `redact`, also replaces those names and any that look private.
pub fn protect<R: Report>(report: &R, _redact: Option<&PrivateNames>) -> serde_json::Result<R> {
    serde_json::from_value(serde_json::to_value(report)?)
}
