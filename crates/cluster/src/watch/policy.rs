//! Which repairs `watch` may make unasked. A stored format: version 1 must stay readable.

use std::{fs, path::Path, time::Duration};

use serde::Deserialize;
use serde_saphyr::Spanned;
use unstick_model::{CausePage, Safety, parse_age};

const VERSION: u32 = 1;
const DEFAULT_GRACE: Duration = Duration::from_secs(300);
const DEFAULT_PER_HOUR: usize = 3;

/// The default allows nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Policy(Vec<Rule>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rule {
    pub cause: String,
    namespaces: Vec<String>,
    pub when: When,
    pub grace: Duration,
    pub per_hour: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum When {
    Upgrading,
    Always,
}

#[derive(Debug, thiserror::Error)]
#[error("{place}: {reason}")]
pub struct PolicyError {
    place: String,
    reason: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    version: Spanned<u32>,
    #[serde(default)]
    repair: Vec<WrittenRule>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct WrittenRule {
    cause: Spanned<String>,
    namespaces: Spanned<Vec<Spanned<String>>>,
    when: Option<Spanned<String>>,
    grace: Option<Spanned<String>>,
    per_hour: Option<usize>,
}

/// A line, or 0 where none is known, and what is wrong there.
type Fault = (u64, String);

impl Policy {
    pub fn load(file: &Path) -> Result<Self, PolicyError> {
        let text = fs::read_to_string(file).map_err(|error| (0, error.to_string()));
        text.and_then(|text| Self::parse(&text, &unstick_rules::catalogue())).map_err(|fault| {
            let line = if fault.0 > 0 { format!(":{}", fault.0) } else { String::new() };
            PolicyError { place: format!("{}{line}", file.display()), reason: fault.1 }
        })
    }

    pub(super) fn parse(text: &str, causes: &[CausePage]) -> Result<Self, Fault> {
        if text.lines().all(|line| line.trim().is_empty() || line.trim().starts_with('#')) {
            return Err((
                0,
                format!("the policy is empty; it must start with `version: {VERSION}`"),
            ));
        }
        let Written { version, repair } = serde_saphyr::from_str(text).map_err(syntax_fault)?;
        if version.value != VERSION {
            let reason = format!("this unstick reads version {VERSION}, not {}", version.value);
            return Err(at(&version, reason));
        }
        repair.into_iter().map(|rule| rule.check(causes)).collect::<Result<_, _>>().map(Self)
    }

    pub(super) fn rules(&self) -> &[Rule] {
        &self.0
    }

    /// The first rule that covers `cause` in `namespace`.
    pub(super) fn rule_for(&self, cause: &str, namespace: Option<&str>) -> Option<&Rule> {
        let covers = |pattern: &String| namespace.is_some_and(|name| matches(pattern, name));
        self.0.iter().find(|rule| rule.cause == cause && rule.namespaces.iter().any(covers))
    }
}

impl WrittenRule {
    fn check(self, causes: &[CausePage]) -> Result<Rule, Fault> {
        check_cause(&self.cause, causes)?;
        if self.namespaces.value.is_empty() {
            return Err(at(&self.namespaces, "no namespace is named; [\"*\"] means all".into()));
        }
        Ok(Rule {
            cause: self.cause.value,
            namespaces: self.namespaces.value.into_iter().map(pattern).collect::<Result<_, _>>()?,
            when: self.when.as_ref().map_or(Ok(When::Upgrading), when)?,
            grace: self.grace.as_ref().map_or(Ok(DEFAULT_GRACE), grace)?,
            per_hour: self.per_hour.unwrap_or(DEFAULT_PER_HOUR),
        })
    }
}

fn check_cause(cause: &Spanned<String>, causes: &[CausePage]) -> Result<(), Fault> {
    let id = &cause.value;
    let safe = causes.iter().filter(|page| page.safety == Safety::Safe).map(|page| page.id);
    let reason = match causes.iter().find(|page| page.id == id) {
        Some(page) if page.safety == Safety::Safe => return Ok(()),
        Some(_) => format!(
            "the repair of `{id}` needs a person; only these can be allowed: {}",
            safe.collect::<Vec<_>>().join(", ")
        ),
        None => unknown("cause", id, causes.iter().map(|page| page.id)),
    };
    Err(at(cause, reason))
}

fn pattern(text: Spanned<String>) -> Result<String, Fault> {
    let allowed = |c| matches!(c, 'a'..='z' | '0'..='9' | '-' | '*');
    if text.value.is_empty() || !text.value.chars().all(allowed) {
        let reason = format!("`{}` matches no namespace: use a-z, 0-9, - and *", text.value);
        return Err(at(&text, reason));
    }
    Ok(text.value)
}

fn when(word: &Spanned<String>) -> Result<When, Fault> {
    match word.value.as_str() {
        "upgrading" => Ok(When::Upgrading),
        "always" => Ok(When::Always),
        other => Err(at(word, format!("`when` is `upgrading` or `always`, not `{other}`"))),
    }
}

fn grace(text: &Spanned<String>) -> Result<Duration, Fault> {
    let reason = || format!("`grace` is a duration such as 90s or 5m, not `{}`", text.value);
    parse_age(&text.value).map(|age| age.unsigned_abs()).ok_or_else(|| at(text, reason()))
}

fn at<T>(value: &Spanned<T>, reason: String) -> Fault {
    (value.referenced.line(), reason)
}

fn syntax_fault(error: serde_saphyr::Error) -> Fault {
    let reason = match error.without_snippet() {
        serde_saphyr::Error::SerdeUnknownField { field, expected, .. } => {
            unknown("key", field, expected.iter().copied())
        }
        other => other.to_string(),
    };
    (error.location().map_or(0, |place| place.line()), reason)
}

fn unknown<'a>(what: &str, word: &str, known: impl Iterator<Item = &'a str>) -> String {
    let nearest = known.min_by_key(|known| strsim::osa_distance(word, known));
    format!("unknown {what} `{word}`; the nearest valid one is `{}`", nearest.unwrap_or_default())
}

