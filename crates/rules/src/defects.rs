//! Known defects, apart from the rules: a rule fires without them, and they only add a reference.

use unstick_model::{KnownDefect, Subject, words};

use crate::facts::Facts;

struct Defect {
    cause: &'static str,
    namespace: &'static str,
    /// A workload may be renamed between releases.
    names: &'static [&'static str],
    /// The minor releases to which it applies.
    releases: &'static [&'static str],
    versions: &'static str,
    note: &'static str,
    reference: &'static str,
}

const DEFECTS: &[Defect] = &[
    Defect {
        cause: "rollout.host-port-deadlock",
        namespace: "openshift-frr-k8s",
        names: &["frr-k8s-webhook-server", "frr-k8s-statuscleaner"],
        releases: &["4.19", "4.20", "4.21", "4.22"],
        versions: "4.19 to 4.22, on a single node",
        note: "Fixed upstream by a Recreate strategy, under the name frr-k8s-statuscleaner that \
               the Deployment has from 4.21. Pull request 3142 takes the fix to the 4.20 branch; \
               which 4.20.z ships it is unconfirmed, and no fix for 4.19 is known.",
        reference: "https://github.com/openshift/cluster-network-operator/pull/3104",
    },
    Defect {
        cause: "rollout.host-port-deadlock",
        namespace: "openshift-network-operator",
        names: &["network-operator"],
        releases: &["4.9", "4.10", "4.11"],
        versions: "4.9 to 4.11, on a single node",
        note: "Fixed upstream by maxSurge: 0. Which patch releases ship the fix is unconfirmed.",
        reference: "https://github.com/openshift/cluster-network-operator/pull/1392",
    },
];

pub fn find(facts: &Facts, cause: &str, subject: &Subject) -> Option<KnownDefect> {
    let object = facts.snapshot.cluster_version.iter();
    let versions: Vec<_> = (object.flat_map(|version| [&version.version, &version.desired]))
        .chain(facts.snapshot.operators.iter().map(|operator| &operator.version))
        .filter_map(words)
        .collect();
    let is_of = |version: &str, release: &str| {
        version.strip_prefix(release).is_some_and(|z| z.starts_with('.'))
    };
    let defect = DEFECTS.iter().find(|defect| {
        defect.cause == cause
            && subject.namespace.as_deref() == Some(defect.namespace)
            && defect.names.contains(&subject.name.as_str())
            && (versions.is_empty()
                || versions.iter().any(|v| defect.releases.iter().any(|release| is_of(v, release))))
    })?;
    Some(KnownDefect {
        versions: defect.versions.into(),
        note: defect.note.into(),
        reference: defect.reference.into(),
    })
}

#[test]
fn a_defect_needs_its_subject_and_its_release() {
    let known = |release: &str, name: &str| {
        let table = format!(
            "NAME VERSION AVAILABLE PROGRESSING DEGRADED SINCE\nnetwork {release} True \
                     True False 9d\n"
        );
        let snapshot = crate::testing::snapshot(&table);
        let subject = Subject::new("Deployment", Some("openshift-frr-k8s"), name);
        find(&Facts::new(&snapshot), "rollout.host-port-deadlock", &subject).is_some()
    };
    assert!(known("4.20.3", "frr-k8s-webhook-server"));
    assert!(!known("4.2.3", "frr-k8s-webhook-server"));
    assert!(!known("4.20.3", "speaker"));
}
