use std::{
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

use unstick_cluster::ReadOptions;
use unstick_model::{Diagnosis, SCHEMA};
use unstick_report::{Configured, Diff, PrivateNames};
use unstick_sources::{Options, paste::decode};

use crate::{
    config::ConfigArgs,
    exit::{Outcome, Result},
    input::{self, ClusterArgs, LimitArgs},
    output::OutputArgs,
};

/// Enough of an input to tell a saved report from anything else.
const OPENING: u64 = 64 << 10;

/// Compare two captures: what was resolved, what is new, and whether the upgrade moved
///
/// Exits 1 if AFTER has a root cause that BEFORE had not, and 0 otherwise.
#[derive(clap::Args)]
pub struct Args {
    /// A report saved by `diagnose -o json`, or any input that `diagnose` takes
    before: PathBuf,
    /// The same, from later [default: the current cluster]
    #[arg(conflicts_with_all = ["kubeconfig", "context"])]
    after: Option<PathBuf>,
    #[command(flatten)]
    config: ConfigArgs,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    cluster: ClusterArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

impl Args {
    pub fn run(self) -> Result<Outcome> {
        if is_stdin(&self.before) && self.after.as_deref().is_some_and(is_stdin) {
            return Err("only one of the two inputs can be `-`".into());
        }
        let config = self.config.load()?;
        let options = self.limits.options(&config);
        let (before, mut names) = diagnosis(&self.before, &options)?;
        let (after, later_names) = match &self.after {
            Some(path) => diagnosis(path, &options)?,
            None => diagnosed(&self.cluster.read(ReadOptions::default())?),
        };
        names.absorb(later_names);
        let (before, after) = (config.review(before), config.review(after));
        let diff = Diff::new(&before.report, &after.report);
        let outcome = Outcome::well_if(!diff.has_new_root());
        self.output.print(&Configured { ignored: after.ignored, ..diff.into() }, &names)?;
        Ok(outcome)
    }
}

fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

fn diagnosed(snapshot: &unstick_model::Snapshot) -> (Diagnosis, PrivateNames) {
    (unstick_rules::diagnose(snapshot), PrivateNames::of(snapshot))
}

fn diagnosis(path: &Path, options: &Options) -> Result<(Diagnosis, PrivateNames)> {
    let by_path = || Ok(diagnosed(&input::files(&[path.into()], options)?));
    if path.is_dir() {
        return by_path();
    }
    let name = if is_stdin(path) { "stdin".into() } else { path.display().to_string() };
    let placed = |error: io::Error| format!("{name}: {error}");
    let mut stream: Box<dyn Read + Send> = match is_stdin(path) {
        true => Box::new(io::stdin()),
        false => Box::new(File::open(path).map_err(placed)?),
    };
    let mut bytes = Vec::new();
    (&mut stream).take(OPENING).read_to_end(&mut bytes).map_err(placed)?;
    if opens_a_report(&bytes) {
        stream.take(options.limits.text_bytes).read_to_end(&mut bytes).map_err(placed)?;
        let saved = saved(&bytes).map_err(|error| format!("{name}: {error}"))?;
        Ok((saved, PrivateNames::default()))
    } else if path.is_file() {
        by_path()
    } else {
        // A pipe cannot be opened twice.
        Ok(diagnosed(&input::stream(&name, io::Cursor::new(bytes).chain(stream), options)?))
    }
}

/// By keys that no cluster's JSON has together. A report mistaken for a paste would be diagnosed
/// from its own quotations.
fn opens_a_report(opening: &[u8]) -> bool {
    let opening = decode(opening).unwrap_or_default();
    let has = |key: &&str| opening.contains(&format!("\"{key}\":"));
    [["schema", "verdict"], ["seen", "not_seen"], ["caused_by", "confidence"]]
        .iter()
        .any(|keys| keys.iter().all(has))
}

/// The ignored findings are put back, so that today's configuration judges both sides alike.
fn saved(json: &[u8]) -> Result<Diagnosis> {
    let unreadable =
        |error| format!("not a report as `unstick diagnose -o json` saves it: {error}");
    // PowerShell's `>` saves UTF-16.
    let value: serde_json::Value =
        serde_json::from_str(&decode(json).unwrap_or_default()).map_err(unreadable)?;
    if let Some(schema) = value["schema"].as_u64().filter(|schema| *schema != u64::from(SCHEMA)) {
        return Err(format!("the report has schema {schema}; this unstick reads {SCHEMA}").into());
    }
    let Configured::<Diagnosis> { mut report, ignored, .. } =
        serde_json::from_value(value).map_err(unreadable)?;
    report.findings.extend(ignored.into_iter().map(|entry| entry.finding));
    report.findings.sort_by_key(|finding| finding.role);
    Ok(report)
}