/// `*` stands for any text.
fn matches(pattern: &str, name: &str) -> bool {
    let Some((first, rest)) = pattern.split_once('*') else { return pattern == name };
    let (middle, last) = rest.rsplit_once('*').unwrap_or(("", rest));
    let between = name.strip_prefix(first).and_then(|name| name.strip_suffix(last));
    let after_each =
        |text| middle.split('*').try_fold(text, |text: &str, part| Some(text.split_once(part)?.1));
    between.and_then(after_each).is_some()
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    pub const CAUSE: &str = "rollout.host-port-deadlock";
    const VERSION_1: &str = include_str!("policy-v1.yaml");

    pub fn parse(text: &str) -> Result<Policy, Fault> {
        let page = |(id, safety)| CausePage {
            id,
            safety,
            title: String::new(),
            explanation: String::new(),
            remedy: None,
            can_cause: Vec::new(),
        };
        Policy::parse(text, &[(CAUSE, Safety::Safe), ("mcp.paused", Safety::Confirm)].map(page))
    }

    #[test]
    fn version_1_is_read_and_the_first_matching_rule_applies() {
        let policy = parse(VERSION_1).unwrap();
        let terms = |namespace| {
            let rule = policy.rule_for(CAUSE, namespace)?;
            Some((rule.when, rule.grace.as_secs(), rule.per_hour))
        };
        assert_eq!(terms(Some("openshift-dns")), Some((When::Always, 90, 6)));
        assert_eq!(terms(Some("openshift-etcd")), Some((When::Upgrading, 300, 3)));
        assert_eq!((terms(Some("shop")), terms(None)), (None, None));
        assert_eq!(policy.rule_for("mcp.paused", Some("openshift-dns")), None);
        assert_eq!(parse("version: 1"), Ok(Policy::default()));
    }

    #[test]
    fn a_mistake_is_named_with_its_line() {
        for (right, wrong, line, words) in [
            ("perHour", "perhour", 7, "unknown key `perhour`; the nearest valid one is `perHour`"),
            ("repair:", "repairs:", 2, "nearest valid one is `repair`"),
            ("version: 1", "version: 2", 1, "reads version 1, not 2"),
            ("host-port", "hostport", 3, "nearest valid one is `rollout.host-port-deadlock`"),
            (CAUSE, "mcp.paused", 3, "needs a person"),
            ("always", "never", 5, "`upgrading` or `always`"),
            ("1m30s", "90", 6, "a duration such as"),
            ("[openshift-dns]", "[]", 4, "no namespace is named"),
            ("[openshift-dns]", "[openshift-.*]", 4, "matches no namespace"),
            ("perHour: 6", "perHour: -1", 7, ""),
            (VERSION_1, "# nothing", 0, "is empty"),
        ] {
            let (found, reason) = parse(&VERSION_1.replacen(right, wrong, 1)).unwrap_err();
            assert!(found == line && reason.contains(words), "{wrong}: {found}: {reason}");
        }
    }

    #[test]
    fn a_star_stands_for_any_text_and_nothing_else_does() {
        for (pattern, name, expected) in [
            ("*", "shop", true),
            ("openshift-*", "openshift-dns", true),
            ("openshift-*", "my-openshift-dns", false),
            ("shop", "shop-2", false),
            ("a*b*c", "a-b-c", true),
            ("a*b*c", "a-c", false),
            ("ab*ba", "aba", false),
        ] {
            assert_eq!(matches(pattern, name), expected, "{pattern} {name}");
        }
    }
}
