//! `--history`: the cluster's journal and the local one of etcd repairs, as one.

use super::{reports::History, session::Session};
use crate::exit::{Outcome, Result};

impl Session<'_> {
    pub async fn print_history(&self) -> Result<Outcome> {
        // Says at once why an API server does not answer, and learns the names to redact.
        let reached = self.diagnose().await;
        let (mut journal, mut place) =
            (self.etcd.runner.journal().await?, self.etcd.runner.journal_place());
        if journal.entries.is_empty() {
            reached?;
        }
        if self.api_answers.get() {
            let local =
                if journal.entries.is_empty() { String::new() } else { format!(" and {place}") };
            place = self.runner.journal_place() + &local;
            journal.entries.extend(self.runner.journal().await?.entries);
            journal.entries.sort_by_key(|entry| entry.started);
        }
        journal.entries.retain(|entry| self.args.picks(&entry.key));
        self.print(&History { place, journal })?;
        Ok(Outcome::Well)
    }
}
