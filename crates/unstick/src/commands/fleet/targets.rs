//! The clusters that the command line names.

use std::{
    fs, io,
    path::{Path, PathBuf},
    time::{Duration, UNIX_EPOCH},
};

use super::shard::digest;
use crate::{
    exit::Result,
    input::{ClusterArgs, is_stdin, values::duration},
    output,
};

const ARCHIVES: [&str; 7] = [".tar", ".tgz", ".tar.gz", ".txz", ".tar.xz", ".tar.zst", ".zip"];

#[derive(clap::Args)]
pub struct TargetArgs {
    /// One cluster's text file, folder or archive; or a folder of archives, each of one cluster
    #[arg(value_name = "INPUT", required_unless_present_any = ["each", "context", "all_contexts"])]
    pub inputs: Vec<PathBuf>,
    /// A folder in which each file or folder is one cluster's input
    #[arg(long, value_name = "FOLDER")]
    each: Vec<PathBuf>,
    /// A kubeconfig context to read; may be repeated
    #[arg(long, value_name = "NAME", help_heading = "Cluster")]
    context: Vec<String>,
    /// Read every context of the kubeconfig
    #[arg(long, help_heading = "Cluster")]
    all_contexts: bool,
    /// The kubeconfig file [default: $KUBECONFIG or ~/.kube/config]
    #[arg(long, value_name = "FILE", help_heading = "Cluster")]
    kubeconfig: Option<PathBuf>,
    /// How long to wait for one request: 30, 30s, 2m
    #[arg(long, value_name = "DURATION", value_parser = duration, help_heading = "Cluster")]
    request_timeout: Option<Duration>,
}

pub struct Target {
    pub name: String,
    pub source: Source,
}

pub enum Source {
    Path(PathBuf),
    Live(ClusterArgs),
}

impl TargetArgs {
    /// By name, each once. The `state` file is no cluster, even if it lies among them.
    pub fn find(&self, state: Option<&Path>) -> Result<Vec<Target>> {
        let mut paths = Vec::new();
        for input in &self.inputs {
            if is_stdin(input) {
                return Err(
                    "a fleet cannot be read from stdin; give a path for each cluster".into()
                );
            }
            let entries = entries(input).unwrap_or_default();
            match entries.iter().filter(|entry| is_archive(entry)).count() {
                0 | 1 => paths.push(input.clone()),
                _ => paths.extend(entries),
            }
        }
        for folder in &self.each {
            paths
                .extend(entries(folder).map_err(|error| format!("{}: {error}", folder.display()))?);
        }
        let state = state.and_then(|state| state.canonicalize().ok());
        paths.retain(|path| state.is_none() || path.canonicalize().ok() != state);

        let of_path =
            |path: PathBuf| Target { name: path.display().to_string(), source: Source::Path(path) };
        let mut targets: Vec<_> = paths.into_iter().map(of_path).chain(self.contexts()?).collect();
        targets.sort_by(|a, b| a.name.cmp(&b.name));
        let same_name = |pair: &&[Target]| pair[0].name == pair[1].name;
        if let Some(pair) =
            targets.windows(2).filter(same_name).find(|p| p[0].is_live() != p[1].is_live())
        {
            return Err(
                format!("{0} is both a path and a context; write ./{0}", pair[0].name).into()
            );
        }
        targets.dedup_by(|a, b| a.name == b.name);
        if let ([folder], [only]) = (&self.inputs[..], &targets[..])
            && folder.is_dir()
            && self.each.is_empty()
        {
            let name = &only.name;
            output::tell(&format!(
                "warning: {name} is read as one cluster; if it holds several, use --each {name}"
            ));
        }
        if targets.is_empty() {
            return Err("no cluster was found: the folder or the kubeconfig is empty".into());
        }
        Ok(targets)
    }

    fn contexts(&self) -> Result<Vec<Target>> {
        let cluster = |context| ClusterArgs {
            kubeconfig: self.kubeconfig.clone(),
            context,
            request_timeout: self.request_timeout,
        };
        let mut names = self.context.clone();
        if self.all_contexts {
            names.extend(cluster(None).options().contexts()?);
        }
        let target =
            |name: String| Target { source: Source::Live(cluster(Some(name.clone()))), name };
        Ok(names.into_iter().map(target).collect())
    }
}

impl Target {
    pub fn is_live(&self) -> bool {
        matches!(self.source, Source::Live(_))
    }

    /// Changes when the input does. A live cluster has none.
    pub fn fingerprint(&self) -> Option<String> {
        let Source::Path(path) = &self.source else { return None };
        let mut sum = 0_u64;
        let mut pending = vec![(path.clone(), path.metadata().ok()?)];
        while let Some((path, about)) = pending.pop() {
            let modified = about.modified().ok()?.duration_since(UNIX_EPOCH).unwrap_or_default();
            sum = sum.wrapping_add(digest(&format!("{path:?} {} {modified:?}", about.len())));
            if about.is_dir() {
                let entries = fs::read_dir(&path).ok()?.flatten();
                pending.extend(
                    entries.filter_map(|entry| Some((entry.path(), entry.metadata().ok()?))),
                );
            }
        }
        Some(format!("{sum:016x}"))
    }
}

/// What `folder` holds, but for hidden files and a file system's own folder.
pub fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder)? {
        let name = entry?.file_name();
        if !name.as_encoded_bytes().starts_with(b".") && name != "lost+found" {
            paths.push(folder.join(name));
        }
    }
    paths.sort();
    Ok(paths)
}

fn is_archive(path: &Path) -> bool {
    ARCHIVES.iter().any(|ending| path.as_os_str().as_encoded_bytes().ends_with(ending.as_bytes()))
}
