use unstick_report::layout;

use crate::{
    exit::{Outcome, Result},
    output::FormatArgs,
};

/// List the causes that unstick knows
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    output: FormatArgs,
}

impl Args {
    pub fn run(self) -> Result<Outcome> {
        let causes = unstick_rules::catalogue();
        self.output.print(&causes, |_| layout::catalogue(&causes))?;
        Ok(Outcome::Well)
    }
}
