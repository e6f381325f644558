//! What `etcdctl` prints as a table or as plain lines. Each row is known by its shape.

use unstick_model::{EtcdEndpoint, Fact, Member, MemberId, Origin, Text};

use super::{
    reader::Reader,
    text::{Row, look, squeeze},
};
use crate::objects::flag;

enum Answer {
    Member(Member),
    Endpoint(EtcdEndpoint),
    Alarm(Text),
    Header,
}

pub fn starts_here(text: &str) -> bool {
    answer(text, &Origin::default).is_some()
}

pub fn read(reader: &mut Reader, rows: &[Row]) -> Option<usize> {
    if !starts_here(rows[0].body()) {
        return None;
    }
    // A long error goes on in rows that have only that cell.
    let is_overflow = |row: &&Row| {
        row.body().strip_prefix('|').is_some_and(|rest| rest.trim_start().starts_with('|'))
    };
    let mut line = rows[0].body().to_owned();
    let mut used = 1 + rows[1..].iter().take_while(is_overflow).count();
    for row in &rows[1..used] {
        line = format!("{} {} |", line.trim_end_matches('|'), row.body().trim_matches(['|', ' ']));
    }
    if let Some(next) = rows.get(used).filter(|next| is_rest_of(&line, next.body())) {
        line = format!("{line} {}", next.body());
        used += 1;
    }
    let origin = reader.origin(&rows[..used]);
    let etcd = &mut reader.snapshot.etcd;
    match answer(&line, &|| origin.clone())? {
        Answer::Member(member) => etcd.add_member(member),
        Answer::Endpoint(endpoint) => etcd.add_endpoint(endpoint),
        Answer::Alarm(alarm) => etcd.alarms.get_or_insert_default().push(alarm),
        Answer::Header => return Some(used),
    }
    reader.recognised = true;
    Some(used)
}

/// Whether a row was wrapped between its cells.
fn is_rest_of(line: &str, next: &str) -> bool {
    let unfinished = match line.starts_with('|') {
        true => !line.ends_with('|') || (next.ends_with('|') && !next.starts_with('|')),
        false => line.ends_with(','),
    };
    unfinished && !next.is_empty() && !look::starts_block(next)
}

fn answer(text: &str, origin: &dyn Fn() -> Origin) -> Option<Answer> {
    let (first, rest) = text.split_once(' ')?;
    let cells: Vec<&str> = if let Some(boxed) = text.strip_prefix('|') {
        boxed.strip_suffix('|').unwrap_or(boxed).split('|').map(str::trim).collect()
    } else if first.ends_with(',') {
        text.split(", ").map(|cell| cell.trim().trim_end_matches(',')).collect()
    } else {
        return sentence(first, rest.trim_start(), origin);
    };
    let endpoint = |url: &str| EtcdEndpoint { url: url.into(), ..EtcdEndpoint::default() };
    match cells[..] {
        ["ID", "STATUS", ..] | ["ENDPOINT", "HEALTH" | "ID", ..] => Some(Answer::Header),
        [id, "started" | "unstarted", name, ref rest @ ..] => {
            let urls = |at: usize| {
                let listed = rest.get(at).into_iter().flat_map(|cell| cell.split(','));
                listed.map(str::trim).filter(|url| is_address(url)).map(Into::into).collect()
            };
            Some(Answer::Member(Member {
                id: MemberId::from_hex(id)?,
                name: name.into(),
                peer_urls: urls(0),
                client_urls: urls(1),
                learner: rest.get(2) == Some(&"true"),
                origin: origin(),
            }))
        }
        [url, second, ref rest @ ..] if is_address(url) => {
            Some(Answer::Endpoint(match flag(second) {
                Some(_) if !text.starts_with('|') => return None,
                Some(healthy) => EtcdEndpoint {
                    healthy: Some(Fact::new(healthy, origin())),
                    errors: errors(rest.get(1..).unwrap_or_default(), origin),
                    ..endpoint(url)
                },
                None => status(endpoint(url), MemberId::from_hex(second)?, rest, origin),
            }))
        }
        _ => None,
    }
}

/// `URL is healthy: …`, `URL is unhealthy: …` or `memberID:… alarm:…`.
fn sentence(first: &str, rest: &str, origin: &dyn Fn() -> Origin) -> Option<Answer> {
    if first.starts_with("memberID:") {
        return Some(Answer::Alarm(Text::new(rest.strip_prefix("alarm:")?.into(), origin())));
    }
    let (state, detail) =
        rest.strip_prefix("is ").filter(|_| is_address(first))?.split_once(':')?;
    let healthy = ["unhealthy", "healthy"].iter().position(|word| *word == state)? == 1;
    Some(Answer::Endpoint(EtcdEndpoint {
        url: first.into(),
        healthy: Some(Fact::new(healthy, origin())),
        errors: if healthy { Vec::new() } else { errors(&[detail], origin) },
        ..EtcdEndpoint::default()
    }))
}

/// The columns of `endpoint status` differ between versions, but their order does not.
fn status(
    endpoint: EtcdEndpoint,
    member: MemberId,
    cells: &[&str],
    origin: &dyn Fn() -> Origin,
) -> EtcdEndpoint {
    let after_flags = cells.iter().position(|cell| flag(cell).is_some()).unwrap_or(cells.len());
    let is_words = |cell: &&str| flag(cell).is_none() && cell.contains(char::is_alphabetic);
    let words: Vec<&str> = cells[after_flags..].iter().copied().filter(is_words).collect();
    EtcdEndpoint {
        member: Some(member),
        db_bytes: cells.iter().find_map(|cell| bytes(cell)).map(|size| Fact::new(size, origin())),
        errors: errors(&words, origin),
        ..endpoint
    }
}

fn errors(cells: &[&str], origin: &dyn Fn() -> Origin) -> Vec<Text> {
    let words = squeeze(&cells.join(" "));
    Vec::from_iter((!words.is_empty()).then(|| Text::new(words, origin())))
}

fn bytes(cell: &str) -> Option<u64> {
    let (number, unit) = cell.split_once(' ')?;
    let power = ["B", "kB", "MB", "GB", "TB"].iter().position(|known| *known == unit)?;
    Some((number.parse::<f64>().ok()? * 1000_f64.powi(power as i32)).round() as u64)
}

fn is_address(text: &str) -> bool {
    let has_port = text.rsplit_once(':').is_some_and(|(_, port)| port.parse::<u16>().is_ok());
    has_port && !text.contains(' ')
}
