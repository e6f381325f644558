use unstick_model::{Cluster, Diagnosis, Finding, Role};
use unstick_report::{Diff, Progress};

use crate::{sample, text};

fn ids(findings: &[Finding]) -> Vec<&str> {
    findings.iter().map(|finding| finding.id.as_str()).collect()
}

fn after(change: impl FnOnce(&mut Diagnosis)) -> Diff {
    let mut later = sample().report;
    change(&mut later);
    Diff::new(&sample().report, &later)
}

#[test]
fn the_same_capture_twice_has_not_moved() {
    let diff = after(|_| {});
    assert_eq!((diff.progress, diff.unchanged.len()), (Progress::Unmoved, 8));
    assert!(!diff.has_new_root() && diff.resolved.is_empty());
}

#[test]
fn one_cause_gives_way_to_another() {
    let diff = after(|later| {
        later.findings[1].subject.name = "basket".into();
        later.findings[1].summary = "Budget shop/basket allows no disruption.".into();
        later.findings[1].key = later.findings[1].subject.key("drain.pdb-blocked");
        later.cluster.nodes_updated = Some(2);
        later.operators[1].version = Some("4.18.3".into());
    });
    assert!(diff.has_new_root());
    assert_eq!(diff.progress, Progress::Moved);
    insta::assert_snapshot!(text(&diff, 80));
}

#[test]
fn a_warning_that_became_a_root_is_new_but_a_new_symptom_is_no_root() {
    assert!(after(|later| later.findings[7].role = Role::Root).has_new_root());
    let diff = after(|later| later.findings[6].key.push('2'));
    assert_eq!((diff.new.len(), diff.has_new_root()), (1, false));
}

#[test]
fn a_cause_is_not_resolved_by_showing_less() {
    let gone = after(|later| drop(later.findings.remove(1)));
    assert_eq!(ids(&gone.resolved), ["drain.pdb-blocked"]);

    let unseen = after(|later| {
        later.findings.remove(1);
        later.coverage.not_seen.push("PodDisruptionBudget".into());
    });
    let symptom_left = after(|later| {
        later.findings[5].role = Role::Unexplained;
        later.findings.remove(1);
    });
    for diff in [unseen, symptom_left] {
        assert_eq!((ids(&diff.unconfirmed), diff.resolved.len()), (vec!["drain.pdb-blocked"], 0));
    }
}

#[test]
fn progress_is_unknown_without_a_common_measure() {
    let diff = after(|later| (later.cluster, later.operators) = (Cluster::default(), Vec::new()));
    assert_eq!(diff.progress, Progress::Unknown);
}

#[test]
fn two_clusters_or_the_wrong_order_are_pointed_out() {
    let other = after(|later| later.cluster.id = Some("other".into()));
    assert!(text(&other, 80).contains("different clusters"));
    let older = after(|later| later.cluster.captured = Some("2025-03-01T00:00:00Z".into()));
    assert!(text(&older, 80).contains("older than the first"));
}
