//! ClusterOperators' conditions, as support tools, must-gather and the installer word them.

use unstick_model::{Condition, Moment, Origin, Snapshot, Text, parse_age};

use super::fields::{self, labelled};
use crate::{
    objects::flag,
    paste::{
        facts,
        reader::Reader,
        text::{Row, look::is_name},
    },
    stamp::iso_date,
};

/// How a summary says that a condition is bad, and what then precedes its message.
const STATES: [(&str, &str, bool); 5] = [
    ("is not available", "Available", false),
    ("is unavailable", "Available", false),
    ("is degraded", "Degraded", true),
    ("is progressing", "Progressing", true),
    ("is not upgradeable", "Upgradeable", false),
];

pub fn add_operator_condition(snapshot: &mut Snapshot, name: &str, condition: Condition) {
    if let Some(Moment::At(time)) = condition.since {
        snapshot.saw_time(time);
    }
    let mut meta = facts::meta("ClusterOperator", None, name, &condition.origin);
    meta.conditions.add(condition);
    facts::add_meta(snapshot, "ClusterOperator", meta);
}

pub fn starts_here(text: &str) -> bool {
    issues_of(text).is_some() || summary(text).is_some()
}

pub fn read(reader: &mut Reader, rows: &[Row]) -> Option<usize> {
    let text = rows[0].body();
    if let Some(name) = issues_of(text) {
        return read_issues(reader, name, rows);
    }
    if let Some((name, ..)) = summary(text) {
        return read_summary(reader, name, rows);
    }
    read_insight(reader, rows).or_else(|| read_installer_line(reader, rows))
}

fn issues_of(text: &str) -> Option<&str> {
    Some(labelled(text, "Operator")?.trim_matches(['\'', '"'])).filter(|name| is_name(name))
}

/// `Operator:` and then, for each bad condition, `Issue`, `Reason`, `Message` and `LastTransition`.
fn read_issues(reader: &mut Reader, name: &str, rows: &[Row]) -> Option<usize> {
    let labels = ["Issue", "Reason", "Message", "LastTransition"];
    let (fields, used) = fields::read(reader, &rows[1..], &labels);
    let mut conditions: Vec<Condition> = Vec::new();
    for (label, text) in fields {
        match (label, conditions.last_mut()) {
            ("Issue", _) => conditions.push(issue(&text)),
            ("Reason", Some(condition)) => condition.reason = Some(text),
            ("Message", Some(condition)) => condition.message = Some(text),
            (_, Some(condition)) => condition.since = iso_date(&text).map(Moment::At),
            (_, None) => return None,
        }
    }
    let any = !conditions.is_empty();
    conditions.into_iter().for_each(|c| add_operator_condition(&mut reader.snapshot, name, c));
    any.then_some(used + 1)
}

/// An issue names the condition that is in its bad state.
fn issue(text: &Text) -> Condition {
    let word = text.to_ascii_lowercase();
    let (kind, status) = match () {
        _ if word.contains("available") => ("Available", false),
        _ if word.contains("upgrad") => ("Upgradeable", false),
        _ => (text.as_str(), true),
    };
    facts::condition(kind, Some(status), &text.origin)
}

/// The name, the condition, its status and the rest of `NAME is degraded …`.
fn state(text: &str) -> Option<(&str, &'static str, bool, &str)> {
    let (name, said) = text.split_once(' ')?;
    STATES
        .iter()
        .find_map(|(words, kind, status)| Some((name, *kind, *status, said.strip_prefix(words)?)))
}

fn summary(text: &str) -> Option<(&str, &'static str, bool, &str)> {
    state(text.strip_prefix("clusteroperator/")?)
}

/// `clusteroperator/NAME is not available (MESSAGE) because MESSAGE OF DEGRADED`.
fn read_summary(reader: &mut Reader, name: &str, rows: &[Row]) -> Option<usize> {
    let (_, kind, status, rest) = summary(rows[0].body())?;
    let is_next = |row: &Row| row.body().starts_with("clusteroperator/");
    let (text, used) = fields::message(reader, rest, rows, &is_next);
    let mut add = |kind, status, words: &str| {
        let message = Some(Text::new(words.trim().into(), text.origin.clone()));
        let message = message.filter(|message| !message.is_empty());
        let condition = Condition { message, ..facts::condition(kind, Some(status), &text.origin) };
        add_operator_condition(&mut reader.snapshot, name, condition);
    };
    match text.strip_prefix('(').and_then(|both| both.split_once(") because")) {
        Some((own, degraded)) => {
            add(kind, status, own);
            if !matches!(degraded.trim(), "" | "All is well") {
                add("Degraded", true, degraded);
            }
        }
        None => add(kind, status, text.trim_start_matches("because").trim_start_matches(':')),
    }
    Some(used)
}

/// `Cluster Operator NAME is degraded (REASON)`, of `oc adm upgrade status`.
pub fn operator_insight<'a>(text: &'a str, origin: &Origin) -> Option<(&'a str, Condition)> {
    let (name, kind, status, rest) = state(text.strip_prefix("Cluster Operator ")?)?;
    let reason = Some(rest.trim_matches([' ', '(', ')'])).filter(|reason| !reason.is_empty());
    let reason = reason.map(|reason| Text::new(reason.into(), origin.clone()));
    Some((name, Condition { reason, ..facts::condition(kind, Some(status), origin) }))
}

/// The same with `--details`.
fn read_insight(reader: &mut Reader, rows: &[Row]) -> Option<usize> {
    let headline = labelled(rows[0].body(), "Message")?;
    let (name, mut condition) = operator_insight(headline, &reader.origin(&rows[..1]))?;
    let resource = "clusteroperators.config.openshift.io";
    let labels = ["Since", "Level", "Impact", "Reference", "Resources", resource, "Description"];
    let (fields, used) = fields::read(reader, &rows[1..], &labels);
    for (label, text) in fields {
        match label {
            "Since" => condition.since = parse_age(&text).map(Moment::Ago),
            "Description" => condition.message = Some(text),
            _ => {}
        }
    }
    add_operator_condition(&mut reader.snapshot, name, condition);
    Some(used + 1)
}

/// `level=error msg=Cluster operator NAME Degraded is True with REASON: MESSAGE`.
fn read_installer_line(reader: &mut Reader, rows: &[Row]) -> Option<usize> {
    let (prefix, said) = rows[0].body().split_once("Cluster operator ")?;
    let is_log = prefix.contains("level=") || matches!(prefix.trim(), "" | "ERROR" | "INFO");
    let words: Vec<_> = said.splitn(7, ' ').collect();
    let [name, kind, "is", status, "with", reason, ref message @ ..] = words[..] else {
        return None;
    };
    let said = |words: &str| Some(reader.text(words, &rows[..1])).filter(|text| !text.is_empty());
    let condition = Condition {
        reason: said(reason.strip_suffix(':').filter(|_| is_log)?),
        message: message.first().and_then(|message| said(message)),
        ..facts::condition(kind, flag(status), &reader.origin(&rows[..1]))
    };
    add_operator_condition(&mut reader.snapshot, name, condition);
    Some(1)
}
