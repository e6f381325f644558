//! JSON among other text: whole objects, and what `jq` or a JSONPath cut out of one.

use super::{
    deliver::deliver,
    outline::Entry,
    query::Query,
    {Piece, path_to, read_lenient, read_pieces, subject, told_by},
};
use crate::{
    Error,
    paste::{
        net,
        reader::Reader,
        text::{Row, look},
    },
    stamp::stamp,
    tree::{Node, Source, Value, json},
};

pub fn read(reader: &mut Reader, rows: &[Row]) -> Option<usize> {
    let first = rows[0].body();
    let inside = first.strip_prefix(['{', '['])?.trim_start();
    let looks_like_json = inside.is_empty() || inside.starts_with(['"', '{', '}', '[', ']']);
    if !looks_like_json || stamp(first).is_some() {
        return None;
    }
    let Extent { text, lines, used, elided } = Extent::of(rows);
    let origins: Vec<_> = lines.iter().map(|line| reader.origin(&rows[line.clone()])).collect();
    let origin_of = |line: u32| origins.get(line as usize - 1).cloned().unwrap_or_default();
    let parsed = json::parse(&text);
    if let Some(error) = &parsed.error {
        let row = &rows[lines.get(error.line as usize - 1).map_or(0, |line| line.start)];
        if let Some(limit) = error.limit {
            reader.refusal = Some(Error::TooLarge { place: reader.place(row), limit });
            return Some(used);
        }
        if !elided && !reader.command.filtered {
            reader.skip(row, &error.reason);
        }
        if used > 2 {
            let taken = read_lenient(reader, &rows[..used]);
            net::keep(reader, &rows[taken..used]);
        } else if parsed.documents.iter().all(|document| document.get("metadata").is_none()) {
            net::keep(reader, &rows[..used]);
        } else {
            read_documents(reader, &parsed.documents, Source::Rewritten(&origin_of), rows, true);
        }
        return Some(used);
    }
    read_documents(reader, &parsed.documents, Source::Rewritten(&origin_of), &rows[..used], elided);
    Some(used)
}

fn read_documents(
    reader: &mut Reader,
    documents: &[Node],
    source: Source,
    rows: &[Row],
    cut: bool,
) {
    let first = documents.first().map(|document| document.items().first().unwrap_or(document));
    let told = first.and_then(|condition| told_by(condition.get("type")?.as_str()?));
    reader.assume_subject(told);
    let about = subject(reader);
    let query = Query::of(&reader.command).unwrap_or_default();
    for document in documents {
        let first = document.items().first().unwrap_or(document);
        let is_object = (first.get("metadata").is_some() && query.base.is_empty())
            || first.get("peerURLs").is_some();
        let is_fragment = !is_object
            && first.get("items").is_none()
            && about.kind.as_deref().is_some_and(|kind| kind != "Event");
        if !is_fragment {
            let partial = cut || !super::is_surely_whole(reader, document);
            if !deliver(reader, document, source, &about, partial)
                && about.kind.is_none()
                && is_api_shaped(first)
            {
                reader.skip(&rows[0], super::UNNAMED);
            }
            continue;
        }
        // One program may print several parts of an object; a condition shows by its shape.
        if ["type", "status"]
            .iter()
            .all(|key| document.get(key).is_some_and(|v| v.as_str().is_some()))
            && about.name.is_some()
        {
            let conditions =
                Query { base: vec!["status".into(), "conditions".into()], ..Query::default() };
            read_pieces(reader, pieces_of(document, &conditions, source), &about, false);
            continue;
        }
        // A list that the query built has an object in each item.
        let separate =
            query.base.is_empty() && !query.fields.is_empty() && !document.items().is_empty();
        for part in if separate { document.items() } else { std::slice::from_ref(document) } {
            read_pieces(reader, pieces_of(part, &query, source), &about, false);
        }
    }
}

fn is_api_shaped(node: &Node) -> bool {
    ["spec", "status", "conditions"].iter().any(|key| node.get(key).is_some())
}

