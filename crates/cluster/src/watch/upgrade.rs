//! What `when: upgrading` means.

use std::collections::BTreeSet;

use unstick_model::{Snapshot, words};

/// The kinds that [`is_upgrading`] looks at.
pub const KINDS: [&str; 3] = ["ClusterVersion", "MachineConfigPool", "Node"];

/// False where that cannot be told.
pub fn is_upgrading(snapshot: &Snapshot) -> bool {
    let kubelets = snapshot.nodes.iter().filter_map(|node| words(&node.kubelet_version));
    let kubelets_differ = kubelets.collect::<BTreeSet<_>>().len() > 1;
    let Some(version) = &snapshot.cluster_version else {
        // Plain Kubernetes keeps no record of an upgrade.
        return snapshot.lists_all("ClusterVersion", None) && kubelets_differ;
    };
    // Workers go on updating after the ClusterVersion calls the update complete.
    let pool_updates = snapshot.pools.iter().any(|p| p.condition_is("Updating", true).is_some());
    version.condition_is("Progressing", true).is_some()
        || version.history.first().is_some_and(|newest| !newest.completed)
        || (pool_updates && kubelets_differ)
}

#[test]
fn an_upgrade_is_told_from_a_cluster_at_rest() {
    use serde_json::{Value, json};
    let holds = |kind| json!({"conditions": [{"type": kind, "status": "True"}]});
    let history = |state| json!({"history": [{"version": "4.20.1", "state": state}]});
    let node = |version| ("Node", json!({"nodeInfo": {"kubeletVersion": version}}));
    let (old, new) = (node("v1.32.1"), node("v1.33.0"));
    let at_rest = ("ClusterVersion", history("Completed"));
    let pool = ("MachineConfigPool", holds("Updating"));
    let cases: [(&[&(&str, Value)], bool); 8] = [
        (&[&("ClusterVersion", holds("Progressing"))], true),
        (&[&("ClusterVersion", history("Partial"))], true),
        (&[&at_rest], false),
        (&[&at_rest, &pool, &old, &new], true),
        (&[&at_rest, &pool, &new, &new], false),
        (&[&at_rest, &old, &new], false),
        (&[&old, &new], true),
        (&[&new, &new], false),
    ];
    for (objects, expected) in cases {
        let mut snapshot = Snapshot::default();
        for (n, (kind, status)) in objects.iter().enumerate() {
            let object = json!({"metadata": {"name": n.to_string()}, "status": status}).to_string();
            unstick_sources::live::add(&mut snapshot, kind, object.as_bytes(), &<_>::default())
                .unwrap();
        }
        let blind = is_upgrading(&snapshot);
        snapshot.listed.insert(("ClusterVersion".into(), None));
        assert_eq!(is_upgrading(&snapshot), expected, "{objects:?}");
        assert!(!blind || snapshot.cluster_version.is_some());
    }
}
