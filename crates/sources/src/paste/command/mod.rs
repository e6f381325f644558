//! What the command above some output says about it.

mod prompt;
mod words;

pub use prompt::{Typed, introduced, typed};
use unstick_model::{About, Client};

use self::prompt::{HOST_TOOLS, KUBECTL, OC, program_of};
use super::text::{
    look::{is_name, is_node_name},
    squeeze,
};
use crate::kinds::{is_namespaced, kind_or_word, only_name};

/// The client's flags that take the next word as their value, beside those that are read.
const VALUE_FLAGS: &[&str] = &[
    "--as",
    "--cluster",
    "--context",
    "--image",
    "--kubeconfig",
    "--limit-bytes",
    "--server",
    "--request-timeout",
    "--since",
    "--since-time",
    "--sort-by",
    "--tail",
    "--timeout",
    "--token",
    "-L",
    "--label-columns",
    "-u",
    "--unit",
    "--path",
    "--role",
    "--to-namespace",
    "--types",
];
/// The ports, paths, units and tools of a node.
const CLUSTER_MARKS: &[&str] = &[
    ":10250",
    ":2379",
    ":2380",
    ":6443",
    ":22623",
    "br-ex",
    "containerd",
    "core@",
    "crictl",
    "crio",
    "etcd",
    "kube",
    "machine-config",
    "openshift",
    "ovs-",
    "rpm-ostree",
];
/// Filters that let every line through.
const HARMLESS_FILTERS: &[&str] = &["cat", "column", "less", "more", "sort", "tee"];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Verb {
    Get,
    Describe,
    /// `oc adm upgrade`.
    Upgrade,
    /// `oc project`.
    Project,
    /// `ssh`, `oc debug`, `oc rsh` or `exec` with nothing to run: later commands run there.
    Shell,
    #[default]
    Other,
}

/// The default stands for output with no command above it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Command {
    pub text: Option<String>,
    pub client: Option<Client>,
    pub verb: Verb,
    pub kinds: Vec<String>,
    pub names: Vec<String>,
    pub namespace: Option<String>,
    pub all_namespaces: bool,
    pub container: Option<String>,
    /// Where it ran, or the node whose pods it selects.
    pub node: Option<String>,
    /// The value of `-o`.
    pub output: Option<String>,
    /// The program given to `jq` or `yq`.
    pub query: Option<String>,
    /// The numbers of the fields that `awk` prints.
    pub printed: Vec<usize>,
    /// A selector chose among the objects.
    pub selected: bool,
    /// A pipe may have dropped lines.
    pub filtered: bool,
    /// It is a client's, ran on a node, or names something that only a cluster has.
    pub is_about_cluster: bool,
}

pub fn is_command(line: &str) -> bool {
    typed(line).is_some()
}

impl Command {
    pub fn parse(typed: Typed) -> Self {
        let mut command = Self::default();
        command.read_line(typed.command, 0);
        let on_node = typed.user == Some("core")
            || typed.command.split(' ').take(2).any(|word| HOST_TOOLS.contains(&word));
        if on_node && command.client.is_none() && command.node.is_none() {
            command.node = typed.host.filter(|host| *host != "localhost").map(Into::into);
        }
        command.is_about_cluster = command.client.is_some()
            || typed.user == Some("core")
            || command.node.as_deref().is_some_and(is_node_name)
            || CLUSTER_MARKS.iter().any(|mark| typed.command.contains(mark));
        command.text = Some(squeeze(typed.command)).filter(|text| !text.is_empty());
        command
    }

    pub fn asks_for(&self, kind: &str) -> bool {
        self.kinds.iter().any(|asked| asked == kind || asked == "all")
    }

    /// The one object that it names, as far as it does.
    pub fn about(&self) -> About {
        let kind = if let [kind] = &self.kinds[..] { Some(kind.as_str()) } else { None };
        let kind = kind.filter(|kind| *kind != "all");
        let name = if let [name] = &self.names[..] { Some(name.as_str()) } else { None };
        About {
            kind: kind.map(Into::into),
            namespace: self.namespace.clone().filter(|_| kind.is_none_or(is_namespaced)),
            name: name.or(kind.and_then(only_name)).filter(|_| kind.is_some()).map(Into::into),
            container: self.container.clone(),
            node: self.node.clone().or(name.filter(|_| kind == Some("Node")).map(Into::into)),
        }
    }

    /// The namespace (`None`: the whole cluster) of which it lists every object of `kind`.
    pub fn whole_list(&self, kind: &str) -> Option<Option<String>> {
        let whole = self.verb == Verb::Get && self.names.is_empty() && self.asks_for(kind);
        if !whole || self.selected || self.filtered {
            return None;
        }
        match self.all_namespaces || !is_namespaced(kind) {
            true => Some(None),
            false => self.namespace.clone().map(Some),
        }
    }

