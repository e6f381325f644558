//! Picks the lines that rules ask for out of logs of any size.

use std::{
    collections::{BTreeMap, VecDeque},
    io::Read,
    ops::Range,
    sync::Arc,
};

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use jiff::{civil, tz::Offset};
use memchr::{memchr, memchr_iter, memrchr};
use unstick_model::{
    About, Context, LOG_LINES_PER_PHRASE, LOG_TAIL_BYTES, Line, Moment, Origin, SignedDuration,
    Text, Timestamp, Voice,
};

use crate::stamp;

/// Of a longer line, only this much around the phrase is kept.
const LONGEST_LINE: usize = LOG_TAIL_BYTES;
/// Pairs of a phrase and a host. Only a file that is not a journal has more.
const MOST_GROUPS: usize = 20_000;

pub struct Picker(Option<AhoCorasick>);

/// A line that holds a phrase.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picked {
    /// From 1.
    pub number: u64,
    pub text: Arc<str>,
}

impl Picker {
    pub fn new(phrases: &[&str]) -> Self {
        let phrases: Vec<_> = phrases.iter().filter(|phrase| !phrase.is_empty()).collect();
        let automaton = AhoCorasick::builder().kind(Some(AhoCorasickKind::DFA)).build(&phrases);
        Self(automaton.ok().filter(|_| !phrases.is_empty()))
    }

    /// The last few lines with each phrase, in order, numbered from the start of `log`.
    pub fn pick(&self, log: &[u8]) -> Vec<Picked> {
        let mut scan = self.scan(false);
        scan.feed(log);
        scan.finish()
    }

    /// With `by_host`, the lines of a journal are counted for each of its hosts.
    pub(crate) fn scan(&self, by_host: bool) -> Scan<'_> {
        Scan { picker: self, by_host, lines: 0, kept: BTreeMap::new() }
    }
}

pub(crate) struct Scan<'p> {
    picker: &'p Picker,
    by_host: bool,
    lines: u64,
    kept: BTreeMap<(usize, String), VecDeque<Picked>>,
}

impl Scan<'_> {
    /// Takes the next whole lines of the log.
    pub fn feed(&mut self, block: &[u8]) {
        let Some(phrases) = &self.picker.0 else { return };
        let (mut counted, mut from) = (0, 0);
        while let Some(hit) = phrases.find(&block[from..]) {
            let at = from + hit.start();
            let start = memrchr(b'\n', &block[..at]).map_or(0, |found| found + 1);
            from = memchr(b'\n', &block[at + 1..]).map_or(block.len(), |found| at + 1 + found);
            self.lines += count_lines(&block[counted..start]);
            counted = start;
            self.keep(phrases, &block[clip(start..from, at)]);
        }
        self.lines += count_lines(&block[counted..]);
    }

    fn keep(&mut self, phrases: &AhoCorasick, line: &[u8]) {
        let text: Arc<str> = String::from_utf8_lossy(line).trim_end().into();
        let host = self.by_host.then(|| journal_line(&text)).flatten().map_or("", |line| line.host);
        let picked = Picked { number: self.lines + 1, text: text.clone() };
        for hit in phrases.find_overlapping_iter(line) {
            let group = (hit.pattern().as_usize(), host.to_owned());
            if self.kept.len() >= MOST_GROUPS && !self.kept.contains_key(&group) {
                continue;
            }
            let last = self.kept.entry(group).or_default();
            if last.back().is_none_or(|known| known.number != picked.number) {
                last.push_back(picked.clone());
                last.drain(..last.len().saturating_sub(LOG_LINES_PER_PHRASE));
            }
        }
    }

    pub fn finish(self) -> Vec<Picked> {
        let mut picked: Vec<_> = self.kept.into_values().flatten().collect();
        picked.sort_by_key(|line| line.number);
        picked.dedup_by_key(|line| line.number);
        picked
    }
}

fn clip(line: Range<usize>, phrase: usize) -> Range<usize> {
    let start = line.start.max(phrase.saturating_sub(LONGEST_LINE / 2));
    if line.len() > LONGEST_LINE { start..line.end.min(start + LONGEST_LINE) } else { line }
}

fn count_lines(bytes: &[u8]) -> u64 {
    memchr_iter(b'\n', bytes).count() as u64
}

