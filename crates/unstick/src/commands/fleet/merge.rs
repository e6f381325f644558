//! Joins the state files of shards into the result that one run would have given.

use std::{collections::BTreeMap, fs::File, path::PathBuf};

use super::{Results, shard::Shard, state::Saved, targets};
use crate::exit::Result;

pub fn merge(inputs: &[PathBuf], must_be_redacted: bool) -> Result<Results> {
    let shards = read_shards(inputs)?;
    let Some((first_path, first)) = shards.values().next() else {
        return Err("there is no shard to merge: every folder or state file is empty".into());
    };
    let (count, settings) = (first.header.shard.count, first.header.settings.clone());
    let differs = |(_, saved): &&(PathBuf, Saved)| {
        saved.header.shard.count != count || saved.header.settings != settings
    };
    if let Some((path, _)) = shards.values().find(differs) {
        let (first, other) = (first_path.display(), path.display());
        let why = "their number of shards, task, settings or release differ";
        return Err(format!("{first} and {other} are not of one run: {why}").into());
    }
    if must_be_redacted && !settings.redacted {
        return Err("only a shard knows its clusters' names: run the shards with --redact".into());
    }
    let is_missing = |index: &u32| shards.get(index).is_none_or(|(_, saved)| !saved.finished);
    let missing = (0..count).filter(is_missing).map(|index| Shard { index, count }.to_string());
    let missing_shards = missing.collect();
    let records = shards.into_values().flat_map(|(_, saved)| saved.records);
    let sites = records.map(|record| record.site).collect();
    Ok(Results { task: settings.task, sites, missing_shards, redacted: settings.redacted })
}

/// By index.
fn read_shards(inputs: &[PathBuf]) -> Result<BTreeMap<u32, (PathBuf, Saved)>> {
    let mut shards = BTreeMap::new();
    for path in
        inputs.iter().flat_map(|input| targets::entries(input).unwrap_or(vec![input.clone()]))
    {
        let file = File::open(&path).map_err(|error| format!("{}: {error}", path.display()))?;
        let Some(saved) = Saved::read(&path, &file)? else { continue };
        let shard = saved.header.shard;
        if let Some((other, _)) = shards.insert(shard.index, (path.clone(), saved)) {
            let (other, path) = (other.display(), path.display());
            return Err(format!("{other} and {path} both hold shard {}", shard.index).into());
        }
    }
    Ok(shards)
}
