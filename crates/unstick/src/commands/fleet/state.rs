//! The file of results: JSON lines, of which the first says what run they are from.
//!
//! A line is added for each cluster, so a run that is killed loses at most the line it was writing.

use std::{
    collections::BTreeMap,
    fs::{self, File, OpenOptions, TryLockError},
    io::{self, BufRead, BufReader, Read, Write},
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};
use unstick_report::fleet::{Site, SiteVerdict, Task};

use super::{
    examine::Examiner,
    shard::{Shard, digest},
    targets::Target,
};
use crate::{exit::Result, output};

const VERSION: u32 = 1;
const FINISHED: &[u8] = br#"{"finished":true}"#;
/// Enough of a file to tell that its first line is no header.
const LONGEST_HEADER: u64 = 4096;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Header {
    /// The version of this format.
    unstick_fleet: u32,
    pub shard: Shard,
    /// How many clusters the shard has.
    pub clusters: usize,
    #[serde(flatten)]
    pub settings: Settings,
}

/// What decides a cluster's result, beside its input.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Settings {
    pub task: Task,
    to: Option<String>,
    pub redacted: bool,
    release: String,
    /// A digest of the configuration and the limits.
    configuration: String,
}

#[derive(Serialize, Deserialize)]
pub struct Record {
    /// See [`Target::fingerprint`].
    pub input: Option<String>,
    pub site: Site,
}

pub struct Saved {
    pub header: Header,
    pub records: Vec<Record>,
    pub finished: bool,
}

pub struct StateFile {
    path: PathBuf,
    file: File,
}

impl Header {
    pub fn new(examiner: &Examiner, shard: Shard, clusters: usize) -> Self {
        let configuration = format!("{:?} {:?}", examiner.config, examiner.options.limits);
        let settings = Settings {
            task: examiner.task,
            to: examiner.to.map(ToString::to_string),
            redacted: examiner.redact,
            release: env!("CARGO_PKG_VERSION").into(),
            configuration: format!("{:016x}", digest(&configuration)),
        };
        Self { unstick_fleet: VERSION, shard, clusters, settings }
    }
}

impl Saved {
    /// `None` for an empty file.
    pub fn read(path: &Path, file: &File) -> Result<Option<Self>> {
        let failed = |error: io::Error| format!("{}: {error}", path.display());
        let mut reader = BufReader::new(file);
        let mut first = Vec::new();
        if (&mut reader).take(LONGEST_HEADER).read_until(b'\n', &mut first).map_err(failed)? == 0 {
            return Ok(None);
        }
        let header = parse_header(&first).map_err(|why| format!("{}: {why}", path.display()))?;
        let mut saved = Self { header, records: Vec::new(), finished: false };
        for line in reader.split(b'\n') {
            let line = line.map_err(failed)?;
            saved.finished = line == FINISHED;
            // A line that was cut off leaves its cluster to be done, and its shard unfinished.
            saved.records.extend(serde_json::from_slice(&line).ok());
        }
        saved.finished &= saved.records.len() == saved.header.clusters;
        Ok(Some(saved))
    }

    /// The results that still hold. A live cluster's does so only until its run has finished.
    fn still_true(self, targets: &[Target]) -> Vec<Record> {
        let mut by_name: BTreeMap<_, _> =
            self.records.into_iter().map(|record| (record.site.name.clone(), record)).collect();
        let holds = |target: &Target, record: &Record| match &record.input {
            _ if record.site.verdict == SiteVerdict::Unreadable => false,
            None => target.is_live() && !self.finished,
            input => *input == target.fingerprint(),
        };
        let kept =
            |target: &Target| by_name.remove(&target.name).filter(|record| holds(target, record));
        targets.iter().filter_map(kept).collect()
    }
}

fn parse_header(line: &[u8]) -> std::result::Result<Header, String> {
    let foreign = || "not a file that `unstick fleet --state` wrote".to_owned();
    let value: serde_json::Value = serde_json::from_slice(line).map_err(|_| foreign())?;
    match value["unstick_fleet"].as_u64().ok_or_else(foreign)? {
        version if version == u64::from(VERSION) => serde_json::from_value(value)
            .map_err(|error| format!("its first line is damaged: {error}")),
        version => Err(format!("its format is version {version}; this unstick reads {VERSION}")),
    }
}

impl StateFile {
    /// Starts the file anew with the results in it that still hold, and returns those.
    pub fn resume(path: &Path, header: Header, targets: &[Target]) -> Result<(Self, Vec<Site>)> {
        let name = path.display();
        let failed = |error: io::Error| format!("{name}: {error}");
        let old = owner_only().read(true).append(true).create(true).open(path).map_err(failed)?;
        if !old.metadata().map_err(failed)?.is_file() {
            return Err(format!("{name}: the state must be an ordinary file").into());
        }
        lock(&old, path)?;
        let kept = match Saved::read(path, &old)? {
            None => Vec::new(),
            Some(saved) if saved.header.shard != header.shard => {
                let shard = saved.header.shard;
                return Err(
                    format!("{name} holds shard {shard}; give each shard its own file").into()
                );
            }
            Some(saved) if saved.header.settings != header.settings => {
                output::tell(&format!(
                    "{name} is from other settings or another release; starting over."
                ));
                Vec::new()
            }
            Some(saved) => saved.still_true(targets),
        };
        // The old results stay in place until the new file holds them all.
        let draft =
            path.with_file_name(format!(".{}.new", path.file_name().unwrap_or_default().display()));
        // One that a killed run left would keep its permissions.
        let _ = fs::remove_file(&draft);
        let file = owner_only().write(true).create_new(true).open(&draft).map_err(failed)?;
        let mut state = Self { path: path.into(), file };
        lock(&state.file, path)?;
        state.add(&header)?;
        kept.iter().try_for_each(|record| state.add(record))?;
        state.file.sync_all().and_then(|()| fs::rename(&draft, path)).map_err(failed)?;
        Ok((state, kept.into_iter().map(|record| record.site).collect()))
    }

    pub fn add(&mut self, value: &impl Serialize) -> Result<()> {
        self.write_line(serde_json::to_vec(value)?)
    }

    pub fn finish(mut self) -> Result<()> {
        self.write_line(FINISHED.into())?;
        Ok(self.file.sync_all().map_err(|error| self.failed(&error))?)
    }

    fn write_line(&mut self, mut line: Vec<u8>) -> Result<()> {
        line.push(b'\n');
        Ok(self.file.write_all(&line).map_err(|error| self.failed(&error))?)
    }

    fn failed(&self, error: &io::Error) -> String {
        format!("{}: {error}", self.path.display())
    }
}

/// Even a redacted row keeps its cluster's name: a rerun finds it by that, and a merge sorts by it.
fn owner_only() -> OpenOptions {
    #[cfg_attr(not(unix), allow(unused_mut))]
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options
}

/// Some shared volumes have no locks; there the user must keep two runs apart.
fn lock(file: &File, path: &Path) -> Result<()> {
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => {
            Err(format!("{} is in use by another run", path.display()).into())
        }
        Ok(()) | Err(TryLockError::Error(_)) => Ok(()),
    }
}
