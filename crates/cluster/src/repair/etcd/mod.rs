//! Repairs of etcd's membership. They need no API server, and journal to a local file.
//!
//! ```text
//! let examination = examine(&access, &snapshot, api, &journal)    reads only
//! snapshot.etcd = examination.facts()                              before the diagnosis
//! examination.amend(&mut diagnosis)                                what the rules cannot know
//! examination.repair_for(&finding)                                 for a Runner::local
//! ```
//!
//! Nothing remembers where a repair is. Before each step [`guards`] works out what is left from a
//! fresh [`View`], so a killed run is resumed by running it again.

mod backup;
mod case;
mod direct;
mod etcdctl;
mod guards;
mod guided;
mod host;
#[cfg(test)]
mod tests;
mod view;

use std::{ffi::OsString, path::PathBuf, time::Duration};

use futures::future::BoxFuture;
use unstick_model::{Diagnosis, Etcd, Finding, Role, Snapshot};

pub use self::case::{DATA_GONE, UNSTARTED};
use self::{case::Case, etcdctl::Etcdctl, guards::Change, view::View};
use super::{Api, Check, Error, Journal, Patience, Plan, Repair, Result, Run};

/// How to reach etcd, and where to keep what a repair writes.
#[derive(Clone, Debug, Default)]
pub struct Access {
    /// For a local `etcdctl`, which also gets this process's other `ETCDCTL_*` variables.
    pub endpoints: Option<String>,
    /// More variables for it.
    pub environment: Vec<(&'static str, OsString)>,
    /// The flags that point `oc` at the chosen cluster.
    pub oc_flags: Vec<String>,
    pub backups: PathBuf,
    /// How long to wait for a replaced member to start.
    pub start_timeout: Option<Duration>,
}

/// What a local `etcdctl` shows; `None` if no endpoint was chosen.
pub async fn read(access: &Access) -> Result<Option<Etcd>> {
    let Some(etcdctl) = Etcdctl::local(access) else { return Ok(None) };
    Ok(Some(View::take(&[etcdctl]).await?.facts()))
}

/// One look at etcd, and the repairs that it suggests.
pub struct Examination {
    site: Site,
    view: View,
    cases: Vec<Case>,
}

/// What every repair of one etcd shares.
#[derive(Clone)]
struct Site {
    access: Access,
    /// Tried in turn.
    routes: Vec<Etcdctl>,
    api: Option<Api>,
    /// An operator adds and promotes members here.
    openshift: bool,
}

/// `None` if there is no way to etcd, or on OpenShift no reason to enter its pods.
pub async fn examine(
    access: &Access,
    snapshot: &Snapshot,
    api: Option<&Api>,
    journal: &Journal,
) -> Result<Option<Examination>> {
    let routes = match Etcdctl::local(access) {
        Some(local) => vec![local],
        None if seems_unwell(snapshot) || case::has_open(journal) => {
            Etcdctl::in_pods(access, snapshot)
        }
        None => Vec::new(),
    };
    if routes.is_empty() {
        return Ok(None);
    }
    let view = View::take(&routes).await?;
    let cases = case::find(&view, journal);
    let openshift = snapshot.cluster_version.is_some()
        || access.endpoints.is_none()
        || !cases.is_empty() && view.etcdctl.holds_openshift().await?;
    let site = Site { access: access.clone(), routes, api: api.cloned(), openshift };
    Ok(Some(Examination { site, view, cases }))
}

fn seems_unwell(snapshot: &Snapshot) -> bool {
    let complains = snapshot.operators.named("etcd").is_some_and(|etcd| {
        etcd.condition_is("Available", false).or(etcd.condition_is("Degraded", true)).is_some()
    });
    complains || etcdctl::member_pods(snapshot).any(|pod| !pod.is_serving())
}

impl Examination {
    pub fn facts(&self) -> Etcd {
        self.view.facts()
    }

    pub fn is_well(&self) -> bool {
        self.cases.is_empty() && self.view.seats.iter().all(|seat| seat.healthy)
    }

