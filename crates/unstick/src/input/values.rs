//! The values that several commands' flags take.

use std::time::Duration;

use unstick_model::parse_age;

/// A duration as kubectl takes it: a number of seconds, or `500ms`, `30s`, `1h30m`.
pub fn duration(text: &str) -> Result<Duration, &'static str> {
    let millis = || text.strip_suffix("ms")?.parse().ok().map(Duration::from_millis);
    (text.parse().ok().map(Duration::from_secs))
        .or_else(millis)
        .or_else(|| Some(parse_age(text)?.unsigned_abs()))
        .ok_or("expected a duration such as 30s, 2m or 1h")
}

/// Zero, which is "no limit" to kubectl, would here give up on every new pod.
pub fn timeout(text: &str) -> Result<Duration, String> {
    let limit = duration(text)?;
    let is_sensible = (1..=86_400).contains(&limit.as_secs());
    is_sensible.then_some(limit).ok_or_else(|| "expected from 1s to 24h".into())
}

pub fn namespace(name: &str) -> Result<String, &'static str> {
    let is_label = (1..=63).contains(&name.len())
        && name.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-')
        && name.trim_matches('-') == name;
    is_label.then(|| name.into()).ok_or("expected lower-case letters, digits and inner dashes")
}
