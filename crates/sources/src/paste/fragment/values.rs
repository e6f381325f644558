//! Bare values, which only the command's query gives a meaning: a JSONPath, `jq -r`, custom columns.

use super::{
    Piece,
    outline::Entry,
    path_to,
    query::{Path, Query},
    read_pieces, subject,
};
use crate::paste::{
    command::{Verb, kinds::is_name},
    reader::Reader,
    table::is_placeholder,
    text::{Row, look, message_of},
};

/// Fields whose value may be several words.
const WORDY: [&str; 3] = ["message", "reason", "lastFailedRevisionErrors"];

pub fn read(reader: &mut Reader, rows: &[Row]) -> Option<usize> {
    let body = rows[0].body();
    let is_error =
        ["error:", "Error from server", "jq:", "No resources"].iter().any(|e| body.starts_with(e));
    if reader.command.verb != Verb::Get || is_error || !(reader.attached || reader.fenced) {
        return None;
    }
    let query = Query::of(&reader.command)?;
    let about = subject(reader);
    about.kind.as_ref().filter(|kind| *kind != "Event")?;
    let labels = query.fields.iter().map(|field| field.0.as_deref());
    if labels.eq(body.split_ascii_whitespace().map(Some)) {
        return Some(1);
    }
    let (mut values, used) = match query.base.split_last() {
        Some((key, base)) if query.fields.is_empty() => {
            about.name.as_ref()?;
            let (value, used) = lone_value(key, rows)?;
            (vec![(base.iter().chain([key]).cloned().collect(), value)], used)
        }
        _ => (columns(&query, body)?, 1),
    };
    // A condition ends at its type.
    values.sort_by_key(|(path, _): &(Path, _)| path.last().is_some_and(|key| key == "type"));
    let origin = reader.origin(&rows[..used]);
    let mut pieces: Vec<Piece> = Vec::new();
    for (path, value) in values {
        let (key, parents) = path.split_last()?;
        pieces.extend(path_to(parents, &origin));
        let entry = |key: &str, value| Entry {
            indent: parents.len() * 2,
            key: key.into(),
            value: Some(value),
            ..Entry::default()
        };
        pieces.push((entry(key, value), origin.clone()));
        if let Some(kind) = query.condition.clone().filter(|_| key == "status") {
            pieces.push((entry("type", kind), origin.clone()));
        }
    }
    read_pieces(reader, pieces, &about, false);
    Some(used)
}

fn is_wordy(key: &str) -> bool {
    WORDY.contains(&key.rsplit('/').next().unwrap_or(key))
}

fn lone_value(key: &str, rows: &[Row]) -> Option<(String, usize)> {
    let body = rows[0].body();
    if !is_wordy(key) {
        let is_one_word = !body.contains(' ') && !body.ends_with(':');
        // zsh marks a missing line break with a per cent sign.
        let word = body.strip_suffix('%').filter(|word| !word.ends_with(char::is_numeric));
        return is_one_word.then(|| (word.unwrap_or(body).trim_matches('"').into(), 1));
    }
    let goes_on = |pair: &&[Row]| look::continues_message(pair[0].body(), pair[1].body());
    let used = 1 + rows.windows(2).take_while(goes_on).count();
    let words = message_of(body, &rows[1..used]);
    Some((serde_json::from_str(&words).unwrap_or(words), used))
}

/// One value for each field; the last may be a message.
fn columns(query: &Query, row: &str) -> Option<Vec<(Path, String)>> {
    let mut rest = row.trim_matches('"');
    let mut values = Vec::new();
    for (at, (_, field)) in query.fields.iter().enumerate() {
        let key = field.last()?;
        let takes_rest = at + 1 == query.fields.len() && is_wordy(key);
        let end = rest.find([' ', '=']).filter(|_| !takes_rest).unwrap_or(rest.len());
        let value = rest[..end].trim_end_matches([':', ',']);
        rest = rest[end..].trim_start_matches([' ', '=']);
        let fits = match key.as_str() {
            "name" | "namespace" => is_name(value),
            "status" => matches!(value, "True" | "False" | "Unknown") || is_placeholder(value),
            _ => takes_rest || !value.is_empty(),
        };
        if !fits {
            return None;
        }
        if !is_placeholder(value) && !matches!(value, "" | "null") {
            values.push((query.base.iter().chain(field).cloned().collect(), value.into()));
        }
    }
    (rest.is_empty() && !values.is_empty()).then_some(values)
}
