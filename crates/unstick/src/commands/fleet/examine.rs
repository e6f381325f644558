//! One cluster's row, whatever goes wrong with it.

use std::panic::{AssertUnwindSafe, catch_unwind};

use unstick_cluster::ReadOptions;
use unstick_model::Snapshot;
use unstick_preflight::Version;
use unstick_report::{
    PrivateNames,
    fleet::{Fleet, Site, SiteVerdict, Task},
    protect,
};
use unstick_sources::Options;

use super::{
    state::Record,
    targets::{Source, Target},
};
use crate::{commands::preflight, config::Config, exit::Result};

/// Stands for a cluster's own name inside its redacted row.
const HIDDEN_INPUT: &str = "INPUT";

pub struct Examiner<'a> {
    pub task: Task,
    pub to: Option<&'a Version>,
    pub options: Options,
    pub config: &'a Config,
    pub redact: bool,
}

impl Examiner<'_> {
    pub fn record(&self, target: &Target) -> Record {
        // Taken first, so that an input that changes while it is read is read again next time.
        let input = target.fingerprint();
        let examined = catch_unwind(AssertUnwindSafe(|| self.examine(target)));
        let (site, names) = (examined.unwrap_or_else(|_| Err("unstick failed on it".into())))
            .unwrap_or_else(|error| {
                (Site::unreadable("", error.to_string()), PrivateNames::default())
            });
        Record {
            input,
            site: Site { name: target.name.clone(), ..self.protect(site, &target.name, &names) },
        }
    }

    fn examine(&self, target: &Target) -> Result<(Site, PrivateNames)> {
        let snapshot = self.read(&target.source)?;
        let site = match self.task {
            Task::Diagnose => Site::diagnosed("", self.config.diagnose(&snapshot)),
            Task::Preflight => {
                Site::forecast("", preflight::configured_forecast(&snapshot, self.to, self.config))
            }
        };
        Ok((site, if self.redact { PrivateNames::of(&snapshot) } else { PrivateNames::default() }))
    }

    fn read(&self, source: &Source) -> Result<Snapshot> {
        let is_preflight = self.task == Task::Preflight;
        match source {
            Source::Live(cluster) => cluster.read(ReadOptions { preflight: is_preflight }),
            Source::Path(path) => {
                let options = self.options.clone();
                let options = if is_preflight { preflight::needs(options) } else { options };
                Ok(unstick_sources::read(std::slice::from_ref(path), &options)?)
            }
        }
    }

    /// Masks secrets before the row reaches the state file, and redacts it while its cluster's
    /// names are still known.
    fn protect(&self, mut site: Site, name: &str, names: &PrivateNames) -> Site {
        if self.redact {
            let of_findings = site.findings.iter_mut().flat_map(|finding| &mut finding.evidence);
            let evidence =
                of_findings.chain(site.known.iter_mut().flat_map(|known| &mut known.evidence));
            let error = (site.verdict == SiteVerdict::Unreadable).then_some(&mut site.headline);
            for text in evidence.map(|evidence| &mut evidence.source).chain(error) {
                *text = text.replace(name, HIDDEN_INPUT);
            }
        }
        let row = Fleet::new(self.task, vec![site], Vec::new());
        match protect(&row, self.redact.then_some(names)) {
            Ok(mut row) => row.clusters.remove(0),
            Err(error) => Site::unreadable("", error.to_string()),
        }
    }
}

/// Numbers the clusters in the order of their names, which are private too.
pub fn hide_names(sites: &mut [Site]) {
    sites.sort_by(|a, b| a.name.cmp(&b.name));
    let digits = sites.len().to_string().len();
    for (site, number) in sites.iter_mut().zip(1..) {
        site.name = format!("SITE-{number:0digits$}");
    }
}