    fn read_line(&mut self, line: &str, depth: usize) {
        let mut calls = 0;
        for pipeline in words::pipelines(line) {
            let mut part = Self::default();
            let Some((first, filters)) = pipeline.split_first() else { continue };
            part.read_call(first, depth);
            filters.iter().for_each(|filter| part.read_filter(filter));
            if part.client.is_some() || (calls == 0 && part.node.is_some()) {
                calls += 1;
                // Which call printed what cannot be told, so only what they share is kept.
                if calls > 1 {
                    let namespace = part.namespace.filter(|n| self.namespace.as_ref() == Some(n));
                    part = Self { client: part.client, namespace, ..Self::default() };
                }
                *self = part;
            }
        }
    }

    fn read_call(&mut self, words: &[String], depth: usize) {
        let is_tool = |name: &str| name == "ssh" || OC.contains(&name) || KUBECTL.contains(&name);
        // `KUBECONFIG=/etc/kc` names a file.
        let calls_tool = |word: &String| !word.contains('=') && is_tool(program_of(word));
        let Some(at) = words.iter().take(6).position(calls_tool) else { return };
        match program_of(&words[at]) {
            "ssh" => self.read_ssh(&words[at + 1..], depth),
            name => {
                self.client = Some(if OC.contains(&name) { Client::Oc } else { Client::Kubectl });
                self.read_client(&words[at + 1..]);
            }
        }
    }

    fn read_ssh(&mut self, words: &[String], depth: usize) {
        let mut words = words.iter();
        let mut host = None;
        while let Some(word) = words.next() {
            if ["-i", "-o", "-p", "-l", "-J", "-F"].contains(&word.as_str()) {
                words.next();
            } else if !word.starts_with('-') {
                host = word.rsplit('@').next().filter(|host| is_name(host));
                break;
            }
        }
        let remote = words.as_slice().join(" ");
        if remote.is_empty() {
            self.verb = Verb::Shell;
        } else if depth < 2 {
            self.read_line(&remote, depth + 1);
        }
        if self.client.is_none() && self.node.is_none() {
            self.node = host.map(Into::into);
        }
    }

    fn read_client(&mut self, words: &[String]) {
        let (own, remote) =
            words.split_at(words.iter().position(|w| w == "--").unwrap_or(words.len()));
        let arguments = self.read_flags(own);
        let mut runs_more = remote.len() > 1;
        match arguments[..] {
            ["get", ref targets @ ..] => self.read_targets(Verb::Get, targets),
            ["describe", ref targets @ ..] => self.read_targets(Verb::Describe, targets),
            ["events", ..] => self.read_targets(Verb::Get, &["events"]),
            ["adm", "upgrade", ..] => self.read_targets(Verb::Upgrade, &["clusterversion"]),
            ["rollout", _, ref targets @ ..] => self.read_targets(Verb::Other, targets),
            ["project", name] => (self.verb, self.namespace) = (Verb::Project, Some(name.into())),
            ["adm", "drain" | "node-logs" | "cordon" | "uncordon", node, ..]
            | ["drain" | "cordon" | "uncordon", node, ..] => self.read_target("node", node),
            ["logs", pod, ref container @ ..] => {
                self.read_target("pod", pod);
                let container = container.first().filter(|name| is_name(name));
                self.container = self.container.take().or(container.map(|name| (*name).into()));
            }
            ["rsh" | "exec" | "debug", target, ref rest @ ..] => {
                self.read_target("pod", target);
                runs_more |= !rest.is_empty();
                let shells = ["sh", "bash", "/bin/sh", "/bin/bash", "/host"];
                if !runs_more || words.last().is_some_and(|last| shells.contains(&last.as_str())) {
                    self.verb = Verb::Shell;
                }
            }
            ["logs"] => self.kinds.push("Pod".into()),
            _ => {}
        }
    }

