//! The order in time of a paste's output.

/// A paste whose output was taken in several rounds, with time or a change between them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Thread {
    /// In the order of the page: a round's first line, and how many rounds are newer.
    pub rounds: Vec<(u32, usize)>,
}

impl Thread {
    /// How many rounds are newer than the one that holds `line`.
    pub fn rounds_after(&self, line: u32) -> usize {
        let next = self.rounds.partition_point(|(first, _)| *first <= line);
        self.rounds.get(next.saturating_sub(1)).map_or(0, |(_, newer)| *newer)
    }
}
