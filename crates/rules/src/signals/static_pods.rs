//! library-go's controllers for static pods, shared by etcd and the three kube-* operators.

use unstick_model::{Moment, Timestamp};

use super::{Pattern, Sign, Signal, hit::*, pattern};
use crate::facts::Site;

pub(super) const PATTERNS: &[Pattern] = &[
    pattern(Sign::NodeNotReady, &[" not ready since "]).read(|hit, signal| {
        let since = go_time(hit.after).map(Moment::At);
        Some(Signal { since, ..signal.on_node(Some(last_word(hit.before))) })
    }),
    pattern(Sign::InstallerFailing, &[" failing on revision "])
        .read(|hit, signal| Some(signal.named(word(hit.after)))),
    pattern(Sign::MissingOperand, &["Missing operand on node ", "Missing PodIP in operand "]).read(
        |hit, signal| {
            let node = word_after(hit.just_after(200), " on node ");
            let node = if hit.phrase.ends_with("node ") { word(hit.after) } else { node };
            Some(signal.on_node(node))
        },
    ),
    // `Pod "P" on node "N" container "installer" is waiting since …`
    pattern(
        Sign::InstallerWaiting,
        &["\"installer\" is waiting since", "\" is Pending since", "observed degraded networking"],
    ),
    pattern(Sign::MissingOperand, &[" didn't show up, waited"])
        .read(|hit, signal| Some(signal.on_node(word_after_last(hit.before, "on node: ")))),
    pattern(Sign::RevisionHeld, &[" at revision "]).read(|hit, signal| {
        let held = word(hit.after)?.parse().ok()?;
        let markers = ["new revision ", " at revision "];
        let wanted = markers.iter().find_map(|marker| word_after(hit.just_after(120), marker))?;
        Some(Signal { counts: Some((held, wanted.parse().ok()?)), ..signal })
    }),
    // `pod/NAME container "C" is waiting: CrashLoopBackOff`
    pattern(Sign::CrashLoop, &[" is waiting: CrashLoopBackOff"]).read(|hit, signal| {
        Some(signal.at(Site::of_pod(None, word_after_last(hit.before, "pod/")?)))
    }),
];

/// `2024-10-10 19:32:41 +0000 UTC`
fn go_time(text: &str) -> Option<Timestamp> {
    let mut words = text.split(' ');
    format!("{}T{}{}", words.next()?, words.next()?, words.next()?).parse().ok()
}
