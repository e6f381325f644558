//! Tools that are run on a node: time keeping, Open vSwitch and `ip`.

use std::sync::Arc;

use unstick_model::{Line, Snapshot, Voice};

use super::{Pattern, Sign, Signal, hit::*, pattern};
use crate::facts::{Message, Site, Speaker};

pub(super) const BRIDGE: &str = "br-ex";

pub(super) const PATTERNS: &[Pattern] = &[
    pattern(
        Sign::ClockUnsynchronised,
        &[
            "clock synchronized: no",
            "NTP synchronized: no",
            "Not synchronised",
            "NodeClockNotSynchronising",
        ],
    ),
    pattern(Sign::ClockDrift, &["NodeClockSkewDetected"]),
    pattern(Sign::ClockDrift, &["seconds slow of NTP time", "seconds fast of NTP time"]).read(
        |hit, signal| {
            let offset: f64 = last_word(hit.before).parse().ok()?;
            (offset > 30.0).then(|| signal.detailed(Some(&format!("{offset:.0}s"))))
        },
    ),
    pattern(Sign::BridgeMissing, &[BRIDGE]).read(bridge).in_pod_logs(),
    pattern(
        Sign::BridgeSetupFailed,
        &[
            "configure-ovs exited with error",
            "ovs-configuration.service: Failed",
            "Failed to start Configures OVS",
            "ERROR: Unable to find default gateway interface",
            "ERROR: cannot find connection for interface",
            "ERROR: Cannot bring up connection",
        ],
    )
    .in_host_logs(),
];

fn bridge(hit: &Hit, signal: Signal) -> Option<Signal> {
    // `br-ex1` is another bridge, and a healthy boot's trace removes this one to rebuild it.
    let other = hit.after.starts_with(|c: char| c.is_alphanumeric() || c == '-');
    if other || hit.near(&["configure-ovs"]) || signal.speaker == Speaker::Reporter {
        return None;
    }
    let named =
        ["no bridge named", "no port named", "nicToBridge failed for", "Cannot find device"];
    let absent = ["does not exist", "Link not found", "no such network interface", "not found"];
    (has_any(hit.just_before(30), &named) || has_any(hit.just_after(45), &absent)).then_some(signal)
}

/// A full list of a node's bridges or interfaces shows whether [`BRIDGE`] is among them.
pub(super) fn read_listings(snapshot: &Snapshot, first_message: usize) -> Vec<Signal> {
    let outputs = snapshot.lines.chunk_by(|a, b| Arc::ptr_eq(&a.context, &b.context));
    let signals = outputs.enumerate().filter_map(|(index, lines)| {
        let context = &lines[0].context;
        let command = context.command.as_deref().filter(|_| context.voice == Voice::Output)?;
        let lists = |name: &str| {
            let is_separator = |c: char| c.is_whitespace() || c == ':' || c == '"';
            lines.iter().find(|line| line.text.split(is_separator).any(|word| word == name))
        };
        let (sign, line): (_, &Line) = match lists(BRIDGE) {
            _ if !lists_interfaces(command) => return None,
            Some(line) => (Sign::BridgePresent, line),
            None if lines.iter().any(|line| line.text.contains("...")) => return None,
            // Only OVN-Kubernetes, which makes these, needs the bridge.
            None => (Sign::BridgeMissing, lists("br-int").or_else(|| lists("ovn-k8s-mp0"))?),
        };
        let message = Message::output(Vec::new(), Site::of(&context.about));
        Some(Signal::of(sign, &message, first_message + index, line.text.cite()))
    });
    signals.collect()
}

fn lists_interfaces(command: &str) -> bool {
    let words: Vec<_> = (command.split([' ', '\'', '"']))
        .filter(|word| !word.is_empty() && !word.starts_with('-'))
        .collect();
    let words = words.strip_suffix(&["show"]).filter(|rest| rest.contains(&"ip")).unwrap_or(&words);
    matches!(
        words,
        [.., "ovs-vsctl", "list-br" | "show"] | [.., "ip", "a" | "addr" | "address" | "l" | "link"]
    )
}
