//! Which fields a `jq` program, a JSONPath, a template or custom columns print.

use super::template::Template;
use crate::paste::command::Command;

pub type Path = Vec<String>;

/// Functions of `jq` that print a value, or a part of it.
const REWORDING: [&str; 6] = ["gsub", "join", "split", "sub", "tojson", "tostring"];
/// Calls that drop or reorder parts of a value, and leave the rest where it was.
const SIFTING: [&str; 5] = ["del(", "map(select(", "select(", "sort_by(", "with_entries(select("];
const COMPUTED: &str = "computed";

#[derive(Debug, Default, PartialEq)]
pub struct Query {
    /// Everything printed is from below here.
    pub base: Path,
    /// Printed in this order, each under a label if it was given one.
    pub fields: Vec<(Option<String>, Path)>,
    /// The `type` and the `status` by which conditions were selected.
    pub selected: Vec<(&'static str, String)>,
    /// For each field, the `type` of the condition that it is from.
    pub column_types: Vec<Option<String>>,
    pub template: Template,
    /// What is printed in place of a value that is unset.
    pub defaults: Vec<String>,
    /// Only the keys of the map at `base` are printed.
    pub keys: bool,
    /// Each field is printed on a row of its own, as by `jq '.a, .b'`.
    pub stacked: bool,
}

impl Query {
    pub fn of(command: &Command) -> Option<Self> {
        let template = command.output.as_deref().and_then(|output| output.split_once('='));
        let program = template.map(|(_, program)| program).or(command.query.as_deref())?;
        let mut query = Self { selected: selections(program), ..Self::default() };
        match template {
            Some(("custom-columns", columns)) => query.read_columns(columns),
            Some((_, template)) => query.read_template(template)?,
            None => query.read_jq(program),
        }
        let is_inexact = ["| not", "|not", "length", "all(", "[].type"]
            .iter()
            .any(|word| program.contains(word));
        if is_inexact || !program.contains("conditions") {
            query.selected.clear();
        }
        let names_selected =
            |path: &Path| query.selected.len() == 2 && *path == ["metadata", "name"];
        if let [(None, only)] = &mut query.fields[..]
            && !(query.template.has_marks() || names_selected(only))
        {
            query.base.append(only);
            query.fields.clear();
        }
        Some(query)
    }

    /// From the root of the object. A variable can carry its name past the base.
    pub fn path_of(&self, field: &Path) -> Path {
        let base = self.base.iter().filter(|_| field.first().is_none_or(|key| key != "metadata"));
        base.chain(field).cloned().collect()
    }

    fn read_columns(&mut self, columns: &str) {
        for (label, path) in columns.split(',').filter_map(|column| column.split_once(':')) {
            let path = format!(".{}", path.trim_start_matches(['{', '.']));
            self.add_field(Some(label.into()), read_path(&path).0, &path);
        }
    }

    /// `source` is the part of the program that prints the field.
    fn add_field(&mut self, label: Option<String>, path: Path, source: &str) {
        let mut types = selections(source).into_iter().filter(|(key, _)| *key == "type");
        self.column_types.push(types.next().map(|(_, kind)| kind));
        self.fields.push((label, path));
    }

    /// `None` if it prints what cannot be told from its text.
    fn read_template(&mut self, template: &str) -> Option<()> {
        // Of each open range: its path, its first field, and where the text before that starts.
        let mut ranges: Vec<(Path, usize, usize)> = Vec::new();
        let mut parts = template.split('{');
        self.template.push_text(parts.next()?);
        for part in parts.filter(|part| !part.is_empty()) {
            let (action, text) = part.split_once('}')?;
            let action = action.trim_matches([' ', '-']).trim_start_matches(['$', '@']);
            if let Some(path) = action.strip_prefix("range ") {
                let mut path = read_path(path.trim()).0;
                if self.fields.is_empty() {
                    self.base.append(&mut path);
                }
                ranges.push((path, self.fields.len(), self.template.texts.last()?.len()));
            } else if action == "end" {
                let (_, first, start) = ranges.pop().unwrap_or_default();
                let texts = &self.template.texts;
                let between = format!("{}{}", texts.last()?, &texts[first][start..]);
                self.template.again.get_or_insert((first, between));
            } else if action.starts_with(['"', '\'']) {
                self.template.push_text(action.get(1..action.len() - 1)?);
            } else if action.starts_with(".items[*]") && !self.fields.is_empty() {
                return None;
            } else if action.starts_with('.') || action.starts_with("index .") {
                let (own, key) = read_path(action.trim_start_matches("index "));
                let mut path: Path = ranges.iter().flat_map(|range| range.0.clone()).collect();
                path.extend(own.into_iter().chain(key.split('"').nth(1).map(Into::into)));
                self.add_field(None, path, action);
                self.template.push_field();
                self.template.again = None;
            } else if !action.starts_with("if ") {
                return None;
            }
            self.template.push_text(text.trim_start_matches('}'));
        }
        Some(())
    }

