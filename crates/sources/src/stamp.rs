//! The times that logs and tools print, and the host of a journal line.

use jiff::{Timestamp, civil::DateTime, tz::Offset};

/// Stands in for the year that klog and the journal leave out. It has a 29 February.
const ANY_YEAR: i16 = 2000;
const MONTHS: [&str; 12] =
    ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
const WEEKDAYS: [&str; 7] = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];
/// Hours from UTC, for the abbreviations that have one meaning.
const ZONES: [(&str, i32); 15] = [
    ("UTC", 0),
    ("GMT", 0),
    ("CET", 1),
    ("CEST", 2),
    ("EET", 2),
    ("EEST", 3),
    ("JST", 9),
    ("KST", 9),
    ("EST", -5),
    ("EDT", -4),
    ("CDT", -5),
    ("MST", -7),
    ("MDT", -6),
    ("PST", -8),
    ("PDT", -7),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum When {
    Dated(Timestamp),
    Yearless(DateTime),
}

/// What the start of a log line says.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stamp<'a> {
    pub when: Option<When>,
    pub host: Option<&'a str>,
}

/// `None` unless `text` starts as a klog, journal, JSON, logfmt or dated log line does.
pub fn stamp(text: &str) -> Option<Stamp<'_>> {
    match text.as_bytes().first()? {
        b'{' => structured(text),
        b'0'..=b'9' => dated(text),
        b'[' => dated(&text[1..]),
        b'a'..=b'z' => logfmt(text),
        _ => klog(text).or_else(|| journal(text)),
    }
}

fn klog(text: &str) -> Option<Stamp<'_>> {
    let rest = text.strip_prefix(['I', 'W', 'E', 'F'])?;
    let (month, day) = (rest.get(..2)?.parse().ok()?, rest.get(2..4)?.parse().ok()?);
    let time = civil(ANY_YEAR, month, day, rest.get(4..)?.split_ascii_whitespace().next()?)?;
    Some(Stamp { when: Some(When::Yearless(time)), host: None })
}

fn journal(text: &str) -> Option<Stamp<'_>> {
    let mut words = text.split_ascii_whitespace();
    let time = civil(ANY_YEAR, month(words.next()?)?, words.next()?.parse().ok()?, words.next()?)?;
    Some(Stamp { when: Some(When::Yearless(time)), host: journal_host(words) })
}

fn journal_host<'a>(mut words: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let (host, unit) = (words.next()?, words.next()?);
    let is_unit = unit.ends_with("]:") || unit == "kernel:";
    (is_unit && !host.starts_with("localhost")).then_some(host)
}

fn dated(text: &str) -> Option<Stamp<'_>> {
    let time = iso_date(text)?;
    let host = journal_host(text.split_ascii_whitespace().skip(1));
    Some(Stamp { when: Some(When::Dated(time)), host })
}

fn structured(text: &str) -> Option<Stamp<'_>> {
    let has = |key: &&str| text.contains(key);
    let first = text[1..].trim_start().strip_prefix('"')?.split('"').next()?;
    let is_log = ["level", "ts", "time", "timestamp", "severity", "caller"].contains(&first)
        || (["\"level\":", "\"msg\":"].iter().all(has) && !has(&"\"metadata\":"));
    let time = || {
        let keys = ["\"ts\":", "\"time\":", "\"timestamp\":"];
        let (_, value) = keys.iter().find_map(|key| text.split_once(key))?;
        let seconds = value.split(['.', ',', '}']).next()?.parse().ok();
        let epoch = seconds.filter(|seconds| (1_000_000_000..4_000_000_000).contains(seconds));
        iso_date(value.trim_start_matches([' ', '"']))
            .or_else(|| Timestamp::from_second(epoch?).ok())
    };
    is_log.then(|| Stamp { when: time().map(When::Dated), host: None })
}

fn logfmt(text: &str) -> Option<Stamp<'_>> {
    let keys = ["time=", "ts=", "level="];
    keys.iter().find(|key| text.starts_with(**key))?;
    let mut words = text.split_ascii_whitespace().take(2);
    let value = words.find_map(|word| keys[..2].iter().find_map(|key| word.strip_prefix(key)));
    let when = value.and_then(|value| iso_date(value.trim_start_matches('"'))).map(When::Dated);
    Some(Stamp { when, host: None })
}

