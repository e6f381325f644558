//! A small cluster, and the ways of packing and reading it.

use std::{
    collections::BTreeMap,
    fs,
    io::{Cursor, Write},
    path::Path,
};

use unstick_model::{LogNeeds, Snapshot};
use unstick_sources::{
    Error, Options,
    objects::{self, Hint},
    tree::{Source, yaml},
};
use zip::{CompressionMethod, ZipWriter, write::SimpleFileOptions};

pub const ROOT: &str = "case/must-gather.local.1/image";
pub const CONFIG: &str = "cluster-scoped-resources/config.openshift.io";
pub const PODS: &str = "namespaces/shop/core/pods.yaml";
pub const NODE: &str = "cluster-scoped-resources/core/nodes/n1.yaml";
pub const LOG: &str = "namespaces/shop/pods/web-0/app/app/logs/current.log";

pub fn options() -> Options {
    let logs = LogNeeds { pod_phrases: &["disk full", "full stop"], host_phrases: &["no bridge"] };
    Options { logs, ..Options::default() }
}

pub fn version(id: &str) -> String {
    format!(
        "apiVersion: config.openshift.io/v1\nkind: ClusterVersion\nmetadata:\n  name: version\n\
         spec:\n  clusterID: {id}\nstatus:\n  desired:\n    version: 4.20.1\n"
    )
}

pub fn operator(name: &str) -> String {
    format!(
        "apiVersion: config.openshift.io/v1\nkind: ClusterOperator\nmetadata:\n  name: {name}\n\
         spec: {{}}\nstatus:\n  conditions:\n  - status: \"True\"\n    type: Available\n"
    )
}

pub fn node(name: &str) -> String {
    format!(
        "apiVersion: v1\nkind: Node\nmetadata:\n  name: {name}\nspec: {{}}\nstatus:\n  conditions:\n  \
         - lastHeartbeatTime: \"2026-01-01T00:10:00Z\"\n    status: \"True\"\n    type: Ready\n"
    )
}

pub fn pod(name: &str, version: u32, ready: bool) -> String {
    format!(
        "apiVersion: v1\nkind: Pod\nmetadata:\n  name: {name}\n  namespace: shop\n  resourceVersion: \
         \"{version}\"\nspec:\n  containers:\n  - name: app\n  nodeName: n1\nstatus:\n  \
         containerStatuses:\n  - name: app\n    ready: {ready}\n  phase: Running\n"
    )
}

pub fn list(kind: &str, items: &[String]) -> String {
    let item = |text: &String| format!("- {}\n", text.trim_end().replace('\n', "\n  "));
    format!(
        "---\napiVersion: v1\nitems:\n{}kind: {kind}\n",
        items.iter().map(item).collect::<String>()
    )
}

#[derive(Clone, Default)]
pub struct Files(pub BTreeMap<String, Vec<u8>>);

pub fn must_gather() -> Files {
    Files::default()
        .with("case/must-gather.local.1/timestamp", "2026-01-01 02:15:00.5 +0200 EET m=+1.5\n")
        .in_root("timestamp", "2026-01-01 00:12:00 +0000 UTC m=+0.1\n")
        .in_root("version", "openshift/must-gather\n")
        .in_root("monitoring/alerts.json", "{\"status\": \"success\"}")
        .in_root("nodes/n1/dmesg", "[0.0] booting\n")
        .in_root(&format!("{CONFIG}/clusterversions/version.yaml"), version("one"))
        .in_root(
            &format!("{CONFIG}/clusteroperators.yaml"),
            list("List", &[operator("dns"), operator("etcd")]),
        )
        .in_root(&format!("{CONFIG}/clusteroperators/dns.yaml"), operator("dns"))
        .in_root(NODE, node("n1"))
        .in_root(PODS, list("PodList", &[pod("web-0", 7, true), pod("web-1", 7, true)]))
        .in_root("namespaces/shop/pods/web-0/web-0.yaml", pod("web-0", 9, false))
        .in_root("namespaces/shop/core/secrets.yaml", "not: [even YAML")
        .in_root("namespaces/shop/apps/deployments.yaml", "items: null\nkind: DeploymentList\n")
        .in_root(LOG, "2026-01-01T00:01:00Z fine\n2026-01-01T00:02:00Z E disk full\n")
        .in_root(&LOG.replace("current", "previous"), "")
        .in_root(&LOG.replace("web-0", "web-1"), "2026-01-01T00:02:00Z disk full, once\n")
        .in_root("etcd_info/alarm_list.json", "{}\n")
        .in_root(
            "host_service_logs/masters/ovs_service.log",
            "-- No entries --\nDec 31 23:59:00.000001 n1 ovs[7]: no bridge\n",
        )
}

