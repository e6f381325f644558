//! kube-scheduler: `0/N nodes are available: a REASON, b REASON. preemption: …`.

use unstick_model::{About, Event};

use super::{Pattern, Sign, Signal, hit::*, pattern};

pub(super) const PATTERNS: &[Pattern] = &[
    pattern(Sign::NoMatchingNode, &["nodes are available:"]).read_many(refusal),
    // People also quote the one reason without its frame.
    pattern(Sign::NoFreePort, &[PORTS])
        .read(|hit, signal| (!hit.before.contains("nodes are available:")).then_some(signal)),
];

const PORTS: &str = "didn't have free ports";
const ANTI_AFFINITY: &[&str] = &["anti-affinity rules"];
const SHORTAGE: &[&str] = &["Insufficient ", "Too many pods"];
/// The node would do, were it in service.
const OUT_OF_SERVICE: &[&str] = &[
    "were unschedulable",
    "were not ready",
    "node.kubernetes.io/",
    "ToBeDeletedByClusterAutoscaler",
];
const EXCLUSIONS: &[(&str, &str)] = &[
    ("volume node affinity", "its volume's node affinity"),
    ("PersistentVolume's node affinity", "its volume's node affinity"),
    ("node selector", "its node selector"),
    ("node affinity", "its node selector or affinity"),
    ("NodeAffinity", "its node selector or affinity"),
    ("pod affinity rules", "its pod affinity"),
    ("pod affinity/anti-affinity", "its pod affinity or anti-affinity"),
    ("available persistent volumes to bind", "its need of a free volume"),
    ("topology spread", "its topology spread"),
    ("taint", "a taint that it does not tolerate"),
];

fn refusal(hit: &Hit, signal: Signal) -> Vec<Signal> {
    let total = last_word(hit.before).strip_prefix("0/").and_then(|total| total.parse().ok());
    let ends = ["preemption:", "no new claims", "Make sure", "nodes are available"];
    if last_word(hit.before.trim_end().rsplit_once(' ').unwrap_or_default().0) == "preemption" {
        return Vec::new();
    }
    let end = ends.iter().filter_map(|end| hit.after.find(end)).min();
    let reasons = &hit.after[..end.unwrap_or(hit.after.len())];

    let counted = |sign, phrases: &[&str]| {
        let reason = reasons.split(", ").find(|reason| has_any(reason, phrases))?;
        let nodes = word(reason).and_then(|count| count.parse().ok());
        Some(Signal { counts: nodes.zip(total), ..signal.clone().with_sign(sign) })
    };
    let resource = word_after(reasons, "Insufficient ").unwrap_or("pods");
    let mut signals: Vec<_> = [
        counted(Sign::NoFreePort, &[PORTS]),
        counted(Sign::AntiAffinity, ANTI_AFFINITY),
        counted(Sign::Insufficient, SHORTAGE).map(|signal| signal.detailed(Some(resource))),
        counted(Sign::CandidateNodeOut, OUT_OF_SERVICE),
    ]
    .into_iter()
    .flatten()
    .collect();

    // Nodes that were never candidates are the cause only when no other node is left.
    if signals.is_empty() && !reasons.contains("PersistentVolumeClaims") {
        let mut found: Vec<_> = (EXCLUSIONS.iter().filter(|(phrase, _)| reasons.contains(phrase)))
            .map(|(_, meaning)| *meaning)
            .collect();
        found.dedup();
        if !found.is_empty() {
            let counts = total.map(|total| (total, total));
            let signal = signal.named(reasons.contains("taint(s)").then_some("unnamed taint"));
            signals.push(Signal { counts, ..signal.detailed(Some(&found.join(", or by "))) });
        }
    }
    signals
}

/// Whom each event is about. `describe` output that was cut names its pod only in the scheduler's
/// `Successfully assigned NAMESPACE/POD to NODE`, which also gives the pod's node.
pub fn objects_of(events: &[Event]) -> Vec<About> {
    let line = |event: &Event| event.message.origin.line().unwrap_or(0);
    let one_table =
        |a: &Event, b: &Event| a.about.name == b.about.name && line(a).abs_diff(line(b)) < 12;
    let tables = events.chunk_by(one_table).flat_map(|table| {
        let assigned = table.iter().find_map(|event| {
            let (pod, node) =
                event.message.strip_prefix("Successfully assigned ")?.split_once(" to ")?;
            Some((namespaced(pod)?, word(node)?))
        });
        table.iter().map(move |event| match assigned {
            Some(((namespace, pod), node))
                if event.about.name.as_deref().is_none_or(|name| name == pod) =>
            {
                About {
                    kind: Some("Pod".into()),
                    namespace: Some(namespace.into()),
                    name: Some(pod.into()),
                    node: Some(node.into()),
                    container: None,
                }
            }
            _ => event.about.clone(),
        })
    });
    tables.collect()
}
