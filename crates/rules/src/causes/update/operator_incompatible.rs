use super::{ACCEPTED, NO_FORCE, REFUSES, STATUS};
use crate::{groups::listed, rule::prelude::*};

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
    let mut names: Vec<_> =
        facts.signals(Sign::OperatorIncompatible).filter_map(|s| s.name.as_deref()).collect();
    names.sort_unstable();
    names.dedup();
    let add_ons = if names.is_empty() { "an installed operator".into() } else { listed(&names) };
    let namespace = names.first().and_then(|name| Some(name.split_once('/')?.0));
    let draft = super::gate(
        facts,
        Sign::OperatorIncompatible,
        Vec::new(),
        &format!("it is not supported by {add_ons}."),
    );
    draft.map(|draft| draft.with("namespace", namespace)).into_iter().collect()
}

#[test]
fn refuses_only_when_asked() {
    let message = "ClusterServiceVersions blocking cluster upgrade: mq/broker.v2 is incompatible with \
             OpenShift minor versions greater than 4.15";
    super::refuses_only_when_asked(&RULE, message, "mq/broker.v2");
}
