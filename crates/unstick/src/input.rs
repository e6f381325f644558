//! From the inputs on the command line to one Snapshot.

use std::{path::PathBuf, time::Duration};

use unstick_model::{Snapshot, parse_age};

use crate::exit::Result;

#[derive(clap::Args)]
pub struct InputArgs {
    /// A text file, `-` for stdin, a folder or an archive. Several are merged. With none, the
    /// current cluster is read
    #[arg(value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,
    #[command(flatten)]
    pub cluster: ClusterArgs,
}

impl InputArgs {
    pub fn snapshot(&self) -> Result<Snapshot> {
        if self.inputs.is_empty() {
            return self.cluster.read(unstick_cluster::ReadOptions::default());
        }
        Err("no reader is built yet".into())
    }
}

/// kubectl's flags.
#[derive(Clone, clap::Args)]
pub struct ClusterArgs {
    /// The kubeconfig file [default: $KUBECONFIG, ~/.kube/config, or the pod's service account]
    #[arg(long, value_name = "FILE", help_heading = "Cluster")]
    pub kubeconfig: Option<PathBuf>,
    /// The kubeconfig context [default: the current one]
    #[arg(long, value_name = "NAME", help_heading = "Cluster")]
    pub context: Option<String>,
    /// How long to wait for one request: 30, 30s, 2m
    #[arg(long, value_name = "DURATION", value_parser = duration, help_heading = "Cluster")]
    pub request_timeout: Option<Duration>,
}

/// A duration as kubectl takes it: a number of seconds, or `500ms`, `30s`, `1h30m`.
pub fn duration(text: &str) -> std::result::Result<Duration, &'static str> {
    let millis = || text.strip_suffix("ms")?.parse().ok().map(Duration::from_millis);
    (text.parse().ok().map(Duration::from_secs))
        .or_else(millis)
        .or_else(|| Some(parse_age(text)?.unsigned_abs()))
        .ok_or("expected a duration such as 30s, 2m or 1h")
}

/// Reads text that is already in memory.
pub fn pasted(_name: &str, _text: &str) -> Result<Snapshot> {
    Ok(Snapshot::default())
}
