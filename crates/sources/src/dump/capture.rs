//! When a dump was taken. File times are no guide: copying changes them.

use jiff::{civil::DateTime, fmt::strtime, tz::Offset};
use unstick_model::{SignedDuration, Timestamp};

/// A kubelet reports every five minutes, and collecting takes a while longer.
const AFTER_HEARTBEAT: SignedDuration = SignedDuration::from_mins(30);

/// `2021-08-03 12:14:13.632016778 +0200 CEST m=+138.368642668`
pub fn go_time(line: &str) -> Option<Timestamp> {
    let (time, _) =
        strtime::BrokenDownTime::parse_prefix("%Y-%m-%d %H:%M:%S%.f %z", line.trim()).ok()?;
    time.to_timestamp().ok()
}

fn time_after(prefix: &str, format: &str, name: &str) -> Option<Timestamp> {
    let dated = name.rmatch_indices(prefix).find_map(|(at, _)| {
        let (time, _) =
            strtime::BrokenDownTime::parse_prefix(format, &name[at + prefix.len()..]).ok()?;
        time.to_datetime().ok()
    });
    dated.and_then(|time: DateTime| Offset::UTC.to_timestamp(time).ok())
}

/// From the archive's name, or else from the nodes' reports and what happened soon after them.
pub fn of_insights(
    name: &str,
    heartbeat: Option<Timestamp>,
    latest: Option<Timestamp>,
) -> Option<Timestamp> {
    time_after("insights-", "%Y-%m-%d-%H%M%S", name).or_else(|| {
        let soon = heartbeat?.checked_add(AFTER_HEARTBEAT).ok()?;
        latest.filter(|latest| *latest <= soon).or(heartbeat)
    })
}

/// The folder's name is a local time with no zone, so the nodes' reports supply the zone.
pub fn of_support_bundle(name: &str, heartbeat: Option<Timestamp>) -> Option<Timestamp> {
    let local = time_after("support-bundle-", "%Y-%m-%dT%H_%M_%S", name)?;
    let Some(heartbeat) = heartbeat else { return Some(local) };
    let in_zone = |quarters: i64| local.checked_add(SignedDuration::from_mins(15 * quarters)).ok();
    // The name is from the start of the collection, so a report may be a little newer.
    let earliest = heartbeat.checked_sub(SignedDuration::from_mins(5)).ok()?;
    let fitting = (-14 * 4..=12 * 4).filter_map(in_zone).find(|time| *time >= earliest);
    Some(fitting.map_or(local, |time| time.max(heartbeat)))
}
