use super::{ACCEPTED, NO_FORCE, REFUSES, STATUS};
use crate::rule::prelude::*;

rule! {
    /// An installed add-on declares that it does not work on the next minor version.
    ///
    /// Its ClusterServiceVersion has an `olm.maxOpenShiftVersion` below that version. It stops only
    /// minor updates.
    id: "update.operator-incompatible",
    reach: Reach::Cluster,
    patience: Patience::None,
    effects: &[REFUSES],
    plan: Plan {
        safety: Safety::Manual,
        risk: "updating the add-on restarts what it manages",
        never: &[
            "edit the property out of the ClusterServiceVersion",
            "delete the add-on's CRDs: its data goes with them",
            NO_FORCE,
        ],
        steps: &[
            step(
                "See the add-on's channel, and any update that waits for approval.",
                "<n> get subscriptions.operators.coreos.com,installplans",
            ),
            note(
                "Approve that update, or move to a channel that supports the next version. \
                 Uninstall the add-on if it has none.",
            ),
        ],
        verify: ACCEPTED,
    },
    next: STATUS,
}

fn check(facts: &Facts) -> Vec<Draft> {
    let release = super::release(facts);
    let capped: Vec<_> = facts
        .signals(Sign::SupportsUpTo)
        .filter(|cap| release.is_some() && cap.detail.as_deref() == release)
        .collect();
    let mut state: Vec<_> = capped.iter().map(|cap| cap.evidence.clone()).collect();
    state.extend(super::forbids_without_reason(facts, "operator-lifecycle-manager"));
    let mut names: Vec<_> = facts
        .signals(Sign::OperatorIncompatible)
        .chain(capped)
        .filter_map(|s| s.name.as_deref())
        .collect();
    names.sort_unstable();
    names.dedup();
    let add_ons = if names.is_empty() { "an installed operator".into() } else { listed(&names) };
    let namespace = names.first().and_then(|name| Some(name.split_once('/')?.0));
    let draft = super::gate(
        facts,
        Sign::OperatorIncompatible,
        state,
        &format!("it is not supported by {add_ons}."),
    );
    draft.map(|draft| draft.with("namespace", namespace)).into_iter().collect()
}

#[test]
fn refuses_only_when_asked() {
    let message = "ClusterServiceVersions blocking cluster upgrade: mq/broker.v2 is \
                   incompatible with OpenShift minor versions greater than 4.15";
    super::refuses_only_when_asked(&RULE, message, "mq/broker.v2");
}
