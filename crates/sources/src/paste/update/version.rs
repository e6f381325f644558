//! The ClusterVersion, as `oc adm upgrade`, its `status` and a must-gather's summary show it.

use unstick_model::{ClusterVersion, Condition, Moment, SignedDuration, Text, parse_age};

use super::fields::{self, labelled};
use crate::{
    objects::flag,
    paste::{command::Verb, facts, net, reader::Reader, table::is_version, text::Row},
};

const IN_PROGRESS: &str = "info: An upgrade is in progress.";
const CONDITIONS: [&str; 6] = [
    "Failing",
    "Upgradeable",
    "ReleaseAccepted",
    "RetrievedUpdates",
    "Invalid",
    "ImplicitlyEnabledCapabilities",
];
/// What stands before the version in the message of `Progressing`.
const BEFORE_VERSION: [&str; 5] = [
    "Working towards ",
    "Unable to apply ",
    "Cluster version is ",
    "Error while reconciling ",
    "Done applying ",
];

/// The version that the cluster-version operator says it is applying.
pub fn version_in(status: &str) -> Option<&str> {
    let after = BEFORE_VERSION.iter().find_map(|words| status.strip_prefix(words))?;
    Some(after.split([' ', ':']).next()?).filter(|version| is_version(version))
}

/// The condition that a heading such as `Upgradeable=False` stands for.
fn heading(text: &str) -> Option<(&str, Option<bool>)> {
    let lacks_updates = ["Cannot display available updates", "Cannot refresh available updates"];
    if let Some(warning) = labelled(text, "warning").or(labelled(text, "error")) {
        let says = |words: &&str| {
            warning.get(..words.len()).is_some_and(|s| s.eq_ignore_ascii_case(words))
        };
        return lacks_updates.iter().any(says).then_some(("RetrievedUpdates", Some(false)));
    }
    let (kind, status) = text.trim_end_matches(':').split_once('=')?;
    let is_status = matches!(status, "True" | "False" | "Unknown");
    (is_status && CONDITIONS.contains(&kind)).then(|| (kind, flag(status)))
}

fn settled_version(text: &str) -> Option<&str> {
    text.strip_prefix("Cluster version is ")
        .filter(|v| is_version(v) && !v.contains(' ') && !v.ends_with('.'))
}

pub fn starts_here(text: &str) -> bool {
    text.starts_with(IN_PROGRESS)
        || heading(text).is_some()
        || settled_version(text).is_some()
        || labelled(text, "Channel").is_some_and(|channel| channel.contains("(available"))
        || ["ClusterVersion", "ClusterID", "Target Version"]
            .iter()
            .any(|l| labelled(text, l).is_some())
}

pub fn read(reader: &mut Reader, rows: &[Row]) -> Option<usize> {
    let text = rows[0].body();
    if !starts_here(text) && reader.command.verb != Verb::Upgrade {
        return None;
    }
    let origin = reader.origin(&rows[..1]);
    let said = |words: &str| Some(Text::new(words.into(), origin.clone()));
    let progressing = |status| facts::condition("Progressing", Some(status), &origin);
    let meta = facts::meta("ClusterVersion", None, "version", &origin);
    let mut cluster = ClusterVersion { meta, ..ClusterVersion::default() };
    let mut used = 1;
    let mut condition = None;
    if let Some((kind, status)) = heading(text) {
        let (fields, taken) = fields::read(reader, &rows[1..], &["Reason", "Message"]);
        let field =
            |label| fields.iter().find(|field| field.0 == label).map(|field| field.1.clone());
        let (reason, message) = (field("Reason"), field("Message"));
        condition = Some(Condition { reason, message, ..facts::condition(kind, status, &origin) });
        used += taken;
        // An error, unlike a warning, says that an update was asked for.
        if labelled(text, "error").is_some() {
            net::keep(reader, &rows[..1]);
        }
    } else if let Some(status) = text.strip_prefix(IN_PROGRESS) {
        let (message, taken) = fields::message(reader, status, rows, &|_| false);
        cluster.desired = version_in(&message).and_then(said);
        condition = Some(Condition { message: Some(message), ..progressing(true) });
        used = taken;
    } else if let Some(version) = settled_version(text) {
        (cluster.version, cluster.desired) = (said(version), said(version));
        condition = Some(Condition { message: said(text), ..progressing(false) });
    } else if let Some(summary) = labelled(text, "ClusterVersion") {
        let is_next = |row: &Row| row.body().starts_with("ClusterOperators:");
        let (summary, taken) = fields::message(reader, summary, rows, &is_next);
        condition = Some(read_summary(&summary, &mut cluster)?);
        used = taken;
    } else if let Some(target) = labelled(text, "Target Version") {
        // `4.14.1 (from 4.14.0)`
        let mut versions = target.split([' ', ')']).filter(|word| is_version(word));
        (cluster.desired, cluster.version) =
            (said(versions.next()?), versions.next().and_then(said));
        condition = Some(progressing(true));
    } else if let Some(lasted) = labelled(text, "Duration").filter(|_| reader.ran("status")) {
        let since = Some(Moment::Ago(parse_age(lasted.split(' ').next()?)?));
        let earlier =
            reader.snapshot.cluster_version.as_ref()?.condition_is("Progressing", true)?;
        condition = Some(Condition { since, ..earlier.clone() });
    } else if let Some(id) = labelled(text, "ClusterID") {
        cluster.cluster_id = Some(id.to_owned()).filter(|id| id.len() == 36);
    } else if labelled(text, "Channel").is_none() {
        let requested =
            text.strip_prefix("Requested update to ").or(text.strip_prefix("Updating to "))?;
        cluster.requested = said(requested.rsplit(' ').next().filter(|to| to.contains('.'))?);
    }
    cluster.meta.conditions.0.extend(condition);
    reader.snapshot.add_cluster_version(cluster);
    Some(used)
}

/// `Stable at "A"`, or `Updating to "B" from "A" for 3 hours: MESSAGE`.
fn read_summary(summary: &Text, cluster: &mut ClusterVersion) -> Option<Condition> {
    let said = |words: &str| Text::new(words.into(), summary.origin.clone());
    let (state, message) = summary.split_once(": ").unwrap_or((summary, ""));
    let mut versions = state.split('"').skip(1).step_by(2).map(said);
    let stable = state.starts_with("Stable at");
    cluster.desired = Some(versions.next()?);
    cluster.version = if stable { cluster.desired.clone() } else { versions.next() };
    Some(Condition {
        message: Some(said(message)).filter(|message| !message.is_empty()),
        since: state
            .rsplit_once(" for ")
            .and_then(|(_, lasted)| spoken_age(lasted))
            .map(Moment::Ago),
        ..facts::condition("Progressing", Some(!stable), &summary.origin)
    })
}

/// `3 hours`, `About an hour`.
fn spoken_age(text: &str) -> Option<SignedDuration> {
    const UNITS: [(&str, i64); 6] = [
        ("second", 1),
        ("minute", 60),
        ("hour", 3600),
        ("day", 86_400),
        ("week", 7 * 86_400),
        ("month", 30 * 86_400),
    ];
    let (count, unit) = text.rsplit_once(' ')?;
    let (_, seconds) = UNITS.iter().find(|(name, _)| unit.starts_with(name))?;
    Some(SignedDuration::from_secs(i64::from(count.parse::<u16>().unwrap_or(1)) * seconds))
}
