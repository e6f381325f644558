//! Output that no longer shows this cluster: the command was run again, or run somewhere else.

use std::{
    collections::BTreeMap,
    hash::{DefaultHasher, Hash, Hasher},
};

use super::{
    command::{Command, Verb},
    text::{Row, look},
};

/// The lines from `first` to `last` are not to be read.
pub struct Outdated {
    pub first: u32,
    pub last: u32,
    pub why: Why,
}

#[derive(Clone, Copy)]
pub enum Why {
    /// Further down, the same command shows something else.
    RunAgain,
    /// As above, but further up: a mail quotes what it answers.
    Answered,
    OtherCluster,
}

/// What follows a `get`'s table was pasted from another command, which its rerun does not answer.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Table {
    None,
    Expected,
    Begun,
    Ended,
}

struct Run {
    /// Equal for runs that ask for the same thing; `None` if its output is history anyway.
    question: Option<(String, Option<String>, Option<String>)>,
    /// Its first and last line of output.
    lines: Option<(u32, u32)>,
    /// Of its words, without the ages and counts that change by themselves.
    gist: DefaultHasher,
    failed: bool,
    table: Table,
    silence_answers: bool,
    /// How many quoted mails lie above it.
    depth: usize,
    elsewhere: bool,
}

#[derive(Default)]
pub struct Runs {
    all: Vec<Run>,
    depth: usize,
    elsewhere: bool,
}

impl Runs {
    pub fn begin(&mut self, command: &Command) {
        let text = command.text.clone().unwrap_or_default();
        let is_log = ["journalctl", "dmesg", "log"].iter().any(|word| text.contains(word));
        // Events expire, so only a search for the same ones is asked anew.
        let of_events = command.asks_for("Event");
        let (asks_for_state, silence_answers) = match command.verb {
            Verb::Get | Verb::Describe | Verb::Upgrade => {
                (!of_events || command.filtered, !of_events && text.contains("grep"))
            }
            Verb::Shell => (false, false),
            _ if text.ends_with("alarm list") => (true, true),
            _ => (text.contains("member list") || (command.node.is_some() && !is_log), false),
        };
        self.all.push(Run {
            question: asks_for_state
                .then(|| (text, command.namespace.clone(), command.node.clone())),
            lines: None,
            gist: DefaultHasher::new(),
            failed: false,
            table: if command.verb == Verb::Get { Table::Expected } else { Table::None },
            silence_answers,
            depth: self.depth,
            elsewhere: self.elsewhere,
        });
    }

    /// `is_block` if a reader took the rows; any others may be a remark, unless they follow closely.
    pub fn add_output(&mut self, rows: &[Row], is_block: bool) {
        let (Some(run), Some(first), Some(last)) = (self.all.last_mut(), rows.first(), rows.last())
        else {
            return;
        };
        let is_table = is_block && first.body().starts_with("NAME");
        run.table = match (run.table, is_table) {
            (Table::Expected | Table::Begun, true) => Table::Begun,
            (Table::Begun, false) => Table::Ended,
            (table, _) => table,
        };
        if run.table == Table::Ended {
            return;
        }
        if !is_block && run.lines.is_some_and(|(_, end)| first.number > end + 1) {
            return;
        }
        run.failed |= run.lines.is_none() && look::is_failure(first.body());
        run.lines = Some((run.lines.map_or(first.number, |(first, _)| first), last.number));
        let lasting = rows.iter().flat_map(|row| look::lasting_words(&row.text));
        lasting.for_each(|word| word.hash(&mut run.gist));
    }

    /// Whether `text` begins a quoted mail, below which everything is older.
    pub fn enters_quotation(&mut self, text: &str) -> bool {
        let begins = text.contains("-Original Message-")
            || (text.starts_with("On ") && text.ends_with(" wrote:"));
        self.depth += usize::from(begins);
        begins
    }

    /// Takes a line that is no command's output.
    pub fn add_remark(&mut self, text: &str) {
        const OTHER: [&str; 5] = ["healthy", "working", "other", "different", "second"];
        let lower = text.to_lowercase();
        let names_another =
            |(before, _): (&str, &str)| OTHER.iter().any(|word| before.ends_with(word));
        self.elsewhere = lower.ends_with(':')
            && ["comparison", "reference", "compare"].iter().any(|word| lower.contains(word))
            && lower.split_once(" cluster").is_some_and(names_another);
    }

    /// In the order of the page.
    pub fn outdated(&self) -> Vec<Outdated> {
        let answered = |run: &&Run| !run.failed && (run.lines.is_some() || run.silence_answers);
        let mut newest: BTreeMap<_, &Run> = BTreeMap::new();
        for run in self.all.iter().filter(|run| !run.elsewhere).filter(answered) {
            let known = newest.entry(&run.question).or_insert(run);
            if run.depth == known.depth {
                *known = run;
            }
        }
        let outdated = self.all.iter().filter_map(|run| {
            let (first, last) = run.lines?;
            let why = match newest.get(&run.question).filter(|_| run.question.is_some()) {
                _ if run.elsewhere => Why::OtherCluster,
                Some(newest) if newest.gist.finish() == run.gist.finish() => return None,
                Some(newest) if newest.depth < run.depth => Why::Answered,
                // An error that follows an answer is news, and the answer is the last there is.
                Some(newest) if newest.lines.is_none_or(|(at, _)| at > first) => Why::RunAgain,
                _ => return None,
            };
            Some(Outdated { first, last, why })
        });
        outdated.collect()
    }
}
