//! The site's configuration: findings to ignore, and messages of its own.

mod file;
mod ignore;
mod known;

use std::{env, fs, path::PathBuf};

use jiff::{Timestamp, tz::TimeZone};
use unstick_model::{Diagnosis, Forecast, Snapshot};
use unstick_preflight::{Version, forecast};
use unstick_report::Configured;

use crate::{exit::Result, output};

#[derive(clap::Args)]
pub struct ConfigArgs {
    /// Findings to ignore, and the site's own known messages [default:
    /// ~/.config/unstick/config.yaml, if it exists]
    #[arg(long, value_name = "FILE", env = "UNSTICK_CONFIG", hide_env_values = true)]
    config: Option<PathBuf>,
}

impl ConfigArgs {
    /// Load it before any input is read, so that a mistake in it costs no time.
    pub fn load(&self) -> Result<Config> {
        let Some(path) = self.config.clone().or_else(default_path) else {
            return Ok(Config::default());
        };
        let name = path.display();
        let bytes = fs::read(&path).map_err(|error| format!("{name}: {error}"))?;
        let text = unstick_sources::paste::decode(&bytes).ok_or(format!("{name} is not text"))?;
        let mut config = file::parse(&text).map_err(|mistake| format!("{name}:{mistake}"))?;
        let today = TimeZone::UTC.to_datetime(Timestamp::now()).date();
        for entry in config.ignore.extract_if(.., |entry| entry.has_expired(today)) {
            let (line, cause) = (entry.line, entry.cause);
            output::tell(&format!("warning: {name}:{line}: the entry for {cause} has expired"));
        }
        Ok(config)
    }
}

fn default_path() -> Option<PathBuf> {
    let chosen = env::var_os("XDG_CONFIG_HOME").filter(|folder| !folder.is_empty());
    let folder = chosen.map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".config")))?;
    Some(folder.join("unstick/config.yaml")).filter(|path| path.exists())
}

#[derive(Debug, Default)]
pub struct Config {
    ignore: Vec<ignore::Entry>,
    known: Vec<known::Entry>,
}

impl Config {
    /// The rules' diagnosis, as this site sees it.
    pub fn diagnose(&self, snapshot: &Snapshot) -> Configured<Diagnosis> {
        let known = known::found_in(snapshot, &self.known);
        Configured { known, ..self.review(unstick_rules::diagnose(snapshot)) }
    }

    /// The checks' forecast, as this site sees it.
    pub fn forecast(&self, snapshot: &Snapshot, to: Option<&Version>) -> Configured<Forecast> {
        let mut ignored = Vec::new();
        let report = forecast(snapshot, to, |found| ignored.extend(self.set_aside(found)));
        Configured { ignored, ..report.into() }
    }
}
