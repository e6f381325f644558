//! What `preflight --output json` prints. Fields may be added, never removed.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Cluster, Coverage, Finding, NextStep, Skipped, diagnosis::wire};

wire! {
    pub struct Forecast {
        pub schema: u32,
        pub verdict: Readiness,
        /// The verdict as a sentence or two.
        pub headline: String,
        /// `target` is the version that was asked about.
        pub cluster: Cluster,
        pub coverage: Coverage,
        /// Every check, always in the same order.
        pub checks: Vec<Check>,
        /// Blockers (role `root`) first, then the failures that they explain, then warnings.
        pub findings: Vec<Finding>,
        /// What would let the required checks run.
        pub next: Vec<NextStep>,
        pub skipped: Vec<Skipped>,
    }

    #[derive(Copy)]
    #[serde(rename_all = "lowercase")]
    pub enum Readiness {
        /// No blocker, and every required check ran.
        Ready,
        Blocked,
        /// No blocker was found, but a required check could not run.
        Incomplete,
    }

    pub struct Check {
        pub id: String,
        pub status: CheckStatus,
        /// Whether the verdict cannot be `ready` while this is `not-checked`.
        pub required: bool,
        pub summary: String,
        /// The keys of its findings.
        pub findings: Vec<String>,
        /// What it could not see, and the commands that would settle it.
        pub next: Vec<NextStep>,
    }

    #[derive(Copy, PartialOrd, Ord)]
    #[serde(rename_all = "kebab-case")]
    pub enum CheckStatus {
        Failed,
        NotChecked,
        Warning,
        Passed,
        /// This kind of cluster or update cannot have the fault.
        NotApplicable,
    }
}