/// The date at the start of `text`: RFC 3339, or Go's `2024-10-10 19:32:41 +0000 UTC`.
pub fn iso_date(text: &str) -> Option<Timestamp> {
    let [_, _, _, _, b'-' | b'/', _, _, b'-' | b'/', _, _, b'T' | b' ', ..] = text.as_bytes()
    else {
        return None;
    };
    let (year, month, day) = (text[..4].parse().ok()?, &text[5..7], &text[8..10]);
    let time = civil(year, month.parse().ok()?, day.parse().ok()?, text.get(11..19)?)?;
    let zone = text[19..].trim_start_matches(|c: char| c == '.' || c.is_ascii_digit());
    at_offset(time, offset(zone.trim_start()).unwrap_or(0))
}

/// A date in words, its parts in any order, as `date`, `describe`, kubeadm and openssl print it.
pub fn spelled_date(text: &str) -> Option<Timestamp> {
    let (mut year, mut named_month, mut day, mut clock, mut zone) = (None, None, None, None, None);
    let mut afternoon = None;
    for word in text.split_ascii_whitespace().map(|word| word.trim_end_matches(',')) {
        match word {
            "AM" | "PM" => afternoon = Some(word == "PM"),
            _ if WEEKDAYS.contains(&word) => {}
            _ if month(word).is_some() => named_month = month(word),
            _ if offset(word).is_some() => zone = offset(word),
            _ if word.contains(':') => clock = Some(word),
            _ if word.len() == 4 => year = Some(word.parse().ok()?),
            _ => day = Some(word.parse().ok()?),
        }
    }
    let mut time = civil(year?, named_month?, day?, clock?)?;
    if let Some(afternoon) = afternoon {
        time = time.with().hour(time.hour() % 12 + 12 * i8::from(afternoon)).build().ok()?;
    }
    at_offset(time, zone?)
}

/// Seconds from UTC, for `+02:00`, `-0500` or a zone's name at the start of `text`.
fn offset(text: &str) -> Option<i32> {
    let Some(digits) = text.strip_prefix(['+', '-']) else {
        return ZONES.iter().find(|(name, _)| *name == text).map(|(_, hours)| hours * 3600);
    };
    let hours: u8 = digits.get(..2)?.parse().ok()?;
    let minutes = digits[2..].trim_start_matches(':').get(..2);
    let minutes: u8 = minutes.and_then(|minutes| minutes.parse().ok()).unwrap_or(0);
    let seconds = i32::from(hours) * 3600 + i32::from(minutes) * 60;
    Some(if text.starts_with('-') { -seconds } else { seconds })
}

pub fn at_offset(time: DateTime, seconds: i32) -> Option<Timestamp> {
    Offset::from_seconds(seconds).ok()?.to_timestamp(time).ok()
}

pub fn month(name: &str) -> Option<i8> {
    MONTHS.iter().zip(1..).find_map(|(month, number)| (*month == name).then_some(number))
}

fn civil(year: i16, month: i8, day: i8, clock: &str) -> Option<DateTime> {
    let mut parts = clock.split('.').next()?.split(':').map(|part| part.parse::<i8>().ok());
    let (hour, minute, second) = (parts.next()??, parts.next()??, parts.next().unwrap_or(Some(0))?);
    DateTime::new(year, month, day, hour, minute, second, 0).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_moment_in_every_spelling() {
        let moment: Timestamp = "2025-01-21T20:48:10Z".parse().unwrap();
        for text in [
            "Tue Jan 21 20:48:10 UTC 2025",
            "Tue 21 Jan 2025 03:48:10 PM EST",
            "Tue, 21 Jan 2025 21:48:10 +0100",
        ] {
            assert_eq!(spelled_date(text), Some(moment), "{text}");
        }
        for text in [
            "2025-01-21T22:48:10.5+02:00 started",
            "2025-01-21 20:48:10.123 W | etcdserver: slow",
            r#"{"level":"warn","ts":"2025-01-21T20:48:10.1Z"}"#,
            r#"{"level":"warn","ts":1737492490.25}"#,
            r#"time="2025-01-21T20:48:10Z" level=info"#,
        ] {
            assert_eq!(stamp(text).unwrap().when, Some(When::Dated(moment)), "{text}");
        }
        assert_eq!(spelled_date("Tue Jan 21 20:48:10 IST 2025"), None, "India, Ireland or Israel");
    }

    #[test]
    fn only_the_journal_names_a_host() {
        assert_eq!(stamp("Jul  2 08:58:41 w-3 systemd[1]: Failed").unwrap().host, Some("w-3"));
        assert_eq!(stamp("E0702 08:58:41.1 1 run.go:74] failed").unwrap().host, None);
        assert_eq!(stamp("May 3 nodes be rebooted at once?"), None);
    }
}
