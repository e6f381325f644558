//! Reads one file of a dump, according to its role.

use std::io::{BufRead, Read};

use unstick_model::Snapshot;

use super::{
    Job, capture, cluster_info, documents,
    layout::{Member, Role},
    piece::Piece,
    stream::{self, Lookahead},
};
use crate::{
    Error, Limit,
    logs::Tail,
    paste,
    tree::{Node, json},
};

/// Of a `timestamp` or `*-errors.json` file.
const NOTE_BYTES: u64 = 1 << 20;

/// Refuses a file that would have to be held in memory and is too large for that.
pub fn check_size(job: &Job, member: &Member, size: u64) -> Result<(), Error> {
    let limit = job.options.limits.member_bytes;
    let held = matches!(
        member.role,
        Role::List { .. } | Role::Object { .. } | Role::Etcd { .. } | Role::Document
    );
    match held && size > limit {
        true => Err(Error::TooLarge {
            place: member.path.to_string(),
            limit: Limit::MemberBytes(limit),
        }),
        false => Ok(()),
    }
}

pub fn read(job: &Job, member: Member, input: &mut dyn Read, size: Option<u64>) -> Piece {
    let mut piece = Piece::new(member);
    let limits = job.options.limits;
    let mut whole = |limit| stream::read_up_to(input, size, limit);
    match piece.member.role {
        Role::Unread | Role::Marker | Role::Archive => {}
        Role::Clock => clock(&mut piece, &whole(NOTE_BYTES).unwrap_or_default()),
        Role::Errors { .. } => collector_errors(&mut piece, &whole(NOTE_BYTES).unwrap_or_default()),
        Role::PodLog { .. } => {
            let mut tail = Tail::default();
            Lookahead::new(input).for_each_block(|block| tail.feed(block));
            piece.picked = tail.pick(job.pod_phrases());
        }
        Role::HostLog { .. } => {
            let mut scan = job.host_phrases().scan(true);
            Lookahead::new(input).for_each_block(|block| scan.feed(block));
            piece.picked = scan.finish();
        }
        Role::Text => text(job, &mut piece, &mut Lookahead::new(input), size),
        Role::Document => {
            let mut input = Lookahead::new(input);
            if cluster_info::starts(&mut input) && size.is_none_or(|size| size > NOTE_BYTES) {
                cluster_info::read(job, &mut piece, &mut input);
            } else if let Some(bytes) =
                whole_file(&mut piece, &mut input, size, limits.member_bytes, Limit::MemberBytes)
            {
                loose_document(job, &mut piece, &bytes);
            }
        }
        Role::List { .. } | Role::Object { .. } | Role::Etcd { .. } => {
            if let Some(bytes) =
                whole_file(&mut piece, input, size, limits.member_bytes, Limit::MemberBytes)
            {
                documents::read(job, &mut piece, &bytes);
            }
        }
    }
    piece
}

fn whole_file(
    piece: &mut Piece,
    input: &mut dyn Read,
    size: Option<u64>,
    limit: u64,
    named: fn(u64) -> Limit,
) -> Option<Vec<u8>> {
    let bytes = stream::read_up_to(input, size, limit);
    if bytes.is_none() {
        piece.fail(Error::TooLarge { place: piece.member.path.to_string(), limit: named(limit) });
    }
    bytes
}

fn clock(piece: &mut Piece, bytes: &[u8]) {
    match String::from_utf8_lossy(bytes).lines().filter_map(capture::go_time).max() {
        Some(time) => piece.facts().captured = Some(time),
        None => piece.skip(None, "it holds no time".into()),
    }
}

/// The messages are not quoted, since they may name the collecting user.
fn collector_errors(piece: &mut Piece, bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let has_errors = |errors: &Node| !errors.items().is_empty() || !errors.entries().is_empty();
    if json::parse(&text).documents.iter().any(has_errors) {
        piece.skip(None, "the collector could not read these objects; this file says why".into());
    }
}

fn text(job: &Job, piece: &mut Piece, input: &mut Lookahead<impl Read>, size: Option<u64>) {
    if cluster_info::starts(input) {
        return cluster_info::read(job, piece, input);
    }
    // An empty log or note is no loss.
    if input.fill_buf().is_ok_and(<[u8]>::is_empty) && piece.member.kind().is_none() {
        return;
    }
    match whole_file(piece, input, size, job.options.limits.text_bytes, Limit::TextBytes) {
        Some(bytes) if cluster_info::is_in(&bytes) => {
            cluster_info::read(job, piece, &mut Lookahead::new(&bytes[..]))
        }
        Some(bytes) => adopt(piece, paste::read(&piece.member.path, &bytes, job.options)),
        None => {}
    }
}

/// A file named like YAML or JSON may yet be a terminal session.
fn loose_document(job: &Job, piece: &mut Piece, bytes: &[u8]) {
    if cluster_info::is_in(bytes) {
        return cluster_info::read(job, piece, &mut Lookahead::new(bytes));
    }
    documents::read(job, piece, bytes);
    if !piece.recognised && !matches!(piece.failure, Some(Error::TooLarge { .. })) {
        // Otherwise the parser's account of what is wrong is the more exact one.
        if let Ok(snapshot) = paste::read(&piece.member.path, bytes, job.options) {
            *piece = Piece::new(piece.member.clone());
            adopt(piece, Ok(snapshot));
        }
    }
}

fn adopt(piece: &mut Piece, pasted: Result<Snapshot, Error>) {
    match pasted {
        Ok(snapshot) => (piece.facts, piece.recognised) = (Some(Box::new(snapshot)), true),
        Err(error) => piece.fail(error),
    }
}

/// A link, a device or the like. It is a loss only where a file that rules read should be.
pub fn not_a_file(member: Member) -> Piece {
    match member.role {
        Role::Unread | Role::Marker | Role::PodLog { .. } => Piece::new(member),
        _ => Piece::damaged(member, "links and special files are not read"),
    }
}
