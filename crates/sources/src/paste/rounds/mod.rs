//! Where time passed, or someone changed something, between two pieces of output.

mod wording;

use std::{
    cmp::Reverse,
    collections::HashMap,
    hash::{DefaultHasher, Hash, Hasher},
};

use unstick_model::{Line, Thread, Voice};

use self::wording::*;
use super::{
    command::Command,
    text::{Row, look},
};

/// Within this, a chat is still asking for output rather than waiting for a repair to take.
const MINUTES_OF_ONE_LOOK: u16 = 10;

#[derive(Default)]
pub struct Rounds {
    /// Each one's first line, and how many quoted mails lie above it.
    starts: Vec<(u32, usize)>,
    depth: usize,
    /// The next output begins a round.
    due: bool,
    /// The command that is being read changes the cluster and has not failed, or its answer has
    /// changed since.
    changing: bool,
    /// The minute of the day at which the round began, if someone gave it.
    clock: Option<u16>,
    newest_first: bool,
    /// Hashes of a table's header with a row's name, and of what the row last said.
    rows: HashMap<u64, u64>,
}

impl Rounds {
    pub fn begin(&mut self, command: &Command) {
        self.due |= self.changing;
        self.changing = command.text.as_deref().is_some_and(makes_a_change);
    }

    /// An object that a table shows in another state than before has had time to change.
    pub fn add_block(&mut self, rows: &[Row]) {
        let Some((header, body)) = rows.split_first() else { return };
        if header.body().starts_with("NAME") {
            let names = 1 + usize::from(header.body().starts_with("NAMESPACE"));
            let columns = hash(words(header.body()));
            for row in body {
                let name = columns ^ hash(words(row.body()).take(names));
                let state = hash(look::lasting_words(row.body()));
                self.due |= self.rows.insert(name, state).is_some_and(|before| before != state);
            }
        }
        self.add_output(header);
    }

    fn add_output(&mut self, row: &Row) {
        if std::mem::take(&mut self.due) || self.starts.is_empty() {
            self.starts.push((row.number, self.depth));
        }
        self.changing &= !look::is_failure(row.body());
    }

    /// Takes a line that no block reader took. A comment's heading can pass for output, and so can
    /// a chat's time stamps.
    pub fn add_line(&mut self, row: &Row, line: &Line, after_blank: bool) {
        let (text, is_prose) = (&line.text, line.context.voice == Voice::Prose);
        let opens_with_time = words(text).next().and_then(time_of_day).is_some();
        let stands_alone = after_blank && words(text).nth(2 * WORDS_OF_A_HEADING).is_none();
        if !is_prose && (!(opens_with_time || stands_alone) || look::is_machine(text)) {
            return self.add_output(row);
        }
        let lower = text.to_lowercase();
        let is_dated = heads_an_entry(&lower) || tells_of_later(&lower);
        if !(is_prose || opens_with_time || is_dated) {
            return self.add_output(row);
        }
        self.newest_first |= puts_the_newest_first(&lower);
        self.due |= std::mem::take(&mut self.changing)
            | self.clock_has_moved(&lower)
            | (is_dated || tells_of_a_change(&lower));
    }

    fn clock_has_moved(&mut self, lower: &str) -> bool {
        let Some(now) = words(lower).take(WORDS_OF_A_HEADING).find_map(time_of_day) else {
            return false;
        };
        let moved = self.clock.is_none_or(|then| then.abs_diff(now) >= MINUTES_OF_ONE_LOOK);
        if moved {
            self.clock = Some(now);
        }
        moved
    }

    /// The output here was replaced by a later run of its command.
    pub fn add_replaced(&mut self, row: &Row) {
        self.add_output(row);
        self.changing = true;
    }

    pub fn enter_quotation(&mut self) {
        self.depth += 1;
        self.due = true;
    }

    /// `None` if all the output is of one time.
    pub fn thread(&self) -> Option<Thread> {
        let mut by_age: Vec<_> = self.starts.iter().collect();
        if !self.newest_first {
            by_age.sort_by_key(|(line, depth)| (*depth, Reverse(*line)));
        }
        let mut rounds: Vec<_> = by_age.into_iter().map(|(line, _)| *line).zip(0..).collect();
        rounds.sort_unstable();
        (rounds.len() > 1).then_some(Thread { rounds })
    }
}

fn hash<'t>(words: impl Iterator<Item = &'t str>) -> u64 {
    let mut hasher = DefaultHasher::new();
    words.for_each(|word| word.hash(&mut hasher));
    hasher.finish()
}

#[cfg(test)]
mod tests {
    use crate::{Options, paste};

    /// How many rounds are newer than the first of two tables that have `between` between them.
    fn newer(between: &str) -> Option<usize> {
        let table = |node| {
            format!(
                "$ oc get node {node}\nNAME STATUS ROLES AGE VERSION\n{node} Ready worker 9d v1.28.7\n"
            )
        };
        let text = format!("{}\n{between}\n\n{}", table("w1"), table("w2"));
        let snapshot = paste::read("a", text.as_bytes(), &Options::default()).unwrap();
        snapshot.threads.get("a").map(|thread| thread.rounds_after(3))
    }

    #[test]
    fn time_or_a_change_begins_a_round() {
        for between in [
            "[09:41] kim: here it is",
            "Comment 3 by the customer",
            "Tuesday",
            "#3 (customer)",
            "4 March",
            "$ oc get csr\n\ntry 2",
            "NAME STATUS ROLES AGE VERSION\nw1 NotReady worker 9d v1.28.7",
            "Two hours later we see this.",
            "We restarted the kubelet.",
            "$ oc adm uncordon w3\nnode/w3 uncordoned",
        ] {
            assert_eq!(newer(between), Some(1), "{between}");
        }
    }

    #[test]
    fn more_of_the_same_look_does_not() {
        for between in [
            "And here is the other node.",
            "Jun 17 08:02:11 w1 kubelet[20]: removed a container",
            "$ oc delete pod web-0\nError from server (Forbidden): no",
            "$ oc get pods | grep delete",
            "NAME STATUS ROLES AGE VERSION\nw1 Ready worker 10d v1.28.7",
            "$ timedatectl\nLocal time: Tue 2024-03-05 08:44:02 UTC",
        ] {
            assert_eq!(newer(between), None, "{between}");
        }
    }

    #[test]
    fn a_few_minutes_of_chat_are_one_look() {
        let rounds = |time| {
            let row = "NAME STATUS ROLES AGE VERSION\nw1 Ready worker 9d v1.28.7";
            let text = format!("[10:02] kim:\n{row}\n\n[{time}] kim:\n{row}\n");
            paste::read("a", text.as_bytes(), &Options::default()).unwrap().threads.len()
        };
        assert_eq!((rounds("10:07"), rounds("10:40")), (0, 1));
    }

    #[test]
    fn what_is_quoted_or_said_to_be_older_is_older() {
        assert_eq!(newer("On Monday, Kim wrote:"), Some(0));
        assert_eq!(newer("Comment 1 (the portal lists the newest first)"), Some(0));
    }
}