    fn read_jq(&mut self, program: &str) {
        let mut rest = program;
        let mut nested = false;
        while let Some(at) = rest.find(|c: char| ".{[\"".contains(c) || c.is_ascii_lowercase()) {
            let (before, here) = rest.split_at(at);
            rest = &here[1..];
            if let Some(after) = after_sifting(here) {
                rest = after;
            } else if here.starts_with('.') {
                let (mut path, mut after) = read_path(here);
                let consumed = &program[..program.len() - here.len()];
                let label = before
                    .trim_end_matches([' ', '('])
                    .ends_with(':')
                    .then(|| label_before(consumed));
                if !nested && after.trim_start().starts_with('|') {
                    self.base.extend(path);
                } else {
                    if before.trim_end().ends_with('(') {
                        after = follow_pipes(&mut path, after);
                    }
                    self.add_field(label, path, &here[..here.len() - after.len()]);
                }
                rest = after;
            } else {
                nested |= !here.starts_with(char::is_lowercase);
            }
        }
        let last = program.rsplit('|').next().unwrap_or_default().trim();
        let is_function = ["not", "length", "has", "type", "test", "contains", "any", "all"]
            .contains(&last.split('(').next().unwrap_or(last));
        let is_comparison = last.starts_with('.') && last.contains(['=', '<', '>']) && !nested;
        let is_outermost = last.matches('(').count() == last.matches(')').count();
        if is_outermost && (is_function || is_comparison) {
            (self.base, self.fields) = (vec![COMPUTED.into()], Vec::new());
        }
        self.stacked = !nested;
        self.keys = last.starts_with("keys") && self.fields.is_empty();
        let defaults = program.split("//").skip(1).filter_map(|d| d.trim().strip_prefix('"'));
        self.defaults = defaults.filter_map(|rest| Some(rest.split_once('"')?.0.into())).collect();
        self.template = interpolated(program)
            .filter(|t| t.texts.len() == self.fields.len() + 1)
            .unwrap_or_default();
    }
}

/// Extends `path` over `| select(…) | .key`. What a function computes has no place in the object.
fn follow_pipes<'a>(path: &mut Path, mut rest: &'a str) -> &'a str {
    while let Some(stage) = rest.trim_start().strip_prefix('|').map(str::trim_start) {
        let (keys, after) = read_path(after_sifting(stage).unwrap_or(stage));
        path.extend(keys);
        if after.len() == stage.len() {
            if !REWORDING.iter().any(|function| stage.starts_with(function)) {
                *path = vec![COMPUTED.into()];
            }
            break;
        }
        rest = after;
    }
    rest
}

/// The texts of a program that ends in `"a=\(.a) b=\(.b)"`.
fn interpolated(program: &str) -> Option<Template> {
    let start = program[..program.find("\\(")?].rfind('"')?;
    let mut rest = program[start + 1..].trim_end().strip_suffix('"')?;
    let mut template = Template::default();
    while let Some((text, field)) = rest.split_once("\\(") {
        template.push_text(text);
        template.push_field();
        rest = after_parenthesis(field);
    }
    template.push_text(rest);
    Some(template)
}

/// The `name` of `{name: .metadata.name}`.
fn label_before(text: &str) -> String {
    let label = text.trim_end_matches([':', ' ', '"', '(']);
    label.rsplit(['{', ',', ' ', '"']).next().unwrap_or_default().into()
}

fn after_sifting(text: &str) -> Option<&str> {
    let call = SIFTING.iter().find(|call| text.starts_with(**call))?;
    Some(after_parenthesis(&text[call.find('(')? + 1..]))
}

