use std::{fs, path::PathBuf};

use clap::CommandFactory;

use crate::{
    Cli,
    exit::{Outcome, Result},
    output,
};

/// Print the man page
#[derive(clap::Args)]
pub struct Args {
    /// Write it here instead, with a page for each command
    folder: Option<PathBuf>,
}

impl Args {
    pub fn run(self) -> Result<Outcome> {
        if let Some(folder) = &self.folder {
            fs::create_dir_all(folder)
                .and_then(|()| clap_mangen::generate_to(Cli::command(), folder))
                .map_err(|error| format!("{}: {error}", folder.display()))?;
        } else {
            let mut page = Vec::new();
            clap_mangen::Man::new(Cli::command()).render(&mut page)?;
            output::write(&String::from_utf8(page)?)?;
        }
        Ok(Outcome::Well)
    }
}
