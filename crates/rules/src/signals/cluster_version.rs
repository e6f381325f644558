//! The cluster-version operator, and the gates that other operators raise through it.

use super::{Pattern, Sign, Signal, hit::*, pattern};
use crate::facts::Speaker;

pub(super) const PATTERNS: &[Pattern] = &[
    pattern(Sign::WorkingTowards, &["Working towards "]).read(|hit, signal| {
        let counts = hit.after.split_once(" done").and_then(|(start, _)| ratio_before(start));
        let sign = if signal.operator().is_some() { Sign::Vague } else { signal.sign };
        Some(Signal { counts, ..signal.with_sign(sign).named(word(hit.after)) })
    }),
    pattern(Sign::UnableToApply, &["Unable to apply "]).read(|hit, signal| {
        let version = word(hit.after).filter(|word| word.starts_with(char::is_numeric))?;
        Some(signal.named(Some(version)))
    }),
    pattern(
        Sign::WaitExceeded,
        &["wait has exceeded", " cannot roll out", "which is longer than expected"],
    ),
    pattern(
        Sign::WaitingOn,
        &[
            "waiting on ",
            "minutes on ",
            "for these operators: ",
            "luster operator ",
            "luster operators ",
        ],
    )
    .read_many(awaited_operators),
    pattern(
        Sign::ReleaseRefused,
        &[
            "Preconditions failed for payload",
            "PreconditionChecks",
            "PreconditionCheckFailed",
            "Precondition \"",
            "Multiple precondition checks failed",
            "may not be safe to apply this update",
            "Retrieving payload failed",
            "retrieving payload failed",
            "Unable to download and prepare the update",
            "the image may not be safe to use",
            "could not download the update",
        ],
    )
    .read(|hit, signal| {
        let version = word_after(hit.after, "version=").filter(|v| v.starts_with(char::is_numeric));
        (!hit.near(&["Forced through", "was forced"])).then(|| signal.named(version))
    }),
    pattern(
        Sign::RequestUnresolved,
        &[
            "annot refresh available updates",
            "is not one of the available updates",
            "No available updates, specify",
        ],
    )
    .read(|hit, signal| (!hit.near(&["--allow-explicit-upgrade"])).then_some(signal)),
    pattern(Sign::AdminAck, &["AdminAckRequired", "require admin consideration"]),
    pattern(Sign::Unverified, &["The update cannot be verified", "ImageVerificationFailed"]).read(
        |hit, signal| {
            let digest = hit.around.find("sha256:").and_then(|at| word(&hit.around[at..]));
            (!hit.near(&["continuing anyway", "was forced"])).then(|| signal.named(digest))
        },
    ),
    pattern(
        Sign::OverridesSet,
        &["ClusterVersionOverridesSet", "Disabling ownership via cluster version overrides"],
    ),
    pattern(Sign::OperatorIncompatible, &["IncompatibleOperatorsInstalled"]),
    pattern(
        Sign::OperatorIncompatible,
        &[
            " is incompatible with OpenShift",
            " is not compatible with OpenShift",
            " has invalid olm.maxOpenShiftVersion",
        ],
    )
    .read(|hit, signal| {
        // Early OLM says `Operator NAME in namespace NAMESPACE`.
        let name = match hit.just_before(160).rsplit_once(" in namespace ") {
            Some((name, namespace)) if is_name(namespace) => {
                format!("{namespace}/{}", last_word(name))
            }
            _ => last_word(hit.before).into(),
        };
        Some(signal.named(Some(&name)))
    }),
    pattern(Sign::OperatorIncompatible, &[" for ClusterExtension \""]).read(|hit, signal| {
        hit.before.contains("require upgrades").then(|| signal.named(word(hit.after)))
    }),
    pattern(Sign::SupportsUpTo, &["olm.maxOpenShiftVersion"]).read(|hit, signal| {
        let release = word_after(hit.just_after(40), "value")?;
        let row = hit.before.split('[').next().unwrap_or_default();
        let add_on = row.split(' ').find(|word| is_name(word) && word.contains(".v"));
        Some(signal.named(add_on).detailed(Some(release)))
    }),
    pattern(Sign::OperatorIncompatible, &["maximum supported OCP version for "])
        .read(|hit, signal| Some(signal.named(word(hit.after)))),
    pattern(
        Sign::CloudCredentialAnnotation,
        &["MissingUpgradeableAnnotation", "object needs updating before upgrade"],
    ),
    pattern(
        Sign::NotUpgradeable,
        &[
            " be upgraded between minor versions: ",
            " be upgraded between minor or major versions: ",
        ],
    )
    .read(|hit, signal| {
        let operator = word_after_last(hit.just_before(90), "luster operator ")?;
        let reason = hit.after.split("* Cluster operator").next().unwrap_or_default();
        Some(signal.named(Some(operator)).detailed(Some(clause(reason))))
    }),
    pattern(Sign::GraphUnreachable, &[GRAPH, GRAPH_IN_LOG]).read(|hit, signal| {
        let error = hit.after.rsplit_once("\": ").map_or(hit.after, |(_, error)| error);
        let elsewhere = has_any(hit.just_after(200), &["not found in the", "unknown channel"]);
        (!elsewhere).then(|| signal.detailed(Some(clause(error))))
    }),
    pattern(Sign::VersionNotInChannel, &[" not found in the \""]).read(|hit, signal| {
        hit.just_after(60).contains("channel").then(|| signal.named(word(hit.after)))
    }),
    // The web console's wording.
    pattern(Sign::VersionNotInChannel, &[" not found in channel "]).read(|hit, signal| {
        last_word(hit.before).starts_with("4.").then(|| signal.named(word(hit.after)))
    }),
    pattern(Sign::GraphUnreachable, &["RemoteFailed", "ResponseFailed", "ResponseInvalid"]),
    pattern(
        Sign::KubeletSkew,
        &[
            "KubeletMinorVersionUnsupported",
            "unsupported kubelet version skew",
            "will not be supported by newer kube-apiserver",
            "kubelets in this cluster that are too old",
        ],
    ),
    pattern(
        Sign::KubeletSkew,
        &["will not be supported in the next OpenShift", "too far behind the target API server"],
    )
    .read(|hit, signal| {
        let nodes = ["on nodes ", "on node ", " on "].iter().find_map(|marker| {
            let list = hit.just_before(400).rsplit_once(marker)?.1.trim_end();
            Some(list.trim_end_matches(" is").trim_end_matches(" are"))
        });
        Some(signal.detailed(nodes))
    }),
];

