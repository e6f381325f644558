//! What an earlier run left unfinished.

use unstick_cluster::repair::{Entry, Error};
use unstick_model::{Remedy, Step};

use super::{
    reports::{Item, Outcome},
    session::Session,
};
use crate::exit::Result;

impl Session<'_> {
    pub(super) async fn resume(&self) -> Result<Vec<Item>> {
        if !self.args.dry_run {
            // What is left of an etcd repair is found and planned afresh, so its entry is only closed.
            // A journal that is locked or damaged stops that plan, with the reason.
            drop(self.etcd.runner.resume(|_| false).await);
        }
        if !self.api_answers.get() {
            return Ok(Vec::new());
        }
        let journal = self.runner.journal().await.unwrap_or_default();
        let Some(entry) = journal.unfinished().find(|entry| self.args.picks(&entry.key)) else {
            return Ok(Vec::new());
        };
        let mut item = offer_to_resume(entry);
        if !self.consent(&mut item).await? {
            return Ok(vec![item]);
        }
        let resuming = self.runner.resume(|unfinished| unfinished.id == entry.id);
        Ok(match self.while_active(&self.runner, resuming).await {
            Ok(reports) => (reports.into_iter())
                .map(|report| Item::new(&report.key, Outcome::Unfinished, "").reported(report))
                .collect(),
            Err(busy @ Error::Busy(_)) => vec![item.ended(Outcome::Busy, busy)],
            Err(error) => vec![item.ended(Outcome::Unfinished, error)],
        })
    }
}

fn offer_to_resume(entry: &Entry) -> Item {
    let description = "See its last step through, then check every guard again and do the rest";
    let plan = Remedy {
        safety: entry.safety,
        risk: "As when it was agreed to. If it is still running elsewhere, it is left alone."
            .into(),
        steps: vec![Step { description: description.into(), command: None }],
        verify: Vec::new(),
        never: Vec::new(),
    };
    let (id, actors) = (entry.id, entry.actors.join(", "));
    let message = format!("repair {id} ({actors}, {:.0}) is unfinished", entry.started);
    Item { plan: Some(plan), ..Item::new(&entry.key, Outcome::Planned, message) }
}
