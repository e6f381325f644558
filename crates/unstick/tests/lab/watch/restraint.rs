//! What it must leave alone.

use super::site::{Site, changes};
use crate::harness::{trials, wait_until};

#[test]
fn normal_rollouts_and_drains_are_left_alone() {
    let site = Site::install("repair-rollouts");
    let lab = &site.lab;
    // No grace at all: only the rules and the guards stand in the way.
    let _watch = site.start(0, 100);
    // Its new pod waits for the port for a while, as the old one stops.
    let mut in_place = lab.app("in-place", 1, 1).host_port().simulate("stop-seconds", 3);
    in_place.manifest["spec"]["strategy"]["rollingUpdate"]["maxUnavailable"] = 1.into();
    let apps = [
        lab.app("plain", 3, 4).deploy(),
        lab.app("spare-node", 2, 4).host_port().deploy(),
        lab.app("spread", 2, 4).anti_affinity().deploy(),
        in_place.deploy(),
    ];
    trials("watch: no repair in four normal rollouts and a drain", 50, |trial| {
        let audit = lab.audit();
        apps.iter().for_each(|app| app.set_image(&format!("{}:{}", app.name, trial + 2)));
        let node = format!("node-{}", trial % 3 + 2);
        lab.kubectl(&format!("drain {node} --timeout 120s"));
        lab.kubectl(&format!("uncordon {node}"));
        apps.iter().for_each(|app| app.wait_rolled_out());
        assert!(changes(&audit).is_empty(), "{:?}", changes(&audit));
    });
}

#[test]
fn a_rollout_that_waits_for_a_broken_image_is_left_alone() {
    let site = Site::install("repair-rollouts");
    let _watch = site.start(0, 100);
    let audit = site.lab.audit();
    let broken = [("a", "unpullable"), ("b", "crashing"), ("c", "unready")].map(|(name, image)| {
        let app = site.lab.app(name, 1, 2).host_port().deploy();
        app.set_image(&format!("{image}:2"));
        app
    });
    // A later deadlock that is repaired shows that the earlier faults were seen, and passed over.
    site.lab.deadlock("witness", 1);
    site.wait_event("witness", "Repaired");
    assert!(changes(&audit).iter().all(|change| change.name.starts_with("witness-")));
    broken.iter().for_each(|app| assert_eq!(app.serving(), [format!("{}:1", app.name)]));
}

#[test]
fn a_new_pod_that_cannot_start_costs_one_pod_once() {
    let site = Site::install("repair-rollouts");
    let watch = site.start(0, 100);
    let app = site.lab.app("web", 3, 3).host_port().deploy();
    app.deadlock_on("unpullable:2");
    wait_until("the repair to fail", || {
        assert!(app.serving().len() >= 2);
        !site.events("web", "RepairFailed").is_empty()
    });
    assert!(site.wait_event("web", "RepairFailed").contains("service is restored"));
    watch.wait_metric("repairs_total", ("result", "failed"), 1);

    // A new process knows from the journal not to try again.
    let audit = site.lab.audit();
    drop(watch);
    site.start(0, 100).wait_metric("repairs_withheld", ("reason", "needs-person"), 1);
    assert!(changes(&audit).is_empty());
    assert_eq!(
        (app.serving(), site.journal("web")),
        (vec!["web:1".into(); 3], vec!["failed".into()])
    );
}

#[test]
fn the_policy_decides_when_and_how_often() {
    let site = Site::install("repair-rollouts");
    let lab = &site.lab;
    site.set_upgrading(false);
    let watch = site.start(0, 1);
    let audit = lab.audit();
    let first = lab.deadlock("first", 1);
    site.wait_event("first", "RootCauseFound");
    let second = lab.deadlock("second", 1);
    site.wait_event("second", "RootCauseFound");
    assert!(changes(&audit).is_empty(), "no upgrade is under way");

    lab.kubectl(&format!("annotate namespace {} unstick.opt-out=true", lab.namespace));
    lab.kubectl("annotate deployment second unstick.opt-out=true");
    site.set_upgrading(true);
    watch.wait_metric("repairs_withheld", ("reason", "opted-out"), 2);
    assert!(changes(&audit).is_empty(), "the namespace has opted out");

    lab.kubectl(&format!("annotate namespace {} unstick.opt-out-", lab.namespace));
    site.wait_event("first", "Repaired");
    assert!(first.is_rolled_out() && !second.is_rolled_out());

    // The budget is the cluster's, not the process's.
    drop(watch);
    lab.kubectl("annotate deployment second unstick.opt-out-");
    site.start(0, 1).wait_metric("repairs_withheld", ("reason", "budget"), 1);
    assert_eq!((changes(&audit).len(), second.serving()), (1, vec!["second:1".into()]));
}
