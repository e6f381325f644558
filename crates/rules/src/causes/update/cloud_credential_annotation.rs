use super::{ACCEPTED, NO_FORCE, REFUSES, STATUS};
use crate::rule::prelude::*;

rule! {
    /// Manually managed cloud credentials have not been declared ready for the next version.
    ///
    /// With `credentialsMode: Manual` nobody but the administrator gives operators the permissions
    /// that a new release asks for. It stops only minor updates.
    id: "update.cloud-credential-annotation",
    reach: Reach::Cluster,
    patience: Patience::None,
    effects: &[REFUSES],
    plan: Plan {
        safety: Safety::Manual,
        risk: "with a permission missing, operators fail half way through the update",
        never: &["annotate before the credentials are updated", NO_FORCE],
        steps: &[
            step(
                "Extract what the new release asks for.",
                "oc adm release extract --credentials-requests --to=credentials-requests \
                 <release-image>",
            ),
            note("Create or update the roles and secrets to match, with ccoctl or by hand."),
            step(
                "Declare them ready.",
                "oc annotate cloudcredential cluster --overwrite \
                 cloudcredential.openshift.io/upgradeable-to=<target>",
            ),
        ],
        verify: ACCEPTED,
    },
    next: STATUS,
}

fn check(facts: &Facts) -> Vec<Draft> {
    let summary = "the manually managed cloud credentials have not been declared ready for it.";
    let state = Vec::from_iter(super::forbids_without_reason(facts, "cloud-credential"));
    super::gate(facts, Sign::CloudCredentialAnnotation, state, summary).into_iter().collect()
}

#[test]
fn refuses_only_when_asked() {
    super::refuses_only_when_asked(
        &RULE,
        "MissingUpgradeableAnnotation: the annotation is missing",
        "cloud credentials",
    );
}
