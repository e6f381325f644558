//! From a [`Snapshot`] to a [`Forecast`] of what will stop the next upgrade. Pure: no file, network
//! or clock.
//!
//! A check is one file in `checks`, and one line in its list.

mod checks;
mod context;
mod finding;
#[cfg(test)]
mod fixture;
mod outcome;
mod verdict;
mod version;

use unstick_model::{Check, Cluster, Finding, Forecast, SCHEMA, Snapshot};
pub use version::Version;

use crate::context::Context;

/// Runs every check. Without a `target`, what would stop the next minor update is only a warning.
pub fn forecast(
    snapshot: &Snapshot,
    target: Option<&Version>,
    ignores: impl Fn(&Finding) -> bool,
) -> Forecast {
    let diagnosis = unstick_rules::diagnose(snapshot);
    let context = Context::new(snapshot, &diagnosis, target);
    let (mut findings, mut ignored) = (Vec::<Finding>::new(), Vec::new());
    let mut checks: Vec<Check> = Vec::new();
    let mut reported = std::collections::BTreeSet::new();
    for check in checks::ALL {
        let mut outcome = check.run(&context);
        outcome.findings.retain(|finding| reported.insert(finding.key.clone()));
        let set_aside: Vec<_> = outcome.findings.extract_if(.., |found| ignores(found)).collect();
        checks.push(outcome.to_check(check, set_aside.len()));
        findings.extend(outcome.findings);
        ignored.extend(set_aside.into_iter().map(|finding| finding.key));
    }
    findings.sort_by_key(|finding| finding.role);
    let cluster = Cluster { target: target.map(Version::to_string), ..diagnosis.cluster.clone() };
    let verdict = verdict::readiness(&checks);
    Forecast {
        schema: SCHEMA,
        verdict,
        headline: verdict::headline(verdict, &context, &checks, &findings),
        cluster,
        coverage: diagnosis.coverage.clone(),
        next: verdict::next_steps(&checks),
        checks,
        findings,
        ignored,
        skipped: diagnosis.skipped.clone(),
    }
}
