//! Damage costs only the damaged part, and is never silent.

use std::io::{self, Read};

use proptest::prelude::*;
use unstick_sources::{Error, read_stream};
use zip::CompressionMethod::{Deflated, Stored};

use crate::sample::*;

#[test]
fn an_empty_file_loses_its_kind_and_no_more() {
    let snapshot = must_gather().in_root(NODE, "").read();
    assert_eq!(skipped(&snapshot), [NODE]);
    assert_eq!(Vec::from_iter(&snapshot.lost), ["Node"]);
    assert_eq!((snapshot.operators.len(), snapshot.pods.len()), (2, 2));
}

#[test]
fn an_object_that_a_whole_list_repeats_is_not_lost() {
    let path = format!("{CONFIG}/clusteroperators/dns.yaml");
    let snapshot = must_gather().in_root(&path, "").read();
    assert_eq!(skipped(&snapshot), [path]);
    assert!(snapshot.lists_all("ClusterOperator", None));
}

#[test]
fn a_file_cut_at_any_byte_is_noticed() {
    let operators = list("List", &[operator("dns"), operator("etcd")]);
    let path = format!("{CONFIG}/clusteroperators.yaml");
    for (path, text, kind) in [(&*path, operators, "ClusterOperator"), (NODE, node("n1"), "Node")] {
        // All that a List loses with its last byte is the line break.
        for length in 0..text.len() - usize::from(kind != "Node") {
            let snapshot = read_bytes(&must_gather().in_root(path, &text[..length]).tar()).unwrap();
            assert!(
                snapshot.lost.contains(kind) && skipped(&snapshot).contains(&path),
                "{}",
                &text[..length]
            );
        }
    }
}

#[test]
fn a_half_written_list_keeps_its_whole_items() {
    let text = list("PodList", &[pod("web-1", 1, true), pod("web-2", 1, true)]);
    let snapshot = must_gather().in_root(PODS, &text[..text.len() - 40]).read();
    assert!(snapshot.pods.named("web-1").unwrap().whole && snapshot.pods.named("web-2").is_none());
    assert_eq!(snapshot.skipped[0].line, Some(32));

    let json = r#"{"kind": "NodeList", "items": [{"metadata": {"name": "n1"}}, {"metadata": {"na"#;
    let snapshot = Files::default().with("saved.json", json).read();
    assert!(snapshot.nodes.named("n1").is_some() && snapshot.lost.contains("Node"));
}

#[test]
fn a_gather_without_its_nodes_says_so() {
    let mut files = must_gather();
    files.0.remove(&format!("{ROOT}/{NODE}"));
    let snapshot = files.read();
    assert!(snapshot.lost.contains("Node") && snapshot.skipped[0].reason.contains("nodes"));
}

#[test]
fn a_truncated_archive_is_read_as_far_as_it_goes() {
    let files = must_gather();
    let tar = files.tar();
    let between_members = tar.len() - 2048;
    for (format, bytes, length) in [
        ("tar", tar.clone(), Some(between_members)),
        ("gz", gzip(&tar), None),
        ("xz", liblzma::encode_all(&tar[..], 1).unwrap(), None),
        ("zip", files.zip(Deflated, false, false), Some(2500)),
        ("streamed zip", files.zip(Stored, true, false), None),
    ] {
        let snapshot = read_bytes(&bytes[..length.unwrap_or(bytes.len() * 6 / 10)]).unwrap();
        assert!(
            snapshot.lists_all("ClusterOperator", None) && snapshot.lost.contains("Node"),
            "{format}"
        );
        let about_it = snapshot.skipped.iter().find(|skipped| skipped.source == "input");
        assert!(about_it.unwrap().reason.contains("breaks off"), "{format}");
    }
}

#[test]
fn a_wrong_checksum_ends_trust() {
    let mut bytes = gzip(&must_gather().tar());
    let checksum = bytes.len() - 8;
    bytes[checksum] ^= 1;
    assert!(read_bytes(&bytes).unwrap().lost.contains("ClusterOperator"));

    let mut bytes = must_gather().zip(Stored, false, false);
    let at = memchr::memmem::find(&bytes, b"T00:10:00Z").unwrap();
    bytes[at + 1] = b'1';
    let snapshot = read_bytes(&bytes).unwrap();
    assert_eq!((skipped(&snapshot), snapshot.pods.len()), (vec![NODE], 2));
}

#[cfg(unix)]
#[test]
fn links_are_not_followed() {
    use std::os::unix::fs::symlink;
    let folder = tempfile::tempdir().unwrap();
    must_gather().write(folder.path());
    let root = folder.path().join(ROOT);
    symlink(&root, root.join("namespaces/loop")).unwrap();
    symlink("n2.yaml", root.join(NODE.replace("n1", "n2"))).unwrap();
    let snapshot = unstick_sources::read(&[folder.path().into()], &options()).unwrap();
    assert_eq!(skipped(&snapshot), [NODE.replace("n1", "n2")]);
    assert!(snapshot.lost.contains("Node") && snapshot.pods.len() == 2);
}

#[test]
fn an_input_with_nothing_readable_is_an_error() {
    let files = Files::default().with("a/notes.json", "{\"a\": 1}").with("a/logo.png", [0x89, 0]);
    assert!(matches!(files.read_folder(&options()), Err(Error::Unrecognised { .. })));
    let error =
        Files::default().with("co.json", "{\"items\": [").read_folder(&options()).unwrap_err();
    assert_eq!(error.to_string(), "co.json:1: the JSON breaks off");
}

#[test]
fn a_failed_read_is_not_taken_for_the_end_of_the_file() {
    struct Failing;
    impl Read for Failing {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::ErrorKind::TimedOut.into())
        }
    }
    for name in ["n1.yaml", "n1.txt"] {
        let text = node("n1");
        let read = read_stream(name, &mut text.as_bytes().chain(Failing), None, &options());
        assert!(matches!(read, Err(Error::Io { .. })), "{name}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_changed_byte_is_harmless_or_reported(at: prop::sample::Index, flip in 1..=255u8, zipped: bool) {
        let files = must_gather();
        let mut bytes = if zipped { files.zip(Deflated, true, false) } else { gzip(&files.tar()) };
        let intact = read_bytes(&bytes).unwrap();
        *at.get_mut(&mut bytes) ^= flip;
        if let Ok(snapshot) = read_bytes(&bytes) && snapshot.skipped.is_empty() {
            // No checksum covers the names in a zip.
            prop_assert!(snapshot == intact || zipped && snapshot.nodes.len() == 1);
        }
    }
}