    /// Adds what the member list and the journal show and the rules have not named.
    pub fn amend(&self, diagnosis: &mut Diagnosis) {
        // The learner of an unfinished replacement is no stray, and its member is not merely down.
        for case in self.cases.iter().filter(|case| case.began.is_some()) {
            let successor =
                self.view.successor_of(&case.target).map(|seat| case::Target::of(&self.view, seat));
            let names_it =
                |finding: &Finding| successor.as_ref().is_some_and(|it| it.is_named_by(finding));
            diagnosis
                .findings
                .retain(|finding| !finding.id.starts_with("etcd.") || !names_it(finding));
        }
        for case in &self.cases {
            if !diagnosis.findings.iter().any(|finding| case.is(finding)) {
                diagnosis.findings.push(case.finding(&self.view));
            }
        }
        // A member that is only announced goes first, since removing it is the smaller step.
        diagnosis.findings.sort_by_key(|finding| (finding.role, finding.id != UNSTARTED));
    }

    pub fn repair_for(&self, finding: &Finding) -> Option<Box<dyn Repair>> {
        let mut case = self.cases.iter().find(|case| case.is(finding))?.clone();

        case.is_proven |= finding.role != Role::Warning;
        Some(Box::new(MemberRepair { site: self.site.clone(), case }))
    }
}

struct MemberRepair {
    site: Site,
    case: Case,
}

impl Repair for MemberRepair {
    fn plan<'a>(&'a self, _: &'a Journal) -> BoxFuture<'a, Result<Option<Plan>>> {
        Box::pin(async {
            let (view, Some(changes)) = self.assess().await? else { return Ok(None) };
            let mut plan = self.case.plan(&view, self.site.api.is_some());
            if self.site.openshift {
                guided::describe(self, &view, &changes, &mut plan).await?;
            } else {
                direct::describe(self, &view, &changes, &mut plan);
            }
            Ok(Some(plan))
        })
    }

    fn run<'a>(&'a self, run: &'a mut Run<'_>) -> BoxFuture<'a, Result<String>> {
        Box::pin(async {
            let (view, changes) = self.assess().await?;
            let changes = changes.ok_or_else(|| self.recovered())?;
            if self.site.openshift {
                guided::carry_out(self, &view, &changes, run).await?;
            } else {
                direct::carry_out(self, &view, &changes, run).await?;
            }
            let view = self.look().await?;
            Ok(format!("{}; {}", self.case.achievement(), view.tally()))
        })
    }
}

impl MemberRepair {
    async fn look(&self) -> Result<View> {
        View::take(&self.site.routes).await
    }

    /// Reads afresh and checks every guard. Gives the changes that are left; `None` if healed.
    async fn assess(&self) -> Result<(View, Option<Vec<Change>>)> {
        let hosts = match &self.site.api {
            Some(api) => host::nodes_and_machines(api).await?,
            None => Snapshot::default(),
        };
        // Last, so that nothing comes between this look and the step that rests on it.
        let view = self.look().await?;
        let changes = guards::changes_left(&self.case, &view, &hosts, self.site.openshift)?;
        Ok((view, changes))
    }

    fn recovered(&self) -> Error {
        Error::Refused(format!("{} needs no repair any more, and is left alone", self.case.target))
    }

    /// Whether `holds` is true of a fresh view. An etcd that does not answer is a "not yet".
    async fn check(&self, holds: impl Fn(&View) -> bool, otherwise: &str) -> Result<Check> {
        Ok(match self.look().await {
            Ok(view) if holds(&view) => Check::Holds,
            Ok(_) => Check::NotYet(otherwise.into()),
            Err(silent) => Check::NotYet(silent.to_string()),
        })
    }

    /// Waits for something that is not unstick's to do, and leaves the rest to a later run.
    async fn wait(
        &self,
        run: &mut Run<'_>,
        limit: Duration,
        holds: impl Fn(&View) -> bool,
        what: &str,
    ) -> Result<()> {
        let deadline = tokio::time::Instant::now() + limit;
        let mut patience = Patience::new(limit);
        while let Check::NotYet(seen) = self.check(&holds, what).await? {
            run.progress(&seen);
            if !patience.pause().await || tokio::time::Instant::now() > deadline {
                return Err(Error::Refused(format!("{seen}; run this again to go on")));
            }
        }
        Ok(())
    }

    async fn wait_for_full_health(&self, run: &mut Run<'_>, limit: Duration) -> Result<()> {
        let target = &self.case.target;
        let is_whole = |view: &View| {
            view.successor_of(target).is_some_and(|seat| seat.is_voter())
                && view.voters().all(|seat| seat.healthy)
        };
        let what = format!(
            "waiting for {} to be a voter again, and for every voter to be healthy",
            target.name
        );
        self.wait(run, limit, is_whole, &what).await
    }
}
