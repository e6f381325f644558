//! From kubectl's flags to the current cluster.

use unstick_cluster::{ConnectOptions, ReadOptions, block_on};
use unstick_model::Snapshot;

use crate::{exit::Result, input::ClusterArgs};

impl ClusterArgs {
    pub fn options(&self) -> ConnectOptions {
        let Self { kubeconfig, context, request_timeout } = self.clone();
        ConnectOptions { kubeconfig, context, request_timeout }
    }

    /// An API server that gives nothing is an [`unstick_cluster::Unreachable`] error.
    pub fn read(&self, options: ReadOptions) -> Result<Snapshot> {
        block_on(async { Ok(self.options().connect().await?.read(options).await?) })
    }
}
