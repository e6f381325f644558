use super::{ACCEPTED, STATUS};
use crate::rule::prelude::*;

rule! {
    /// The cluster's version is not in its channel, so no update is offered.
    ///
    /// The update service answers, and is not at fault. The channel was changed before the version
    /// was promoted to it, or the version is a nightly or was withdrawn. An update that is running,
    /// or was requested by image, does not need the channel.
    id: "update.version-not-in-channel",
    reach: Reach::Cluster,
    patience: Patience::None,
    effects: &[],
    plan: Plan {
        safety: Safety::Manual,
        risk: "none: choosing a channel starts no update",
        never: &["force an update along a path that no channel offers"],
        steps: &[
            note(
                "Find a channel that holds the present version: usually that of its own minor \
                 release, or a fast or candidate one.",
            ),
            step("Switch to it.", "oc adm upgrade channel --allow-explicit-channel <channel>"),
        ],
        verify: ACCEPTED,
    },
    next: STATUS,
}

fn check(facts: &Facts) -> Vec<Draft> {
    let signals = facts.any_of(&[Sign::VersionNotInChannel]);
    // Whoever pastes this with no other status is asking about it.
    let alone =
        facts.pace == Pace::Unknown && facts.snapshot.operators.is_empty() && !facts.wholesale;
    let wanted = alone || facts.has(Sign::RequestUnresolved) || facts.has(Sign::ReportedRefusal);
    if signals.is_empty() || facts.release_is_rolling_out() || !facts.refusals().is_empty() {
        return Vec::new();
    }
    let channel = signals.iter().find_map(|signal| signal.name.as_deref()).unwrap_or("that is set");
    let summary =
        format!("no update is offered: the cluster's version is not in channel {channel}.");
    let draft = Draft::version(summary)
        .shown_by(signals)
        .possible_if(wanted && !facts.has(Sign::RequestUnresolved), "No failed request is shown.");
    vec![draft.standing_if(!wanted, Standing::Forecast)]
}

#[test]
fn is_a_warning_until_an_update_is_wanted() {
    use crate::testing::*;
    let status = output(
        "oc adm upgrade",
        "Cluster version is 4.15.2\n\nwarning: Cannot display available updates:\n  \
         Reason: VersionNotFound\n  Message: Unable to retrieve available updates: currently \
         reconciling cluster version 4.15.2 not found in the \"stable-4.16\" channel",
    );
    fires(&RULE, &format!("We cannot upgrade.\n\n{status}"), "stable-4.16");
    plays(&RULE, unstick_model::Role::Warning, &status);
}
