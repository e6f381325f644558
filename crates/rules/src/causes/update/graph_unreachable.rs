use super::{ACCEPTED, STATUS};
use crate::rule::prelude::*;

rule! {
    /// The update service cannot be read, so no update is offered or found by version.
    ///
    /// An update that is running, or that was requested by image, does not need the service. On a
    /// disconnected cluster this is usual, and only a warning.
    id: "update.graph-unreachable",
    reach: Reach::Cluster,
    patience: Patience::None,
    effects: &[],
    plan: Plan {
        safety: Safety::Manual,
        risk: "an update by digest skips the graph's warnings, so check the path elsewhere first",
        never: &["pick a target whose update path you have not checked"],
        steps: &[
            step(
                "See which service the cluster asks; nothing means the default.",
                "oc get clusterversion version -o jsonpath='{.spec.upstream}'",
            ),
            step("Check the proxy and its trusted CA.", "oc get proxy cluster -o yaml"),
            note("Restore the name, route or trust that the error names."),
            step(
                "Or, having checked the path, request the release by digest.",
                "oc adm upgrade --allow-explicit-upgrade --to-image <repository>@<digest>",
            ),
        ],
        verify: ACCEPTED,
    },
    next: STATUS,
}

fn check(facts: &Facts) -> Vec<Draft> {
    let signals = facts.any_of(&[Sign::GraphUnreachable]);
    if signals.is_empty() {
        return Vec::new();
    }
    let needless = facts.release_is_rolling_out() || !facts.refusals().is_empty();
    let other_trouble = facts.snapshot.operators.iter().any(crate::facts::is_red);
    let by_the_way = facts.wholesale || facts.has(Sign::Disconnected) || other_trouble;
    let blocks = !needless && (facts.has(Sign::RequestUnresolved) || !by_the_way);
    let error = signals
        .iter()
        .find_map(|signal| signal.detail.as_deref())
        .map(|error| format!(": {error}"));
    let summary = format!(
        "no update can be offered, as the update service cannot be read{}.",
        error.unwrap_or_default()
    );
    let draft = Draft::version(summary)
        .shown_by(signals.iter().copied().chain(facts.signals(Sign::RequestUnresolved)));
    vec![draft.standing_if(!blocks, Standing::Forecast)]
}

#[test]
fn an_unknown_version_is_not_the_services_fault() {
    use crate::testing::*;
    let status = |reason, error| {
        output(
            "oc adm upgrade",
            &format!(
                "Cluster version is 4.15.2\n\nwarning: Cannot display available \
                         updates:\n  Reason: {reason}\n  Message: Unable to retrieve available \
                         updates: {error}"
            ),
        )
    };
    fires(
        &RULE,
        &status(
            "RemoteFailed",
            r#"Get "https://graph.example/graph": dial tcp 192.0.2.1:443: i/o timeout"#,
        ),
        "i/o timeout",
    );
    quiet(
        &RULE,
        &status(
            "VersionNotFound",
            r#"currently reconciling cluster version 4.15.2 not found in the "stable-4.16" channel"#,
        ),
    );
}
