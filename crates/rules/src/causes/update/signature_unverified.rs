use super::{ACCEPTED, REFUSES, STATUS};
use crate::rule::prelude::*;

rule! {
    /// No signature by a trusted key was found for the requested release.
    ///
    /// A disconnected cluster needs the signature that mirroring produced, and a release must be
    /// requested by digest, not by tag.
    id: "update.signature-unverified",
    reach: Reach::Cluster,
    patience: Patience::None,
    effects: &[REFUSES],
    plan: Plan {
        safety: Safety::Manual,
        risk: "the update begins as soon as the signature is found",
        never: &["force an image of unknown origin"],
        steps: &[
            note("Compare the requested digest with the one published for that release."),
            step(
                "See which signatures the cluster has.",
                "oc -n openshift-config-managed get configmaps -l \
                 release.openshift.io/verification-signatures",
            ),
            step(
                "Apply the signature ConfigMap that mirroring produced. On a connected cluster, \
                 restore the route to the signature store instead.",
                "oc apply -f <signature-file>",
            ),
            step(
                "If the release was requested by tag, request it by digest.",
                "oc adm upgrade --allow-explicit-upgrade --to-image <repository>@<digest>",
            )
            .when("!digest"),
        ],
        verify: ACCEPTED,
    },
    next: STATUS,
}

fn check(facts: &Facts) -> Vec<Draft> {
    let signals = facts.any_of(&[Sign::Unverified]);
    let digest = signals.iter().find_map(|signal| signal.name.as_deref());
    let release = digest.map(|digest| format!(" {}…", digest.chars().take(19).collect::<String>()));
    let summary = format!(
        "the update is refused: no trusted signature was found for release{}",
        release.unwrap_or(" image.".into())
    );
    let draft = Draft::version(summary).shown_by(signals.iter().copied()).with("digest", digest);
    if signals.is_empty() { Vec::new() } else { vec![draft] }
}

#[test]
fn a_forced_update_goes_on() {
    use crate::testing::*;
    let log = |end| {
        output(
            "oc adm upgrade",
            &format!(
                "error: The update cannot be verified: unable to verify sha256:ab12 \
                         against keyrings{end}"
            ),
        )
    };
    fires(&RULE, &log(""), "sha256:ab12");
    quiet(&RULE, &log(", continuing anyway because the update was forced"));
}