/// The end of a log that goes by in pieces.
#[derive(Default)]
pub(crate) struct Tail {
    /// Up to one byte more than the tail, which tells whether it starts with a whole line.
    bytes: Vec<u8>,
    lines_before: u64,
}

impl Tail {
    pub const BYTES: usize = LOG_TAIL_BYTES + 1;

    /// Reads to the end of `log`, or to its first error.
    pub fn of(log: &mut dyn Read) -> Self {
        let (mut tail, mut buffer) = (Self::default(), [0; 2 * LOG_TAIL_BYTES]);
        while let Ok(read @ 1..) = log.read(&mut buffer) {
            tail.feed(&buffer[..read]);
        }
        tail
    }

    pub fn feed(&mut self, piece: &[u8]) {
        let (passed, kept) = piece.split_at(piece.len().saturating_sub(Self::BYTES));
        let excess = (self.bytes.len() + kept.len()).saturating_sub(Self::BYTES);
        self.lines_before += count_lines(&self.bytes[..excess]) + count_lines(passed);
        self.bytes.drain(..excess);
        self.bytes.extend_from_slice(kept);
    }

    pub fn pick(&self, picker: &Picker) -> Vec<Picked> {
        // A line that began before the tail has lost its time, so it is left out.
        let partial = memchr(b'\n', &self.bytes).filter(|_| self.bytes.len() == Self::BYTES);
        let mut scan = picker.scan(false);
        scan.lines = self.lines_before + u64::from(partial.is_some());
        scan.feed(&self.bytes[partial.map_or(0, |end| end + 1)..]);
        scan.finish()
    }
}

impl Picked {
    /// A line of a pod's log, without the time that the kubelet put in front.
    pub fn into_pod_line(self, source: &Arc<str>, context: &Arc<Context>) -> Line {
        let stamped =
            self.text.split_once(' ').and_then(|(time, rest)| Some((time.parse().ok()?, rest)));
        let (time, words) = stamped.map_or((None, &*self.text), |(time, rest)| (Some(time), rest));
        Line {
            text: self.cite(words, source),
            time: time.map(Moment::At),
            context: context.clone(),
        }
    }

    /// A line of a journal, from the unit's name on. It has no year, so `now` supplies one.
    pub fn into_host_line(
        self,
        source: &Arc<str>,
        node: Option<&str>,
        now: Option<Timestamp>,
    ) -> Line {
        let line = journal_line(&self.text);
        let node = node.or(line.as_ref().map(|line| line.host)).map(str::to_owned);
        let context =
            Context { voice: Voice::Log, about: About { node, ..About::default() }, command: None };
        Line {
            text: self.cite(line.as_ref().map_or(&self.text, |line| line.words), source),
            time: line.and_then(|line| line.time(now?)).map(Moment::At),
            context: Arc::new(context),
        }
    }

    fn cite(&self, words: &str, source: &Arc<str>) -> Text {
        let number = u32::try_from(self.number).unwrap_or(u32::MAX);
        Text::new(words.to_owned(), Origin::at_line(source, number, &self.text))
    }
}

/// `Aug 03 09:17:42.077259 master-0 crio[1502]: …`
struct JournalLine<'a> {
    month: i8,
    day: i8,
    clock: civil::Time,
    host: &'a str,
    words: &'a str,
}

fn journal_line(line: &str) -> Option<JournalLine<'_>> {
    let (month, rest) = line.split_once(' ')?;
    let mut fields = rest.trim_start().splitn(4, ' ');
    Some(JournalLine {
        month: stamp::month(month)?,
        day: fields.next()?.parse().ok()?,
        clock: fields.next()?.parse().ok()?,
        host: fields.next()?,
        words: fields.next()?,
    })
}

impl JournalLine<'_> {
    /// The last such date that is not well after `now`. Nodes keep their clocks in UTC.
    fn time(&self, now: Timestamp) -> Option<Timestamp> {
        let limit = now.checked_add(SignedDuration::from_hours(24)).ok()?;
        let year = Offset::UTC.to_datetime(limit).year();
        (year.saturating_sub(4)..=year)
            .rev()
            .filter_map(|year| civil::Date::new(year, self.month, self.day).ok())
            .filter_map(|date| Offset::UTC.to_timestamp(date.to_datetime(self.clock)).ok())
            .find(|time| *time <= limit)
    }
}
