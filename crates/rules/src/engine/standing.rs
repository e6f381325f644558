//! Moving is not stuck: a finding needs a dead end, or enough elapsed time.

use super::Item;
use crate::{
    draft::{Draft, Standing},
    facts::{Facts, Pace, Speaker},
    patience::{Age, Patience},
    rule::{Reach, Rule},
};

pub fn settle(facts: &Facts, rule: &'static Rule, draft: Draft) -> Item {
    let (standing, draft) = match draft.standing {
        Some(Standing::Lasting | Standing::Latent) | None if !draft.firm => (Standing::Echo, draft),
        Some(standing) => (standing, draft),
        None => by_age(facts, rule, draft),
    };
    let (reported, logged) = (!draft.printed, !draft.firm && rule.is_cause());
    let draft = draft
        .likely_if(reported, "Only the reporter says so; no command's output shows it.")
        .likely_if(logged, "Only recent log lines or events show it.");
    Item { rule, draft, standing }
}

fn by_age(facts: &Facts, rule: &Rule, draft: Draft) -> (Standing, Draft) {
    let (Patience::Unusual(limit) | Patience::Routine(limit)) = rule.patience else {
        return (Standing::Lasting, draft);
    };
    let routine = matches!(rule.patience, Patience::Routine(_));
    let young = draft.age.is_under(limit);
    let one_line =
        draft.age == Age::default() && draft.scope.speakers.iter().eq([&Speaker::Output]);
    let routine = routine || (one_line && facts.pace == Pace::Moving && facts.is_dated());
    let alone = facts.snapshot.nodes.is_empty() && facts.snapshot.operators.is_empty();
    match facts.pace {
        _ if draft.age.reaches(limit) => (Standing::Lasting, draft),
        Pace::Moving if young || routine || facts.update_age().is_under(limit) => {
            (Standing::Passing, draft)
        }
        // Someone may have just deleted the pod, which makes an old fault look new.
        Pace::Stalled if young && !routine => (Standing::Echo, draft),
        Pace::Stalled if young && rule.reach == Reach::Workload && rule.is_cause() => {
            (Standing::Echo, draft.possible_if(true, "It is new, and may yet pass."))
        }
        Pace::Unknown if young && alone && !facts.wholesale && !facts.is_rolling() => {
            (Standing::Lasting, draft.possible_if(rule.is_cause(), "It is new, and may yet pass."))
        }
        _ if young => (Standing::Passing, draft),
        _ => {
            let unproven = routine && rule.is_cause();
            (Standing::Lasting, draft.likely_if(unproven, "How long this has lasted is not shown."))
        }
    }
}
