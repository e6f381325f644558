//! Of two answers to one command, the newer one counts.

use unstick_model::Snapshot;
use unstick_sources::{Options, paste};

fn read(text: &str) -> Snapshot {
    paste::read("ticket.txt", text.as_bytes(), &Options::default()).unwrap()
}

fn nodes(row: &str) -> String {
    format!("$ oc get nodes\nNAME STATUS ROLES AGE VERSION\n{row} worker 9d v1.28.7\n\n")
}

fn names(snapshot: &Snapshot) -> Vec<&str> {
    snapshot.nodes.iter().map(|node| node.name.as_str()).collect()
}

#[test]
fn a_rerun_replaces_the_earlier_output_and_says_so() {
    let snapshot = read(&(nodes("old NotReady") + &nodes("new Ready")));
    assert_eq!(names(&snapshot), ["new"]);
    assert_eq!(snapshot.skipped[0].line, Some(2));
}

#[test]
fn an_answer_replaces_an_error_but_an_error_no_answer() {
    let error = "$ oc get nodes\nUnable to connect to the server: EOF\n";
    assert!(read(&format!("{error}{}", nodes("a Ready"))).lines.is_empty());
    let snapshot = read(&format!("{}{error}", nodes("a Ready")));
    assert_eq!((names(&snapshot), snapshot.lines.len()), (vec!["a"], 1));
}

#[test]
fn a_rerun_does_not_replace_what_was_pasted_below_a_table() {
    let event = "  Warning  Failed  4m (x9 over 2h)  kubelet  Error: ErrImagePull\n\n";
    let snapshot =
        read(&format!("{}\n{event}{}", nodes("a NotReady").trim_end(), nodes("a Ready")));
    assert_eq!((snapshot.skipped.len(), snapshot.events.len()), (1, 1));
}

#[test]
fn a_quoted_mail_is_the_older_one() {
    for marker in ["-----Original Message-----", "On Monday, the support desk wrote:"] {
        let text = format!("{}{marker}\n\n{}", nodes("new Ready"), nodes("old NotReady"));
        assert_eq!(names(&read(&text)), ["new"], "{marker}");
    }
}

#[test]
fn a_cluster_shown_for_comparison_is_left_out() {
    let beside = |remark| read(&format!("{}{remark}\n{}", nodes("a NotReady"), nodes("b Ready")));
    assert_eq!(names(&beside("For comparison, this is what a healthy cluster shows:")), ["a"]);
    assert_eq!(names(&beside("After the reboot it looks like a healthy cluster:")), ["b"]);
}

#[test]
fn a_disarmed_alarm_is_over() {
    let alarm = "memberID:1 alarm:NOSPACE\n";
    let listed = format!("$ etcdctl alarm list\n{alarm}");
    assert_eq!(read(&listed).etcd.alarms.unwrap().len(), 1);
    for end in [format!("$ etcdctl alarm disarm\n{alarm}"), "$ etcdctl alarm list\n".into()] {
        assert_eq!(read(&(listed.clone() + &end)).etcd.alarms, Some(Vec::new()), "{end}");
    }
}

#[test]
fn a_nodes_state_is_replaced_only_by_the_same_nodes() {
    let clock =
        |node, state| format!("[core@{node} ~]$ timedatectl\nSystem clock synchronized: {state}\n");
    let lines =
        |second| read(&(nodes("a Ready") + &clock("a", "no") + &clock(second, "yes"))).lines;
    assert_eq!((lines("a").len(), lines("b").len()), (1, 2));
}
