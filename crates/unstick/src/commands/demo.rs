use unstick_report::PrivateNames;

use crate::{
    exit::{Outcome, Result},
    input,
    output::{self, OutputArgs},
};

const TICKET: &str = include_str!("demo-ticket.txt");

/// Diagnose a built-in example; needs no cluster
#[derive(clap::Args)]
pub struct Args {
    /// Print the example ticket instead, to see what unstick was given
    #[arg(long, conflicts_with_all = ["format", "redact"])]
    ticket: bool,
    #[command(flatten)]
    output: OutputArgs,
}

impl Args {
    pub fn run(self) -> Result<Outcome> {
        if self.ticket {
            output::write(TICKET)?;
        } else {
            let snapshot = input::pasted("ticket.txt", TICKET)?;
            self.output.print(&unstick_rules::diagnose(&snapshot), &PrivateNames::of(&snapshot))?;
        }
        Ok(Outcome::Well)
    }
}
