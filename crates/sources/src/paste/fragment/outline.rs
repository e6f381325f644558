//! Reads `key: value` lines, of YAML or of `describe`, that a strict parser would refuse: cut,
//! grepped, wrapped, or with their indentation lost.

use std::{ops::Range, str::Chars};

use crate::paste::{
    table::is_placeholder,
    text::{Row, extend_message, gap_within, look, message_of, squeeze},
};

/// Keys that end a message whatever the indentation says.
const YAML_KEYS: &[&str] = &[
    "message",
    "reason",
    "status",
    "type",
    "name",
    "namespace",
    "kind",
    "metadata",
    "spec",
    "state",
    "ready",
    "image",
    "labels",
    "conditions",
    "extension",
    "versions",
    "phase",
    "master",
    "worker",
];
const DESCRIBE_KEYS: &[&str] = &[
    "Message",
    "Reason",
    "Status",
    "Type",
    "Last Transition Time",
    "Last Update Time",
    "Exit Code",
    "Observed Generation",
    "Started",
    "Finished",
    "Events",
    "Name",
    "IP",
    "Controlled By",
    "Taints",
    "CreationTimestamp",
    "Containers",
    "Selector",
    "API Version",
    "Replicas",
    "Unschedulable",
];
/// What `describe` copies from a pod's spec. Scripts in it quote errors that never happened.
pub const VERBATIM_KEYS: [&str; 4] = ["Command", "Args", "Environment", "Mounts"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Yaml,
    Describe,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entry {
    /// Of the key, after any dash.
    pub indent: usize,
    /// It starts an item of a list.
    pub dash: bool,
    /// Empty for a scalar item.
    pub key: String,
    /// `None` where more is expected below.
    pub value: Option<String>,
    pub rows: Range<usize>,
    /// Lines were left out before it.
    pub after_gap: bool,
}

#[derive(Default)]
pub struct Outline {
    pub entries: Vec<Entry>,
    pub elided: bool,
    pub used: usize,
}

impl Entry {
    pub fn words(&self) -> &str {
        self.value.as_deref().unwrap_or_default()
    }
}

pub fn parse(rows: &[Row], style: Style) -> Outline {
    let mut outline = Outline::default();
    let (mut after_gap, mut opened) = (false, false);
    while let Some(gap) = gap_within(&rows[outline.used..], 2) {
        let at = outline.used + gap;
        let body = rows[at].body();
        if look::is_elision(body) {
            (outline.elided, after_gap) = (true, true);
        } else if body.bytes().all(|byte| b"{}[], ".contains(&byte)) {
            // What is left of JSON: a brace on a line of its own starts an item.
            opened = body.ends_with('{');
        } else if !body.starts_with("# ") || gap > 0 {
            let Some(entry) = entry(rows, at, style, gap > 0) else { break };
            outline.used = entry.rows.end;
            push(&mut outline.entries, Entry { after_gap, dash: entry.dash || opened, ..entry });
            (after_gap, opened) = (false, false);
            continue;
        }
        outline.used = at + 1;
    }
    outline
}

/// `key: {a: 1, b: 2}` and `Annotations:  key: value` are several entries on one line.
fn push(entries: &mut Vec<Entry>, entry: Entry) {
    if let Some(pairs) = inline_map(entry.words()) {
        let child = |(key, value)| Entry {
            indent: entry.indent + 2,
            key,
            value: Some(value),
            rows: entry.rows.clone(),
            ..Entry::default()
        };
        let children: Vec<_> = pairs.into_iter().map(child).collect();
        entries.push(Entry { value: None, ..entry });
        return entries.extend(children);
    }
    let first = look::split_key(entry.words()).filter(|_| entry.key == "Annotations");
    let Some((key, value)) = first else { return entries.push(entry) };
    let (key, value) = (key.to_owned(), Some(value.to_owned()));
    let child = Entry { indent: entry.indent + 2, key, value, ..entry.clone() };
    entries.extend([Entry { value: None, ..entry }, child]);
}

/// The pairs of a map of scalars that is written on one line.
fn inline_map(text: &str) -> Option<Vec<(String, String)>> {
    let inside =
        text.strip_prefix('{')?.strip_suffix('}').filter(|inside| !inside.contains(['{', '[']))?;
    let pair = |text: &str| {
        let (key, value) = look::split_key(text.trim())?;
        Some((key.into(), value.trim_matches(['"', '\'']).into()))
    };
    inside.split(',').map(pair).collect()
}

fn entry(rows: &[Row], at: usize, style: Style, after_blank: bool) -> Option<Entry> {
    let row = &rows[at];
    let item = row.body().strip_prefix("- ").filter(|_| style == Style::Yaml).map(str::trim_start);
    let body = item.unwrap_or(row.body());
    let indent = row.text.len() - body.len();
    let is_string = style == Style::Yaml && body.starts_with('"') && row.indent() > 0;
    let (key, first) = match look::split_key(body) {
        Some(pair) => pair,
        None if is_string || item.is_some() && !(after_blank && look::is_sentence(body)) => {
            ("", body)
        }
        None => return None,
    };
    // Ansible quotes a command's output, which has readers of its own.
    let starts_output =
        |next: &Row| next.body().starts_with(['{', '[']) || look::starts_block(next.body());
    if key == "stdout" && first.starts_with('|') && rows.get(at + 1).is_some_and(starts_output) {
        return None;
    }
    let is_foreign = match style {
        Style::Yaml => {
            key.contains(' ')
                || (indent == 0
                    && key.starts_with(char::is_uppercase)
                    && !body.starts_with('"')
                    && after_blank)
        }
        Style::Describe => after_blank && indent == 0 && !is_title(key),
    };
    if is_foreign || (indent == 0 && (look::opens_like_a_message(body) || look::starts_block(body)))
    {
        return None;
    }
    let (value, taken) = match style {
        Style::Yaml => yaml_value(first, indent, key.is_empty(), &rows[at..]),
        Style::Describe => described_value(key, first, &rows[at..]),
    };
    let dash = item.is_some() || key.is_empty();
    Some(Entry { indent, dash, key: key.into(), value, rows: at..at + taken, after_gap: false })
}

pub fn is_title(key: &str) -> bool {
    key.split(' ').all(|word| word.starts_with(char::is_uppercase))
}

/// How many rows after the first `belongs` accepts. Blank rows count only if more follows.
fn further(rows: &[Row], mut belongs: impl FnMut(&Row, &Row) -> bool) -> usize {
    let mut last = 0;
    while let Some(gap) = gap_within(&rows[last + 1..], 2) {
        let next = &rows[last + 1 + gap];
        if look::is_elision(next.body()) || !belongs(&rows[last + gap], next) {
            break;
        }
        last += 1 + gap;
    }
    last
}

/// Whether `row` is surely a key, and not words of a message that have a colon.
fn is_yaml_field(row: &Row) -> bool {
    let (body, item) = (row.body(), row.body().strip_prefix("- "));
    look::split_key(item.unwrap_or(body)).is_some_and(|(key, _)| {
        let is_camel = key.starts_with(char::is_lowercase) && key.contains(char::is_uppercase);
        item.is_some()
            || is_camel
            || YAML_KEYS.contains(&key)
            || key.contains(".io/") && !key.contains("://")
    })
}

fn yaml_value(first: &str, indent: usize, is_item: bool, rows: &[Row]) -> (Option<String>, usize) {
    let own_indent = if is_item { indent.saturating_sub(2) } else { indent };
    let hangs = |row: &Row| row.indent() >= own_indent + 2;
    let is_prose = |last: &Row, row: &Row| last.is_blank() && row.indent() <= own_indent;
    match first.as_bytes() {
        [] | [b'{' | b'['] => (None, 1),
        [b'|' | b'>', rest @ ..] if rest.len() <= 2 => {
            let keeps_indent = rows.get(1).is_some_and(hangs);
            let ends = |row: &Row| match keeps_indent {
                true => look::starts_with_key(row.body()) || row.body().starts_with("- "),
                false => is_yaml_field(row) || row.body().starts_with("- |"),
            };
            let more = further(rows, |last, row| hangs(row) || !(ends(row) || is_prose(last, row)));
            let lines = rows[1..=more].iter().map(Row::body).collect::<Vec<_>>();
            let words = lines.join(if first.starts_with('|') { "\n" } else { " " });
            (Some(words + if rest.is_empty() { "\n" } else { "" }), more + 1)
        }
        [quote @ (b'"' | b'\''), ..] => {
            let mut closed = closes(&first[1..], *quote);
            let more = further(rows, |_, row| {
                let is_field = is_yaml_field(row)
                    && !row.body().split_once(": ").is_some_and(|(key, value)| {
                        key != "message" && key != "reason" && value.contains(' ')
                    });
                let belongs = !closed && (hangs(row) || !is_field);
                closed = closed || closes(row.body(), *quote);
                belongs
            });
            (Some(unquoted(first, &rows[1..=more])), more + 1)
        }
        _ => {
            let more = further(rows, |last, row| {
                let is_key =
                    look::starts_with_key(row.body()) || row.body().starts_with(['}', ']', '{']);
                let reads_on = || {
                    first.contains(' ')
                        && !row.body().starts_with("- ")
                        && look::continues_message(last.body(), row.body())
                };
                !is_key && !last.is_blank() && (hangs(row) || reads_on())
            });
            let words = message_of(first, &rows[1..=more]);
            let words =
                words.strip_suffix(',').filter(|bare| !bare.contains(' ')).unwrap_or(&words);
            let words =
                words.split(" <-").next().unwrap_or(words).split(" #").next().unwrap_or(words);
            (Some(if words == "null" { String::new() } else { words.into() }), more + 1)
        }
    }
}

/// Whether a string in `quote`s ends in `text`, which starts inside it.
fn closes(text: &str, quote: u8) -> bool {
    closing_quote(text, quote).is_some()
}

fn closing_quote(text: &str, quote: u8) -> Option<usize> {
    let mut bytes = text.bytes().enumerate().peekable();
    while let Some((at, byte)) = bytes.next() {
        if byte == b'\\' && quote == b'"' {
            bytes.next();
        } else if byte == quote
            && (quote == b'"' || bytes.next_if(|next| next.1 == quote).is_none())
        {
            // A typographic editor leaves quotes inside a string that were never escaped.
            let rest = text[at + 1..].trim_start_matches([',', ' ']);
            if rest.is_empty() || rest.starts_with(['#', '<']) {
                return Some(at);
            }
        }
    }
    None
}

fn unquoted(first: &str, further: &[Row]) -> String {
    let quote = first.as_bytes()[0];
    let mut words = first[1..].to_owned();
    for row in further {
        if row.is_blank() {
            words.push('\n');
        } else if quote == b'"' && words.ends_with('\\') {
            words.pop();
            words.push_str(row.body());
        } else {
            words.extend([if words.ends_with('\n') { "" } else { " " }, row.body()]);
        }
    }
    words.truncate(closing_quote(&words, quote).unwrap_or(words.len()));
    if quote == b'\'' {
        return words.replace("''", "'");
    }
    let mut chars = words.chars();
    let unescaped = std::iter::from_fn(|| match chars.next()? {
        '\\' => chars.next().map(|c| match c {
            'n' => '\n',
            't' => '\t',
            'u' => code_point(&mut chars).unwrap_or('u'),
            c => c,
        }),
        c => Some(c),
    });
    unescaped.collect()
}

/// Takes the four digits after `\u`, which is how Go's JSON writes `<`, `>` and `&`.
fn code_point(chars: &mut Chars) -> Option<char> {
    let (digits, rest) = chars.as_str().split_at_checked(4)?;
    let meant = char::from_u32(u32::from_str_radix(digits, 16).ok()?)?;
    *chars = rest.chars();
    Some(meant)
}

fn described_value(key: &str, first: &str, rows: &[Row]) -> (Option<String>, usize) {
    let own_indent = rows[0].indent();
    let is_annotation = key.contains('/') || key == "Annotations";
    let is_field = |row: &Row| match look::split_key(row.body()) {
        None => false,
        Some((next, _)) if is_annotation && next.contains('/') => !next.contains(' '),
        Some((next, _)) if is_annotation || key == "Message" || first.matches(' ').count() > 3 => {
            let is_heading = is_title(next) && row.body().ends_with(':');
            let is_padded =
                row.indent() <= own_indent && (is_heading || look::is_section(row.body()));
            DESCRIBE_KEYS.contains(&next)
                || is_padded && !look::starts_statement(row.body())
                || key != "Message" && is_title(next) && !look::starts_statement(row.body())
        }
        Some(_) => true,
    };
    let more = further(rows, |last, row| {
        let (body, hangs) = (row.body(), row.indent() >= own_indent + 2);
        if hangs && VERBATIM_KEYS.contains(&key) {
            return true;
        }
        let is_message = key == "Message" && look::is_machine(body);
        let is_prose =
            !hangs && (last.is_blank() || look::is_personal(body) || look::is_heading(body));
        !is_field(row) && !is_prose && (is_message || !look::starts_block(body))
    });
    let mut words = squeeze(first);
    for row in rows[1..=more].iter().filter(|row| !row.is_blank()) {
        match is_annotation
            || key == "Message"
            || first.matches(' ').count() > 3 && key != "Tolerations"
        {
            true => extend_message(&mut words, row.body()),
            false => words.extend([if words.is_empty() { "" } else { "\n" }, row.body()]),
        }
    }
    let value = match is_placeholder(&words) {
        true => Some(String::new()),
        false => Some(words).filter(|words| !words.is_empty() || key.contains('/')),
    };
    (value, more + 1)
}
