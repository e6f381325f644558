//! Recognises a table's header, and the layout that it announces.

use super::layouts::{CERTIFICATES, LAYOUTS, Layout};

const MOST_COLUMNS: usize = 24;
const LONGEST: usize = 1000;
/// Column names of two words, and other spellings of a column's name.
const SPELLINGS: &[(&str, &str)] = &[
    ("ACCESS MODES", "ACCESS MODES"),
    ("ALLOWED DISRUPTIONS", "ALLOWED DISRUPTIONS"),
    ("ALLOWED-DISRUPTIONS", "ALLOWED DISRUPTIONS"),
    ("CERTIFICATE AUTHORITY", "CERTIFICATE"),
    ("DISPLAY NAME", "DISPLAY"),
    ("EXTERNALLY MANAGED", "EXTERNALLY MANAGED"),
    ("FIRST SEEN", "FIRST SEEN"),
    ("FIRSTSEEN", "FIRST SEEN"),
    ("LAST SEEN", "LAST SEEN"),
    ("LASTSEEN", "LAST SEEN"),
    ("MAX UNAVAILABLE", "MAX UNAVAILABLE"),
    ("MAX-UNAVAILABLE", "MAX UNAVAILABLE"),
    ("MIN AVAILABLE", "MIN AVAILABLE"),
    ("MIN-AVAILABLE", "MIN AVAILABLE"),
    ("NODE SELECTOR", "NODE SELECTOR"),
    ("NOMINATED NODE", "NOMINATED NODE"),
    ("READINESS GATES", "READINESS GATES"),
    ("RESIDUAL TIME", "RESIDUAL TIME"),
    ("WORKER POOL", "WORKER POOL"),
];
/// Every header of `get` or of a tool that is read has one of these.
const ANCHORS: [&str; 6] = ["NAME", "NAMESPACE", "LAST SEEN", "EXPIRES", "ASSESSMENT", "IMPACT"];
/// Columns that say nothing about which table this is.
const COMMON: [&str; 3] = ["NAME", "NAMESPACE", "AGE"];

pub fn is_capitals(text: &str) -> bool {
    let fits = |byte: u8| {
        byte.is_ascii_uppercase() || byte.is_ascii_digit() || b" -_./()%".contains(&byte)
    };
    text.starts_with(|c: char| c.is_ascii_uppercase()) && text.bytes().all(fits)
}

/// The names of the columns, if `text` is a header.
pub fn columns(text: &str) -> Option<Vec<String>> {
    let mut start = text.split_ascii_whitespace();
    let of_describe = match (start.next()?, start.next()?) {
        ("Type", "Reason" | "Status") => !text.contains([':', '.']),
        (first, _) => first == "FirstSeen",
    };
    if text.len() > LONGEST || !(of_describe || is_capitals(text)) {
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
    let anchored = of_describe || names.iter().any(|name| ANCHORS.contains(&name.as_str()));
    (anchored && names.len() <= MOST_COLUMNS).then_some(names)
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
