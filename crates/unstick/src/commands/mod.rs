//! One file for each command, with its `Args` and its `run`.

mod demo;
mod diagnose;
mod explain;
mod rules;

use crate::exit::{Outcome, Result};

#[derive(clap::Subcommand)]
pub enum Command {
    Diagnose(diagnose::Args),
    Rules(rules::Args),
    Explain(explain::Args),
    Demo(demo::Args),
}

impl Command {
    pub fn run(self) -> Result<Outcome> {
        match self {
            Self::Diagnose(args) => args.run(),
            Self::Rules(args) => args.run(),
            Self::Explain(args) => args.run(),
            Self::Demo(args) => args.run(),
        }
    }
}
