//! From the inputs on the command line to one Snapshot.

mod cluster;
mod etcd;
mod limits;
mod progress;
mod saved;
pub mod values;

use std::{
    io::Read,
    path::{Path, PathBuf},
};

use unstick_cluster::{ConnectError, ReadOptions};
use unstick_model::Snapshot;
use unstick_sources::Options;

pub use cluster::ClusterArgs;
pub use etcd::EtcdArgs;
pub use limits::LimitArgs;
pub use saved::Capture;

use crate::{
    config::Config,
    exit::{Error, Result},
};

#[derive(clap::Args)]
pub struct InputArgs {
    /// A text file, `-` for stdin, a folder or an archive. Several are merged. With none, the
    /// current cluster is read
    #[arg(value_name = "INPUT", conflicts_with_all = ["kubeconfig", "context"])]
    pub inputs: Vec<PathBuf>,
    #[command(flatten)]
    pub cluster: ClusterArgs,
    #[command(flatten)]
    pub limits: LimitArgs,
}

impl InputArgs {
    /// What a diagnosis needs read.
    pub fn options(&self, config: &Config) -> Options {
        self.limits.options(config)
    }

    pub fn snapshot(&self, options: &Options) -> Result<Snapshot> {
        if self.inputs.is_empty() {
            let wanted = ReadOptions { preflight: options.api_request_counts };
            return self.cluster.read(wanted).map_err(with_hint);
        }
        self.inputs.iter().for_each(|path| saved::warn_if_report(path));
        files(&self.inputs, options)
    }
}

/// Adds what a forecast needs read, beside what a diagnosis does.
pub fn for_preflight(options: Options) -> Options {
    Options { api_request_counts: true, certificates: true, ..options }
}

/// Whoever gave no input may not have meant a cluster.
fn with_hint(error: Error) -> Error {
    let hint = "To read pasted output or a dump instead, give its path, or `-` for stdin.";
    match error.downcast_ref() {
        Some(ConnectError::NoKubeconfig(_)) => format!("{error}\n{hint}").into(),
        _ => error,
    }
}

pub fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// Merges files, folders and archives, and shows a terminal how far it is.
pub fn files(paths: &[PathBuf], options: &Options) -> Result<Snapshot> {
    let options = Options { progress: progress::bar(), ..options.clone() };
    Ok(unstick_sources::read(paths, &options)?)
}

/// Reads an input that has no path to open.
pub fn stream(name: &str, mut bytes: impl Read, options: &Options) -> Result<Snapshot> {
    Ok(unstick_sources::read_stream(name, &mut bytes, None, options)?)
}
