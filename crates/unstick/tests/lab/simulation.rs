//! The lab behaves as the other tests assume.

use crate::harness::{Lab, wait_until};

#[test]
fn a_host_port_deadlocks_a_rollout_unless_a_node_is_spare() {
    let lab = Lab::new("simulation");
    let stuck = lab.deadlock("stuck", 1);
    let free = lab.app("free", 1, 2).host_port().deploy();
    free.set_image("free:2");
    free.wait_rolled_out();
    assert_eq!((stuck.serving(), stuck.is_rolled_out()), (vec!["stuck:1".into()], false));
}

#[test]
fn images_fail_as_their_names_say() {
    let lab = Lab::new("simulation");
    let failures = [
        ("unpullable", "ImagePullBackOff"),
        ("crashing", "CrashLoopBackOff"),
        ("unready", "Running"),
    ];
    for (image, status) in failures {
        lab.kubectl(&format!("run {image} --image {image}:1"));
        let row = || lab.kubectl(&format!("get pod {image} --no-headers"));
        wait_until(status, || row().contains(status));
        assert!(row().contains("0/1"));
    }
}

#[test]
fn pods_recover_with_their_node_and_outlive_the_apiserver() {
    let lab = Lab::new("simulation");
    let app = lab.app("web", 1, 1).deploy();
    lab.set_node_ready("node-1", "False");
    wait_until("the pod to be marked unready", || app.serving().is_empty());
    lab.apiserver("restart");
    lab.set_node_ready("node-1", "True");
    wait_until("the pod to be ready", || app.serving() == ["web:1"]);
}
