use unstick_cluster::Unreachable;
use unstick_model::Snapshot;
use unstick_report::PrivateNames;

use crate::{
    exit::{Outcome, Result},
    input::InputArgs,
    output::OutputArgs,
};

/// Name the root cause of a stuck upgrade, with its proof, its effects and its repair
///
/// Exits 0 if the cluster is healthy or updating normally, and 1 if it is broken or the input is
/// not enough to tell. Changes nothing.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    input: InputArgs,
}

impl Args {
    pub fn run(self) -> Result<Outcome> {
        let (diagnosis, snapshot) = match self.input.snapshot() {
            Ok(snapshot) => (unstick_rules::diagnose(&snapshot), snapshot),
            Err(error) => (error.downcast::<Unreachable>()?.diagnosis(), Snapshot::default()),
        };
        self.output.print(&diagnosis, &PrivateNames::of(&snapshot))?;
        Ok(Outcome::well_if(diagnosis.verdict.is_well()))
    }
}