impl Files {
    pub fn with(mut self, path: &str, content: impl Into<Vec<u8>>) -> Self {
        self.0.insert(path.to_owned(), content.into());
        self
    }

    pub fn in_root(self, path: &str, content: impl Into<Vec<u8>>) -> Self {
        self.with(&format!("{ROOT}/{path}"), content)
    }

    pub fn write(&self, folder: &Path) {
        for (path, content) in &self.0 {
            fs::create_dir_all(folder.join(path).parent().unwrap()).unwrap();
            fs::write(folder.join(path), content).unwrap();
        }
    }

    pub fn read_folder(&self, options: &Options) -> Result<Snapshot, Error> {
        let folder = tempfile::tempdir().unwrap();
        self.write(folder.path());
        unstick_sources::read(&[folder.path().into()], options)
    }

    /// Reads the files as a folder and as an archive, which must agree.
    pub fn read(&self) -> Snapshot {
        let [mut folder, mut archive] =
            [self.read_folder(&options()), read_bytes(&self.tar())].map(Result::unwrap);
        for snapshot in [&mut folder, &mut archive] {
            let about_the_input =
                snapshot.skipped.iter_mut().filter(|skipped| !self.0.contains_key(&skipped.source));
            about_the_input.for_each(|skipped| skipped.source.clear());
        }
        assert_eq!(folder, archive);
        folder
    }

    pub fn tar(&self) -> Vec<u8> {
        tar_of(self.0.iter())
    }

    /// With `streamed`, as a writer does that cannot go back to fill in sizes.
    pub fn zip(&self, method: CompressionMethod, streamed: bool, wide: bool) -> Vec<u8> {
        let options = SimpleFileOptions::default().compression_method(method).large_file(wide);
        let mut bytes = Vec::new();
        macro_rules! fill {
            ($writer:expr) => {{
                let mut writer = $writer;
                writer.add_directory("case", options).unwrap();
                for (path, content) in &self.0 {
                    writer.start_file(path, options).unwrap();
                    writer.write_all(content).unwrap();
                }
                writer.finish().unwrap();
            }};
        }
        match streamed {
            true => fill!(ZipWriter::new_stream(&mut bytes)),
            false => fill!(ZipWriter::new(Cursor::new(&mut bytes))),
        }
        bytes
    }
}

pub fn tar_of<'a>(files: impl Iterator<Item = (&'a String, &'a Vec<u8>)>) -> Vec<u8> {
    let mut builder = tar::Builder::new(Vec::new());
    for (path, content) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(content.len() as u64);
        builder.append_data(&mut header, path, &content[..]).unwrap();
    }
    builder.into_inner().unwrap()
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn read_bytes(mut bytes: &[u8]) -> Result<Snapshot, Error> {
    unstick_sources::read_stream("input", &mut bytes, None, &options())
}

/// YAML, or JSON, that stands in `a.yaml` from line 11 on.
pub fn facts_with(text: &str, hint: Hint, options: &Options) -> Snapshot {
    let (name, mut snapshot) = ("a.yaml".into(), Snapshot::default());
    let parsed = yaml::parse(text);
    assert_eq!(parsed.error, None);
    for document in &parsed.documents {
        objects::read(
            document,
            Source::Verbatim { name: &name, first_line: 11 },
            hint,
            options,
            &mut snapshot,
        );
    }
    snapshot
}

pub fn facts(kind: &str, text: &str) -> Snapshot {
    let hint =
        Hint { kind: Some(kind), namespace: Some("shop"), name: Some("web"), partial: false };
    facts_with(text, hint, &Options::default())
}

pub fn skipped(snapshot: &Snapshot) -> Vec<&str> {
    snapshot
        .skipped
        .iter()
        .map(|skipped| skipped.source.trim_start_matches(ROOT).trim_start_matches('/'))
        .collect()
}
