//! Dates the log lines whose time has no year.

use jiff::{civil::DateTime, tz::Offset};
use unstick_model::{Moment, SignedDuration, Snapshot, Timestamp};

use super::text::Row;
use crate::stamp;

/// A line with no year is dated only by a date that is at most this far from it.
const NEAR: SignedDuration = SignedDuration::from_hours(60 * 24);

#[derive(Default)]
pub struct Yearless(Vec<(usize, DateTime)>);

impl Yearless {
    /// `line` is its place in the snapshot.
    pub fn add(&mut self, line: usize, time: DateTime) {
        self.0.push((line, time));
    }

    /// Gives klog and journal lines the year of a date near them. With none near, a line's age is
    /// counted from the newest such line, which invents no date and moves no other fact's age.
    pub fn date_lines(&self, snapshot: &mut Snapshot, rows: &[Row]) {
        if self.0.is_empty() {
            return;
        }
        let anchors = [snapshot.captured, snapshot.latest, newest_date_mentioned(rows)];
        let mut undated = Vec::new();
        for &(line, time) in &self.0 {
            match anchors.iter().flatten().find_map(|anchor| near(time, *anchor)) {
                Some(date) => {
                    snapshot.lines[line].time = Some(Moment::At(date));
                    snapshot.saw_time(date);
                }
                None => undated.push((line, time)),
            }
        }
        let Some(newest) = undated.iter().map(|(_, time)| *time).max() else { return };
        for (line, time) in undated {
            let age = newest.duration_since(time);
            snapshot.lines[line].time = (age <= NEAR).then_some(Moment::Ago(age));
        }
    }
}

fn near(time: DateTime, anchor: Timestamp) -> Option<Timestamp> {
    let year = Offset::UTC.to_datetime(anchor).year();
    let dated = |year| stamp::at_offset(time.with().year(year).build().ok()?, 0);
    (year - 1..=year + 1).filter_map(dated).find(|date| date.duration_since(anchor).abs() <= NEAR)
}

fn newest_date_mentioned(rows: &[Row]) -> Option<Timestamp> {
    let dates = rows.iter().flat_map(|row| {
        row.text.match_indices("20").filter_map(|(at, _)| stamp::iso_date(&row.text[at..]))
    });
    dates.max()
}
