use clap::CommandFactory;

use crate::{
    Cli,
    exit::{Outcome, Result},
    output,
};

/// Print a shell's completion script
#[derive(clap::Args)]
pub struct Args {
    shell: clap_complete::Shell,
}

impl Args {
    pub fn run(self) -> Result<Outcome> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "unstick", &mut script);
        output::write(&String::from_utf8(script)?)?;
        Ok(Outcome::Well)
    }
}
