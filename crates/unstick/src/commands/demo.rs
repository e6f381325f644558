use crate::{
    config::Config,
    exit::{Outcome, Result},
    input::{self, LimitArgs},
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
            let config = Config::default();
            let options = LimitArgs::default().options(&config);
            let snapshot = input::stream("ticket.txt", TICKET.as_bytes(), &options)?;
            self.output.print(&config.diagnose(&snapshot), &self.output.names_in(&snapshot))?;
        }
        Ok(Outcome::Well)
    }
}