    /// Returns the words that are not flags.
    fn read_flags<'a>(&mut self, words: &'a [String]) -> Vec<&'a str> {
        let mut arguments = Vec::new();
        let mut words = words.iter().map(String::as_str);
        while let Some(word) = words.next() {
            let (flag, attached) = match word.as_bytes() {
                [b'-', b'-', ..] => {
                    word.split_once('=').map_or((word, None), |(f, v)| (f, Some(v)))
                }
                [b'-', b'n' | b'o' | b'c' | b'l', _, ..] => {
                    (&word[..2], Some(word[2..].trim_start_matches('=')))
                }
                _ => (word, None),
            };
            let mut value = || attached.or_else(|| words.next()).unwrap_or_default();
            let name = |value: &str| is_name(value).then(|| value.to_owned());
            match flag {
                "-n" | "--namespace" => self.namespace = name(value()),
                "-c" | "--container" => self.container = name(value()),
                "-o" | "--output" => self.output = Some(value().into()),
                "--template" => self.output = Some(format!("template={}", value())),
                "-A" | "--all-namespaces" => self.all_namespaces = true,
                "-l" | "--selector" | "--field-selector" | "--for" => {
                    self.selected = true;
                    let node = value().split(',').find_map(|t| t.strip_prefix("spec.nodeName="));
                    self.node = self.node.take().or(node.and_then(name));
                }
                _ if VALUE_FLAGS.contains(&flag) => _ = value(),
                _ if flag.starts_with('-') => {}
                _ => arguments.push(word),
            }
        }
        if self.all_namespaces {
            self.namespace = None;
        }
        arguments
    }

    fn read_targets(&mut self, verb: Verb, targets: &[&str]) {
        self.verb = verb;
        let Some((first, names)) = targets.split_first() else { return };
        if first.contains('/') {
            targets.iter().for_each(|target| self.read_target(first, target));
        } else {
            self.kinds = first.split(',').map(kind_or_word).collect();
            names.iter().for_each(|name| self.read_name(name));
        }
    }

    /// `kind/name`, or a name of the `usual` kind.
    fn read_target(&mut self, usual: &str, target: &str) {
        let (kind, name) = target.split_once('/').unwrap_or((usual, target));
        let kind = kind_or_word(kind);
        if self.kinds.last() != Some(&kind) {
            self.kinds.push(kind);
        }
        self.read_name(name);
    }

    fn read_name(&mut self, name: &str) {
        match is_name(name) {
            true => self.names.push(name.into()),
            false => self.selected = true,
        }
    }

    fn read_filter(&mut self, words: &[String]) {
        let Some((program, arguments)) = words.split_first() else { return };
        let query = arguments.iter().find(|word| word.contains('.') && !word.starts_with('-'));
        if ["jq", "yq"].contains(&program.as_str()) {
            self.query = query.filter(|query| *query != ".").cloned();
            self.filtered |= self.query.is_some();
        } else {
            self.filtered |= !HARMLESS_FILTERS.contains(&program.as_str());
        }
        if program == "wc" || program == "grep" && arguments.iter().any(|word| word == "-c") {
            (self.output, self.query) = (None, None);
        }
        let script = arguments.last().filter(|_| program == "awk" && self.verb == Verb::Get);
        if let Some((_, fields)) = script.and_then(|script| script.split_once("print ")) {
            let number =
                |field: &str| field.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok();
            self.printed =
                fields.split('$').skip(1).map(number).collect::<Option<_>>().unwrap_or_default();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(line: &str) -> Command {
        Command::parse(typed(line).unwrap())
    }

    #[test]
    fn names_the_object_or_the_host() {
        for (line, expected) in [
            ("$ oc -n shop get deploy/web -oyaml", "Deployment shop web - -"),
            ("k logs --tail 5 web-0 -p -c app --namespace=shop", "Pod shop web-0 app -"),
            ("$ KUBECONFIG=/etc/kc oc get node w1", "Node - w1 - w1"),
            ("# oc debug node/w1 -- chroot /host crictl ps", "Node - w1 - w1"),
            ("$ ssh -i key core@w1 'sudo journalctl -u kubelet'", "- - - - w1"),
            ("$ ssh jump oc get co dns", "ClusterOperator - dns - -"),
            ("[core@w1 ~]$ cat /etc/hosts", "- - - - w1"),
            ("[root@jump ~]# cat notes", "- - - - -"),
            ("$ date; oc get clusterversion", "ClusterVersion - version - -"),
            ("$ for n in a b; do oc get node $n -o yaml; done", "Node - - - -"),
            ("$ oc get co dns; oc get mcp worker", "- - - - -"),
        ] {
            let About { kind, namespace, name, container, node } = parse(line).about();
            let parts = [kind, namespace, name, container, node];
            assert_eq!(parts.map(|p| p.unwrap_or("-".into())).join(" "), expected, "{line}");
        }
    }

    #[test]
    fn only_an_unfiltered_list_is_whole() {
        assert_eq!(parse("oc get pods -A | sort").whole_list("Pod"), Some(None));
        assert_eq!(parse("oc get ds,po -n a 2>&1").whole_list("Pod"), Some(Some("a".into())));
        for line in
            ["oc get pods", "oc get po -A | grep x", "oc get po -A -l a=b", "oc get po -n a x"]
        {
            assert_eq!(parse(line).whole_list("Pod"), None, "{line}");
        }
    }
}
