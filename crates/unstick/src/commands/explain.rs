use unstick_report::layout;

use crate::{
    exit::{Outcome, Result},
    output::FormatArgs,
    suggest,
};

/// Describe one cause: how it comes about, and what it leads to
#[derive(clap::Args)]
pub struct Args {
    /// A cause's id, as `unstick rules` lists it, or a finding's key
    cause: String,
    #[command(flatten)]
    output: FormatArgs,
}

impl Args {
    pub fn run(self) -> Result<Outcome> {
        let id = self.cause.split('/').next().unwrap_or_default();
        let causes = [unstick_rules::catalogue(), unstick_rules::symptoms()].concat();
        let Some(cause) = causes.iter().find(|cause| cause.id == id) else {
            return Err(suggest::unknown_cause(id, causes.iter().map(|cause| cause.id)).into());
        };
        self.output.print(cause, |_| layout::cause(cause))?;
        Ok(Outcome::Well)
    }
}
