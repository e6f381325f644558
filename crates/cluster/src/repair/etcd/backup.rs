//! A snapshot of etcd on this machine, checked against its own hash.

use std::{
    fs::{DirBuilder, File},
    io::{self, Read},
    path::{Path, PathBuf},
};

use ring::digest::{Context, SHA256, SHA256_OUTPUT_LEN};
use unstick_model::Timestamp;

use super::{program::finish, view::View};
use crate::repair::{Error, Result};

pub(super) fn next_file(folder: &Path, view: &View) -> PathBuf {
    let now = Timestamp::now().strftime("%Y%m%dT%H%M%S%.3fZ");
    folder.join(format!("{}-{now}.db", view.cluster_id()))
}

pub(super) async fn save(view: &View, file: &Path) -> Result<()> {
    let failed = |reason: String| {
        Error::Refused(format!("no backup could be saved to {}: {reason}", file.display()))
    };
    let mut folder = DirBuilder::new();
    // A snapshot holds every Secret of the cluster.
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
    folder
        .recursive(true)
        .create(file.parent().unwrap_or(file))
        .map_err(|error| failed(error.to_string()))?;

    let mut command =
        view.etcdctl.command(view.healthy_endpoint(), "simple", &["snapshot", "save"]);
    // A large database takes longer than any timeout that is meant for a request.
    command.arg(file).env_remove("ETCDCTL_COMMAND_TIMEOUT");
    let answer = finish(command).await?;
    if !answer.ok {
        return Err(failed(answer.complaint));
    }
    let saved = file.to_owned();
    match tokio::task::spawn_blocking(move || is_intact(&saved))
        .await
        .map_err(io::Error::other)
        .flatten()
    {
        Ok(true) => Ok(()),
        Ok(false) => Err(failed("it does not match its hash".into())),
        Err(error) => Err(failed(error.to_string())),
    }
}

/// A snapshot ends with the SHA-256 of all that comes before.
fn is_intact(file: &Path) -> io::Result<bool> {
    let mut file = File::open(file)?;
    let length = file.metadata()?.len().saturating_sub(SHA256_OUTPUT_LEN as u64);
    let (mut hash, mut buffer) = (Context::new(&SHA256), vec![0; 1 << 16]);
    let mut database = file.by_ref().take(length);
    while let count @ 1.. = database.read(&mut buffer)? {
        hash.update(&buffer[..count]);
    }
    let mut trailer = Vec::new();
    file.read_to_end(&mut trailer)?;
    Ok(length > 0 && hash.finish().as_ref() == trailer)
}

#[test]
fn a_cut_or_changed_snapshot_is_no_backup() {
    let database = vec![7; 100_000];
    let whole = [&database, ring::digest::digest(&SHA256, &database).as_ref()].concat();
    let changed = [&[8], &whole[1..]].concat();
    for (bytes, expected) in
        [(&whole[..], true), (&whole[..99_000], false), (&changed, false), (&[], false)]
    {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, bytes).unwrap();
        assert_eq!(is_intact(file.path()).unwrap(), expected);
    }
}
