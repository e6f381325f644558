//! What `oc` shows of a node's files and of etcd's Secrets. Nothing here changes anything.

use tokio::process::Command;
use unstick_model::{SignedDuration, Snapshot, parse_age};

use super::{
    Access,
    etcdctl::NAMESPACE,
    program::{self, Answer, finish_soon},
};
use crate::repair::{Api, Error, Result, hosts::on_node};

const DAEMON_NAMESPACE: &str = "openshift-machine-config-operator";
const DAEMON: &str = "machine-config-daemon";

/// `oc`, pointed at the chosen cluster.
#[derive(Clone, Copy)]
pub(super) struct Oc<'a> {
    pub access: &'a Access,
    pub api: &'a Api,
}

impl Oc<'_> {
    /// The start of a command for a person.
    pub fn shown(self) -> String {
        program::shown("oc", &self.access.oc_flags)
    }

    async fn run(self, arguments: &[&str]) -> Result<Answer> {
        let mut command = Command::new("oc");
        command.args(&self.access.oc_flags).args(arguments);
        finish_soon(command).await
    }

    /// The pod through which the files of `node` can be seen without starting another.
    pub async fn daemon_on(self, node: &str) -> Result<String> {
        let mut facts = Snapshot::default();
        let path = format!("/api/v1/namespaces/{DAEMON_NAMESPACE}/pods?{}", on_node(node));
        self.api.load(&mut facts, "Pod", &path).await?;
        let daemon = facts.pods.iter().find(|pod| pod.name.starts_with(DAEMON) && pod.is_serving());
        let missing = || {
            Error::Refused(format!(
                "no {DAEMON} pod runs on {node}, so the steps there cannot be checked"
            ))
        };
        daemon.map(|pod| pod.name.clone()).ok_or_else(missing)
    }

    /// Whether `find ARGUMENTS` finds anything on `node`.
    pub async fn finds(self, node: &str, arguments: &[&str]) -> Result<bool> {
        let pod = self.daemon_on(node).await?;
        let exec =
            ["exec", "-n", DAEMON_NAMESPACE, "-c", DAEMON, &pod, "--", "chroot", "/rootfs", "find"];
        let answer = self.run(&[&exec, arguments].concat()).await?;
        if !answer.ok {
            return Err(Error::Refused(format!(
                "the files of {node} cannot be listed: {}",
                answer.complaint
            )));
        }
        Ok(!answer.stdout.trim().is_empty())
    }

    /// The age of the oldest of these Secrets that exists. A table holds none of their data.
    pub async fn oldest_secret(self, names: &[String]) -> Result<Option<SignedDuration>> {
        let mut arguments =
            vec!["get", "secrets", "-n", NAMESPACE, "--no-headers", "--ignore-not-found"];
        arguments.extend(names.iter().map(String::as_str));
        let answer = self.run(&arguments).await?;
        let ages: Option<Vec<_>> =
            answer.stdout.lines().map(|row| parse_age(row.split_whitespace().last()?)).collect();
        let unreadable =
            || Error::Refused(format!("the Secrets' ages cannot be read: {}", answer.complaint));
        Ok(ages.filter(|_| answer.ok).ok_or_else(unreadable)?.into_iter().max())
    }
}