const GRAPH: &str = "Unable to retrieve available updates";
const GRAPH_IN_LOG: &str = "could not return available updates";

/// Whether a ClusterVersion's status says that its release is applied, with nothing failing.
pub fn is_applied(status: &str) -> bool {
    status.starts_with("Cluster version is")
}

/// Whether an error is that of a request to the update service.
pub(super) fn is_graph_request(hit: &Hit) -> bool {
    has_any(hit.before, &[GRAPH, GRAPH_IN_LOG])
}

/// `waiting on a, b`, or `Cluster operators a, b are degraded`.
fn awaited_operators(hit: &Hit, signal: Signal) -> Vec<Signal> {
    let own_words = signal.speaker == Speaker::ClusterVersion
        || has_any(hit.before, &["Working towards", "Unable to apply"])
        || hit.phrase.starts_with("luster") && signal.speaker == Speaker::Output;
    let mut names = Vec::new();
    let mut rest = hit.after;
    while let Some(name) = word(rest)
        .filter(|name| is_name(name) && rest.starts_with(name) && !matches!(*name, "are" | "have"))
    {
        names.push(name);
        rest = &rest[name.len()..];
        let Some(more) = rest.strip_prefix(", ") else { break };
        rest = more;
    }
    let verdict = rest.trim_start_matches(" is").trim_start_matches(" are");
    let states = [
        (" degraded", "degraded"),
        (" reporting a failure", "degraded"),
        (" not available", "unavailable"),
        (" updating", "progressing"),
        (" still updating", "progressing"),
        (" has not yet successfully rolled out", "progressing"),
    ];
    let state =
        states.iter().find(|(words, _)| verdict.starts_with(words)).map(|(_, state)| *state);
    match state.or((!hit.phrase.starts_with("luster")).then_some("progressing")) {
        Some(state) if own_words => (names.into_iter())
            .map(|name| signal.clone().named(Some(name)).detailed(Some(state)))
            .collect(),
        _ => Vec::new(),
    }
}
