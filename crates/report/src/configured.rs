//! A result together with what the site's configuration had to say about it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use unstick_model::{Evidence, Finding};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Configured<R> {
    #[serde(flatten)]
    pub report: R,
    /// Findings that the configuration took out of `findings`. They do not count for the verdict.
    #[serde(default)]
    pub ignored: Vec<Ignored>,
    /// The configuration's own messages that occur in the input.
    #[serde(default)]
    pub known: Vec<KnownMessage>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Ignored {
    pub finding: Finding,
    pub reason: String,
    /// The last day on which the entry holds, as `YYYY-MM-DD`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expires: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct KnownMessage {
    pub message: String,
    pub summary: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub runbook: Option<String>,
    /// In how many places the message occurs.
    pub count: u32,
    pub evidence: Vec<Evidence>,
}

impl<R> From<R> for Configured<R> {
    fn from(report: R) -> Self {
        Self { report, ignored: Vec::new(), known: Vec::new() }
    }
}
