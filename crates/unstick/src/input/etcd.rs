//! The etcd to ask, chosen by flags or by `etcdctl`'s own variables.

use std::path::PathBuf;

use unstick_cluster::{
    block_on,
    repair::etcd::{self, Access},
};
use unstick_model::{Skipped, Snapshot};

#[derive(clap::Args)]
pub struct EtcdArgs {
    /// etcd's client URLs, for an etcdctl on this machine to ask. Other ETCDCTL_* variables apply too
    #[arg(
        long,
        value_name = "URLS",
        env = "ETCDCTL_ENDPOINTS",
        hide_env_values = true,
        help_heading = "etcd"
    )]
    etcd_endpoints: Option<String>,
    /// The CA that signed etcd's certificates
    #[arg(long, value_name = "FILE", help_heading = "etcd")]
    etcd_cacert: Option<PathBuf>,
    /// A client certificate for etcd
    #[arg(long, value_name = "FILE", help_heading = "etcd")]
    etcd_cert: Option<PathBuf>,
    /// The key of that certificate
    #[arg(long, value_name = "FILE", help_heading = "etcd")]
    etcd_key: Option<PathBuf>,
}

impl EtcdArgs {
    pub fn endpoints(&self) -> Option<&str> {
        self.etcd_endpoints.as_deref().filter(|list| !list.trim().is_empty())
    }

    /// Each file that was given, with its flag and its variable.
    fn files(&self) -> impl Iterator<Item = (&'static str, &'static str, &PathBuf)> {
        [
            ("etcd-cacert", "ETCDCTL_CACERT", &self.etcd_cacert),
            ("etcd-cert", "ETCDCTL_CERT", &self.etcd_cert),
            ("etcd-key", "ETCDCTL_KEY", &self.etcd_key),
        ]
        .into_iter()
        .filter_map(|(flag, variable, file)| Some((flag, variable, file.as_ref()?)))
    }

    /// By name, for a suggested command to repeat.
    pub fn flags(&self) -> impl Iterator<Item = (&'static str, Option<String>)> {
        let files = self.files().map(|(flag, _, file)| (flag, Some(file.display().to_string())));
        [("etcd-endpoints", self.endpoints().map(Into::into))].into_iter().chain(files)
    }

    pub fn access(&self) -> Access {
        let environment = self.files().map(|(_, variable, file)| (variable, file.into())).collect();
        Access { endpoints: self.endpoints().map(Into::into), environment, ..Access::default() }
    }

    /// Adds the members, their health and the alarms to what was read of a live cluster.
    pub fn complete(&self, snapshot: &mut Snapshot) {
        match block_on(etcd::read(&self.access())) {
            Ok(facts) => snapshot.etcd = facts.unwrap_or_default(),
            Err(error) => {
                snapshot.lost.insert("etcd".into());
                snapshot.skipped.push(Skipped {
                    source: "etcd".into(),
                    line: None,
                    reason: error.to_string(),
                });
            }
        }
    }
}