/// The entries of what `query` printed, each field under the path that it was taken from.
fn pieces_of(node: &Node, query: &Query, source: Source) -> Vec<Piece> {
    let path_of = |label: &str| {
        let field = query.fields.iter().find(|field| field.0.as_deref() == Some(label));
        field.map(|(_, path)| query.path_of(path))
    };
    let (renamed, rest): (Vec<_>, Vec<_>) =
        node.entries().iter().cloned().partition(|(label, _)| path_of(label).is_some());
    let mut pieces = match renamed.is_empty() {
        true => return pieces_at(&query.base, node, source),
        false => pieces_at(&query.base, &Node::new(Value::Map(rest), node.line, node.raw), source),
    };
    for (label, child) in &renamed {
        pieces.extend(pieces_at(&path_of(label).unwrap_or_default(), child, source));
    }
    pieces
}

/// The entries that put `node` at `path`.
pub fn pieces_at(path: &[String], node: &Node, source: Source) -> Vec<Piece> {
    let mut pieces = path_to(path, &source.origin(node));
    if let (Some((last, _)), Value::Scalar(_) | Value::Null) = (pieces.last_mut(), &node.value) {
        last.value = Some(node.as_str().unwrap_or_default().into());
    }
    if let (Some((last, _)), Value::Map(entries)) = (pieces.last_mut(), &node.value) {
        last.value = entries.is_empty().then(|| "{}".into());
    }
    // A lone map from a list is one of its items.
    let is_item = path.last().is_some_and(|key| key == "conditions" || key.ends_with("Statuses"));
    flatten(node, path.len(), is_item, source, &mut pieces);
    pieces
}

fn flatten(node: &Node, depth: usize, is_item: bool, source: Source, pieces: &mut Vec<Piece>) {
    let piece = |key: &str, node: &Node, dash| {
        let value = match &node.value {
            Value::Scalar(text) => Some(text.to_string()),
            Value::Null => Some(String::new()),
            Value::Map(entries) => entries.is_empty().then(|| "{}".into()),
            Value::List(items) => items.is_empty().then(|| "[]".into()),
        };
        let entry = Entry { indent: depth * 2, dash, key: key.into(), value, ..Entry::default() };
        (entry, source.origin(node))
    };
    for item in node.items() {
        match item.as_str() {
            Some(_) => pieces.push(piece("", item, true)),
            None => flatten(item, depth, true, source, pieces),
        }
    }
    for (at, (key, child)) in node.entries().iter().enumerate() {
        pieces.push(piece(key, child, is_item && at == 0));
        flatten(child, depth + 1, false, source, pieces);
    }
}

/// The rows of one JSON value, as text that the parser can take.
#[derive(Default)]
struct Extent {
    text: String,
    /// The rows of each line of `text`.
    lines: Vec<std::ops::Range<usize>>,
    used: usize,
    elided: bool,
}

impl Extent {
    fn of(rows: &[Row]) -> Self {
        let mut extent = Self::default();
        let (mut depth, mut in_string) = (0_isize, false);
        for (at, row) in rows.iter().enumerate() {
            let body = row.body();
            let starts_entry = body.starts_with('"') && look::starts_with_key(body);
            match extent.lines.last_mut() {
                Some(line) if in_string && !starts_entry => {
                    if body.is_empty() || look::starts_block(body) {
                        break;
                    }
                    line.end = at + 1;
                    extent.text.push(' ');
                }
                _ if body.is_empty() => continue,
                _ if look::is_elision(body) => {
                    extent.elided = true;
                    continue;
                }
                _ if !body.starts_with(|c: char| "{}[]\"-".contains(c) || c.is_ascii_digit()) => {
                    break;
                }
                _ if at > 0 && stamp(body).is_some() => break,
                last => {
                    extent.text.extend(last.map(|_| '\n'));
                    extent.lines.push(at..at + 1);
                    in_string = false;
                }
            }
            extent.text.push_str(body);
            extent.used = at + 1;
            let mut bytes = body.bytes();
            while let Some(byte) = bytes.next() {
                match byte {
                    b'\\' => _ = bytes.next(),
                    b'"' => in_string = !in_string,
                    b'{' | b'[' if !in_string => depth += 1,
                    b'}' | b']' if !in_string => depth -= 1,
                    _ => {}
                }
            }
            if depth <= 0 {
                break;
            }
        }
        extent.text.truncate(extent.text.trim_end_matches([',', '%']).len());
        extent
    }
}
