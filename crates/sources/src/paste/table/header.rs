//! Recognises a table's header, and the layout that it announces.

use super::layouts::{CERTIFICATES, HOME_MADE, LAYOUTS, Layout};
use crate::paste::text::look;

const MOST_COLUMNS: usize = 24;
const LONGEST: usize = 1000;
/// Column names of two words, and other spellings of a column's name.
const SPELLINGS: &[(&str, &str)] = &[
    ("ACCESS MODES", "ACCESS MODES"),
    ("ALLOWED DISRUPTIONS", "ALLOWED DISRUPTIONS"),
    ("ALLOWED-DISRUPTIONS", "ALLOWED DISRUPTIONS"),
    ("CERTIFICATE AUTHORITY", "CERTIFICATE"),
    ("CONFIGURATION", "CONFIG"),
    ("CONTROLLED BY", "OWNER"),
    ("DISPLAY NAME", "DISPLAY"),
    ("EXTERNALLY MANAGED", "EXTERNALLY MANAGED"),
    ("FIRST SEEN", "FIRST SEEN"),
    ("FIRSTSEEN", "FIRST SEEN"),
    ("HOSTPORTS", "HOSTPORT"),
    ("LAST SEEN", "LAST SEEN"),
    ("LASTSEEN", "LAST SEEN"),
    ("MAX UNAVAILABLE", "MAX UNAVAILABLE"),
    ("MAX-UNAVAILABLE", "MAX UNAVAILABLE"),
    ("MIN AVAILABLE", "MIN AVAILABLE"),
    ("MIN-AVAILABLE", "MIN AVAILABLE"),
    ("NODE SELECTOR", "NODE SELECTOR"),
    ("NOMINATED NODE", "NOMINATED NODE"),
    ("NS", "NAMESPACE"),
    ("READINESS GATES", "READINESS GATES"),
    ("RESIDUAL TIME", "RESIDUAL TIME"),
    ("ROLE", "ROLES"),
    ("UPDATE STATUS", "STATUS"),
    ("WORKER POOL", "WORKER POOL"),
];
/// Every header of `get` or of a tool that is read has one of these.
const ANCHORS: [&str; 6] = ["NAME", "NAMESPACE", "LAST SEEN", "EXPIRES", "ASSESSMENT", "IMPACT"];
/// Columns that say nothing about which table this is.
const COMMON: [&str; 3] = ["NAME", "NAMESPACE", "AGE"];

/// How a header that a person or a web console wrote begins.
const SUBJECTS: [&str; 5] = ["NAME", "NAMESPACE", "NS", "POD", "NODE"];

pub fn is_capitals(text: &str) -> bool {
    let fits = |byte: u8| {
        byte.is_ascii_uppercase() || byte.is_ascii_digit() || b" -_./()%".contains(&byte)
    };
    text.starts_with(|c: char| c.is_ascii_uppercase()) && text.bytes().all(fits)
}

/// The names of the columns, if `text` is a header.
pub fn columns(text: &str) -> Option<Vec<String>> {
    let mut start = text.split_ascii_whitespace();
    let (first, second) = (start.next()?, start.next()?);
    let has_subject = SUBJECTS.iter().any(|subject| subject.eq_ignore_ascii_case(first));
    let of_describe = match (first, second) {
        ("Type", "Reason" | "Status") => !text.contains([':', '.']),
        (first, _) => first == "FirstSeen",
    };
    if text.len() > LONGEST || !(of_describe || has_subject || is_capitals(text)) {
        return None;
    }
    let capitals = text.to_ascii_uppercase();
    let mut words = capitals.split_ascii_whitespace().peekable();
    let mut names = Vec::new();
    while let Some(word) = words.next() {
        let spelled = |(written, _): &&(&str, &str)| match written.split_once(' ') {
            Some((first, second)) => first == word && words.next_if_eq(&second).is_some(),
            None => *written == word,
        };
        names.push(SPELLINGS.iter().find(spelled).map_or(word, |(_, name)| name).to_owned());
    }
    let has = |any: &[&str]| names.iter().any(|name| any.contains(&name.as_str()));
    let is_home_made = || {
        let columns = || LAYOUTS.iter().flat_map(|layout| layout.columns);
        let known = names[1..].iter().filter(|name| columns().any(|column| column.name == *name));
        let is_plain = is_capitals(&capitals) && !text.contains('.') && !look::is_sentence(text);
        has_subject && is_plain && has(&["STATUS", "PHASE"]) && known.count() >= 2
    };
    let anchored = of_describe || is_capitals(text) && has(&ANCHORS) || is_home_made();
    (anchored && names.len() <= MOST_COLUMNS).then_some(names)
}

/// The layouts that columns of someone's own choice may be of, each with the usual names for them.
pub fn home_made(names: &[String]) -> impl Iterator<Item = (&'static Layout, Vec<String>)> {
    let has = |name: &str| names.iter().any(|known| known == name);
    let subject = ["NAME", "POD", "NODE"].into_iter().find(|name| has(name));
    let usual = move |name: &String| match name.as_str() {
        name if Some(name) == subject => "NAME".to_owned(),
        "PHASE" if !has("STATUS") => "STATUS".to_owned(),
        name => name.to_owned(),
    };
    let is_told = move |layout: &&Layout| match layout.kind {
        "Pod" => {
            subject == Some("POD")
                || has("NAME") && ["READY", "RESTARTS", "HOSTPORT"].into_iter().any(has)
        }
        "Node" => subject == Some("NODE") || has("NAME") && (has("ROLES") || has("INTERNAL-IP")),
        "MachineConfigPool" => names == ["NAME", "CONFIG", "DEGRADED", "STATUS"],
        _ => names == ["NAME", "STATUS", "VERSION", "MESSAGE"],
    };
    let has_state = has("STATUS") || has("PHASE");
    let told = HOME_MADE.iter().filter(is_told).filter(move |_| has_state);
    told.map(move |layout| (layout, names.iter().map(usual).collect()))
}

/// The layout with the most of these columns. One that the command did not ask for must have all
/// its telling columns, and more of them than the many tables with just a name and a status.
pub fn layout(names: &[String], asked: &dyn Fn(&str) -> bool) -> Option<&'static Layout> {
    let has = |name: &str| names.iter().any(|known| known == name);
    let fit = |layout: &'static Layout| {
        let own = || layout.columns.iter().filter(|column| !COMMON.contains(&column.name));
        let shared = own().filter(|column| has(column.name)).count();
        let telling = &layout.columns[..layout.telling];
        let complete = telling.iter().all(|column| column.optional || has(column.name));
        let strangers =
            names.len() - layout.columns.iter().filter(|c| has(c.name)).count().min(names.len());
        let distinct =
            complete && shared >= 2 && (strangers <= shared || layout.kind == CERTIFICATES);
        let wanted = asked(layout.kind) && (shared >= 1 || complete);
        (wanted || distinct).then_some(((complete && shared >= 2, wanted, shared), layout))
    };
    // `max_by_key` takes the last of equals.
    LAYOUTS.iter().rev().filter_map(fit).max_by_key(|(rank, _)| *rank).map(|(_, layout)| layout)
}
