//! How a run ends. Scripts depend on the exit codes, which are decided here alone.

use std::process::ExitCode;

use crate::output;

/// Bad usage, or an input of which nothing could be read. Its message names cause and place.
pub type Error = Box<dyn std::error::Error + Send + Sync>;
pub type Result<T> = std::result::Result<T, Error>;

/// The answer of a command that ran to its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Well,
    NeedsAttention,
}

impl Outcome {
    pub fn well_if(well: bool) -> Self {
        if well { Self::Well } else { Self::NeedsAttention }
    }
}

pub fn code(result: Result<Outcome>) -> ExitCode {
    ExitCode::from(match result {
        Ok(Outcome::Well) => 0,
        Ok(Outcome::NeedsAttention) => 1,
        Err(error) => {
            output::tell(&format!("error: {error}"));
            2
        }
    })
}
