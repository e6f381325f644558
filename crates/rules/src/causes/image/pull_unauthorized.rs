use super::{EFFECTS, PULL, PULLED};
use crate::rule::prelude::*;

rule! {
    /// The registry refuses the credentials for an image, or none are sent.
    ///
    /// In a disconnected cluster the mirror's answer is the one that counts, as the source always
    /// fails. Some registries answer in the same way for a repository that does not exist.
    id: "image.pull-unauthorized",
    reach: Reach::Workload,
    patience: Patience::None,
    effects: EFFECTS,
    plan: Plan {
        safety: Safety::Manual,
        risk: "the cluster's pull secret is rolled out to every node; the file holds \
               credentials, so delete it afterwards",
        never: &["replace the whole pull secret, or paste it into a ticket"],
        steps: &[
            PULL,
            step(
                "Save the present pull secret.",
                r#"(umask 077; oc -n openshift-config get secret pull-secret --template='{{index .data ".dockerconfigjson" | base64decode}}' > pull-secret.json)"#,
            )
            .when("openshift"),
            step(
                "Add a valid entry for the registry to that file.",
                "podman login --authfile pull-secret.json <registry>",
            )
            .when("openshift"),
            step(
                "Store the merged file.",
                "oc -n openshift-config set data secret/pull-secret \
                 --from-file=.dockerconfigjson=pull-secret.json",
            )
            .when("openshift"),
            step(
                "See which pull secret the pod uses, and put valid credentials in it.",
                "<n> get pod <pod> -o jsonpath='{.spec.imagePullSecrets}'",
            )
            .when("!openshift"),
        ],
        verify: PULLED,
    },
    next: &[PULL],
}

fn check(facts: &Facts) -> Vec<Draft> {
    super::failed_pulls(facts, Sign::PullUnauthorized, |registry| {
        format!("{registry} refuses the credentials")
    })
}

#[test]
fn the_mirrors_answer_is_the_one_that_counts() {
    use crate::testing::*;
    let mirrored = |mirror, source| {
        super::failing(&format!(
            "(Mirrors also failed: [mirror.example/web:2: {mirror}]): \
                     registry.example/shop/web:2: {source}"
        ))
    };
    fires(
        &RULE,
        &mirrored("unauthorized: authentication required", "i/o timeout"),
        "registry mirror.example",
    );
    quiet(&RULE, &mirrored("manifest unknown", "unauthorized: authentication required"));
}
