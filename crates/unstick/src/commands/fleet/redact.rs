//! Hides what the clusters are called. The names inside one are hidden as in any report.

use std::path::Path;

use unstick_report::fleet::{Site, SiteVerdict};

use super::targets::Target;

/// Stands for a cluster's own name inside its row.
const INPUT: &str = "INPUT";

/// Takes the target's name out of the places that its row cites.
pub fn hide_input(site: &mut Site, target: &Target) {
    let of_findings = site.findings.iter_mut().flat_map(|finding| &mut finding.evidence);
    for quote in of_findings.chain(site.known.iter_mut().flat_map(|known| &mut known.evidence)) {
        quote.source = if target.is_live() {
            quote.source.replace(&target.name, INPUT)
        } else {
            without_folders(&quote.source, &target.name)
        };
    }
    if site.verdict == SiteVerdict::Unreadable {
        site.headline = site.headline.replace(&target.name, INPUT);
    }
}

/// People name folders and pastes after their cluster. Tools name YAML and JSON after objects.
fn without_folders(source: &str, input: &str) -> String {
    let file_name = |path| Path::new(path).file_name().unwrap_or_default().to_string_lossy();
    let (file, input) = (file_name(source), file_name(input));
    let stem = input.split('.').next().unwrap_or_default();
    let names_an_object =
        (file.ends_with(".yaml") || file.ends_with(".json")) && !file.contains(stem);
    if names_an_object { format!("{INPUT}/…/{file}") } else { INPUT.into() }
}

/// Numbers the clusters in the order of their names, which are private too.
pub fn number_sites(sites: &mut [Site]) {
    sites.sort_by(|a, b| a.name.cmp(&b.name));
    let digits = sites.len().to_string().len();
    for (site, number) in sites.iter_mut().zip(1..) {
        site.name = format!("SITE-{number:0digits$}");
    }
}
