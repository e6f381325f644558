use super::{EFFECTS, MIRRORS, PULL, PULLED};
use crate::rule::prelude::*;

rule! {
    /// The registry answers, but does not have the tag or digest.
    ///
    /// Mirroring was incomplete, the image's path has changed, or it was not built for the node's
    /// architecture.
    id: "image.not-found",
    reach: Reach::Workload,
    patience: Patience::None,
    effects: EFFECTS,
    plan: Plan {
        safety: Safety::Manual,
        risk: "correcting the reference restarts the workload's pods",
        never: &["substitute another image for a release's digest"],
        steps: &[
            step(
                "Confirm it from the node, which has the mirror rules. A list of platforms must \
                 hold the node's.",
                "<on-node> skopeo inspect --raw --authfile /var/lib/kubelet/config.json \
                 docker://<image>",
            )
            .when("openshift"),
            PULL.when("!openshift"),
            MIRRORS,
            note(
                "Mirror the missing image for every platform (for a release, mirror it again \
                 whole), or correct the reference where the workload's owner sets it. A digest \
                 mirror serves no tags.",
            ),
        ],
        verify: PULLED,
    },
    next: &[PULL],
}

fn check(facts: &Facts) -> Vec<Draft> {
    super::failed_pulls(facts, Sign::PullNotFound, |registry| {
        format!("{registry} does not have it")
    })
}

#[test]
fn an_unresolved_reference_may_have_another_reason() {
    use crate::testing::*;
    let unresolved = |why| {
        super::failing(&format!(
            "failed to resolve reference \"registry.example/shop/web:2\": {why}"
        ))
    };
    fires(
        &RULE,
        &unresolved("registry.example/shop/web:2: not found"),
        "registry.example/shop/web:2",
    );
    quiet(&RULE, &unresolved("failed to do request: connection refused"));
}
