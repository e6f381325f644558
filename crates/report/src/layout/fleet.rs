//! A fleet: each cause with its clusters and one example, then the clusters that have no answer.

use std::collections::BTreeMap;

use unstick_model::counted;

use super::{configured::known_section, remedy};
use crate::{
    Block, Detail, KnownMessage, Page, Report, Table, Tone,
    fleet::{CauseGroup, Fleet, SharedSubject, Site, SiteVerdict, Task},
};

const NAMES_ON_SCREEN: usize = 8;

impl Report for Fleet {
    fn page(&self, detail: Detail) -> Page {
        let mut blocks = Vec::from_iter(missing_shards(&self.missing_shards));
        blocks.extend(self.causes.iter().map(|group| cause(self, group, detail)));
        blocks.extend(known_messages(&self.clusters));
        for (label, why, verdict) in [
            ("No answer", "too little was shown to tell", SiteVerdict::Inconclusive),
            ("No answer", "a required check could not run", SiteVerdict::Incomplete),
            ("Unreadable", "a rerun tries these again", SiteVerdict::Unreadable),
        ] {
            let sites = Vec::from_iter(self.clusters.iter().filter(|site| site.verdict == verdict));
            let list = detail.list(&sites, 10, |site| vec![Block::Paragraph(line(site))]);
            blocks.extend(list.map(|list| Block::section(Tone::Caution, label, why, list)));
        }
        if detail == Detail::Full {
            blocks.push(Block::section(Tone::Plain, "Clusters", "", vec![table(&self.clusters)]));
        }
        blocks.extend(footnotes(&self.clusters));
        let tone = match (self.is_well(), self.causes.is_empty()) {
            (true, _) => Tone::Good,
            (false, true) => Tone::Caution,
            (false, false) => Tone::Bad,
        };
        Page { tone, headline: headline(self), blocks }
    }
}

fn headline(fleet: &Fleet) -> String {
    let count = |(verdict, count): (&SiteVerdict, &usize)| format!("{count} {}", word(*verdict));
    let verdicts: Vec<_> = fleet.verdicts.iter().map(count).collect();
    let mut headline = counted(fleet.clusters.len(), "cluster");
    if !verdicts.is_empty() {
        headline += &format!(": {}", verdicts.join(", "));
    }
    match fleet.missing_shards.len() {
        0 => headline + ".",
        1 => headline + ". One shard is missing.",
        missing => format!("{headline}. {missing} shards are missing."),
    }
}

fn word(verdict: SiteVerdict) -> String {
    format!("{verdict:?}").to_lowercase()
}

fn line(site: &Site) -> String {
    // An error about an input starts with its name.
    match site.headline.starts_with(&site.name) {
        true => site.headline.clone(),
        false => format!("{}: {}", site.name, site.headline),
    }
}

fn missing_shards(shards: &[String]) -> Option<Block> {
    let (noun, its, it) =
        if shards.len() == 1 { ("shard", "Its", "it") } else { ("shards", "Their", "them") };
    let text = format!(
        "No finished result for {noun} {}. {its} clusters are not all counted; run {it}, and merge \
         again.",
        shards.join(", ")
    );
    let section = Block::section(Tone::Bad, "Missing", "", vec![Block::Paragraph(text)]);
    (!shards.is_empty()).then_some(section)
}

fn cause(fleet: &Fleet, group: &CauseGroup, detail: Detail) -> Block {
    let (all, affected) = (fleet.clusters.len(), group.clusters.len());
    let mut title = format!("{affected} of {}: {}", counted(all, "cluster"), group.id);
    let mut blocks = Vec::new();
    match &group.shared[..] {
        [only] if only.clusters == affected => {
            title += &format!(" in the same {}", only.subject.kind);
        }
        shared => {
            let item = |shared: &SharedSubject| {
                vec![Block::Paragraph(format!("{}, in {}", shared.subject, shared.clusters))]
            };
            blocks.extend(detail.list(shared, 5, item).map(|list| Block::Field("shared", list)));
        }
    }
    let (names, rest) = detail.fit(&group.clusters, NAMES_ON_SCREEN);
    let names = [Block::Paragraph(names.join(", "))].into_iter().chain(rest);
    blocks.push(Block::Field("clusters", names.collect()));
    blocks.extend(example(fleet, group, detail));
    let label = if fleet.task == Task::Preflight { "Blocker" } else { "Cause" };
    Block::section(Tone::Bad, label, &title, blocks)
}

/// The finding in the first cluster that has it. Its commands name that cluster's objects, so
/// they are shown only where there is room to say so.
fn example(fleet: &Fleet, group: &CauseGroup, detail: Detail) -> Vec<Block> {
    let mut found =
        fleet.clusters.iter().flat_map(|site| site.findings.iter().map(move |f| (site, f)));
    let Some((site, finding)) = found.find(|(_, finding)| finding.id == group.id) else {
        return Vec::new();
    };
    let mut blocks = vec![Block::Paragraph(format!("In {}: {}", site.name, finding.summary))];
    if detail != Detail::Full {
        return vec![Block::Field("example", blocks)];
    }
    blocks.push(Block::Evidence(finding.evidence.clone()));
    blocks.push(Block::Note("The commands below are for this cluster alone.".into()));
    let repair = finding.remedy.iter().flat_map(remedy);
    [Block::Field("example", blocks)].into_iter().chain(repair).collect()
}

fn known_messages(sites: &[Site]) -> Vec<Block> {
    let mut by_message = BTreeMap::new();
    for known in sites.iter().flat_map(|site| &site.known) {
        by_message.entry(&known.message).or_insert((known, 0)).1 += 1;
    }
    let section = |(known, clusters): (&KnownMessage, usize)| {
        let title = format!("{}: {}", counted(clusters, "cluster"), known.message);
        known_section(known, &title, &[])
    };
    by_message.into_values().map(section).collect()
}

fn table(sites: &[Site]) -> Block {
    let row = |site: &Site| {
        let tone = match site.verdict {
            SiteVerdict::Broken | SiteVerdict::Blocked => Tone::Bad,
            verdict if verdict.is_well() => Tone::Good,
            _ => Tone::Caution,
        };
        let causes: Vec<_> = site.findings.iter().map(|finding| finding.id.as_str()).collect();
        let version = site.cluster.version.clone().unwrap_or_default();
        (tone, vec![word(site.verdict), site.name.clone(), version, causes.join(", ")])
    };
    let header = vec!["Verdict", "Cluster", "Version", "Causes"];
    Block::Table(Table { header, rows: sites.iter().map(row).collect() })
}

fn footnotes(sites: &[Site]) -> Vec<Block> {
    let ignored: usize = sites.iter().map(|site| site.ignored).sum();
    let damaged = sites.iter().filter(|site| site.skipped > 0).count();
    let troubled = sites.iter().any(|site| !site.findings.is_empty());
    [
        (ignored > 0, format!("The configuration ignores {}.", counted(ignored, "finding"))),
        (
            damaged > 0,
            format!("Part of the input was skipped for {}.", counted(damaged, "cluster")),
        ),
        (troubled, "Run unstick on one cluster for its proof and its repair.".into()),
    ]
    .into_iter()
    .filter_map(|(applies, note)| applies.then_some(Block::Note(note)))
    .collect()
}