fn after_parenthesis(text: &str) -> &str {
    let mut depth = 1;
    let close = text.find(|c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth == 0
    });
    close.map_or("", |at| &text[at + 1..])
}

/// What is compared with one value; `or` leaves it open which was met.
fn selections(program: &str) -> Vec<(&'static str, String)> {
    let compared = |key: &'static str| {
        let sides = program.split(&format!(".{key}")).skip(1).collect::<Vec<_>>();
        let mut values = sides.iter().filter_map(|side| {
            let value = side.trim_start().strip_prefix("==")?;
            let value = value.trim_start_matches([' ', '"', '\'', '\\']);
            value.split(|c: char| !c.is_alphanumeric()).next()
        });
        let first = values.next()?;
        values.all(|value| value == first).then(|| (key, first.into()))
    };
    ["status", "type"]
        .into_iter()
        .filter(|_| !program.contains(" or "))
        .filter_map(compared)
        .collect()
}

/// The keys of the path that `text` starts with, and what follows it. Indexes are dropped.
fn read_path(mut text: &str) -> (Path, &str) {
    let mut path = Path::new();
    loop {
        let dotless = text.strip_prefix('.').unwrap_or(text);
        if let Some((inside, after)) =
            dotless.strip_prefix('[').and_then(|rest| rest.split_once(']'))
        {
            let key = inside.strip_prefix(['"', '\'']).map(|key| key.trim_end_matches(['"', '\'']));
            path.extend(key.map(|key| key.replace('\\', "")));
            text = after.trim_start_matches('?');
        } else if let Some((key, after)) =
            text.strip_prefix(".\"").and_then(|rest| rest.split_once('"'))
        {
            path.push(key.into());
            text = after;
        } else if dotless.len() < text.len() {
            let mut escaped = false;
            let end = dotless.find(|c: char| {
                let plain = escaped || c.is_alphanumeric() || "_-/\\".contains(c);
                escaped = c == '\\';
                !plain
            });
            let (key, after) = dotless.split_at(end.unwrap_or(dotless.len()));
            let is_wrapper = path.is_empty() && key == "items";
            path.extend((!key.is_empty() && !is_wrapper).then(|| key.replace('\\', "")));
            text = after;
        } else {
            return (path, text);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::paste::command::typed;

    #[test]
    fn finds_what_a_filter_prints() {
        for (filter, expected) in [
            ("-o json | jq .status.conditions", "status.conditions:"),
            (
                r#"-o json | jq '.status.conditions[] | select(.type == "Ready") | .message'"#,
                "status.conditions.message: Ready",
            ),
            (
                r#"-o json | jq '.items[] | {n: .metadata.name, s: .metadata.annotations["a.b/c"]}'"#,
                ": n=metadata.name s=metadata.annotations.a.b/c",
            ),
            (
                r#"-o jsonpath='{.status.conditions[?(@.type=="X")].status}'"#,
                "status.conditions.status: X",
            ),
            (
                r#"-o jsonpath='{range .items[*]}{.metadata.name}{"\t"}{.spec.paused}{"\n"}{end}'"#,
                ": =metadata.name =spec.paused",
            ),
            ("-o json | jq 'del(.metadata.managedFields)'", ":"),
            ("-o json | jq '.status | del(.images)'", "status:"),
            (
                "-o json | jq '{n: .metadata.name, l: (.metadata.labels | with_entries(select(.value)))}'",
                ": n=metadata.name l=metadata.labels",
            ),
            (
                "-o json | jq '{n: .metadata.name, l: (.metadata.labels | length)}'",
                ": n=metadata.name l=computed",
            ),
            (r"-o custom-columns='N:metadata.name,S:.x.a\.b/c'", ": N=metadata.name S=x.a.b/c"),
        ] {
            let line = format!("oc get node {filter}");
            let query = Query::of(&Command::parse(typed(&line).unwrap())).unwrap();
            let mut found = query.base.join(".") + ":";
            for (label, path) in query.fields {
                found += &format!(" {}={}", label.unwrap_or_default(), path.join("."));
            }
            found.extend(query.selected.iter().map(|(_, value)| format!(" {value}")));
            assert_eq!(found, expected);
        }
    }
}
