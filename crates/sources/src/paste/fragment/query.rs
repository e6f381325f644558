//! Which fields a `jq` program, a JSONPath, a template or custom columns print.

use crate::paste::command::Command;

pub type Path = Vec<String>;

#[derive(Debug, Default, PartialEq)]
pub struct Query {
    /// Everything printed is from below here.
    pub base: Path,
    /// Printed in this order, each under a label if it was given one.
    pub fields: Vec<(Option<String>, Path)>,
    /// The `type` and the `status` by which conditions were selected.
    pub selected: Vec<(&'static str, String)>,
    /// Of custom columns, the `type` of the condition that each is from.
    pub column_types: Vec<Option<String>>,
}

impl Query {
    pub fn of(command: &Command) -> Option<Self> {
        let template = command.output.as_deref().and_then(|output| output.split_once('='));
        let program = template.map(|(_, program)| program).or(command.query.as_deref())?;
        let mut query = Self { selected: selections(program), ..Self::default() };
        match template {
            Some(("custom-columns", columns)) => query.read_columns(columns),
            Some((_, template)) => query.read_template(template),
            None => query.read_jq(program),
        }
        if let [(None, only)] = &mut query.fields[..] {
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
            self.fields.push((Some(label.into()), read_path(&path).0));
            let mut types = selections(&path).into_iter().filter(|(key, _)| *key == "type");
            self.column_types.push(types.next().map(|(_, kind)| kind));
        }
    }

    fn read_template(&mut self, template: &str) {
        for action in template.split('{').filter_map(|action| action.split('}').next()) {
            match action.trim().strip_prefix("range ") {
                Some(path) if self.fields.is_empty() => self.base.extend(read_path(path.trim()).0),
                None if action.trim().starts_with('.') => {
                    self.fields.push((None, read_path(action.trim()).0));
                }
                _ => {}
            }
        }
    }

    fn read_jq(&mut self, program: &str) {
        let mut rest = program;
        let mut nested = false;
        while let Some(at) = rest.find(['.', '{', '[', '"', 's']) {
            let (before, here) = rest.split_at(at);
            rest = &here[1..];
            if let Some(condition) = here.strip_prefix("select(") {
                rest = after_parenthesis(condition);
            } else if here.starts_with('.') {
                let (path, after) = read_path(here);
                let is_stage = !nested && after.trim_start().starts_with('|');
                let consumed = &program[..program.len() - here.len()];
                let label = before.trim_end().ends_with(':').then(|| label_before(consumed));
                match is_stage {
                    true => self.base.extend(path),
                    false => self.fields.push((label, path)),
                }
                rest = after;
            } else {
                nested |= !here.starts_with('s');
            }
        }
    }
}

/// The `name` of `{name: .metadata.name}`.
fn label_before(text: &str) -> String {
    let label = text.trim_end_matches([':', ' ', '"']);
    label.rsplit(['{', ',', ' ', '"']).next().unwrap_or_default().into()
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
        let value = sides.iter().find_map(|side| side.trim_start().strip_prefix("=="))?;
        let value = value.trim_start_matches([' ', '"', '\'', '\\']);
        Some((key, value.split(|c: char| !c.is_alphanumeric()).next()?.into()))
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
