//! The tables of `oc adm upgrade status`.

use unstick_model::{Condition, MACHINE_CONFIG, Node, Pool};

use super::{
    Record,
    layouts::{UPDATE_HEALTH, UPDATING_NODES, UPDATING_OPERATORS, UPDATING_POOLS},
};
use crate::paste::{facts, reader::Reader, update};

pub fn add(reader: &mut Reader, row: &Record) -> bool {
    let to = &mut reader.snapshot;
    let added = match row.kind {
        UPDATING_NODES => node(row).map(|node| to.nodes.add(node)),
        UPDATING_POOLS => pool(row).map(|pool| to.pools.add(pool)),
        UPDATING_OPERATORS => row.cells.get("NAME").map(|name| {
            let progressing = Condition {
                reason: row.cell("REASON"),
                message: row.cell("MESSAGE"),
                since: row.age("SINCE"),
                ..facts::condition("Progressing", Some(true), &row.origin)
            };
            update::add_operator_condition(to, name, progressing);
        }),
        UPDATE_HEALTH => row.cells.get("MESSAGE").and_then(|message| {
            let (name, condition) = update::operator_insight(message, &row.origin)?;
            update::add_operator_condition(
                to,
                name,
                Condition { since: row.age("SINCE"), ..condition },
            );
            Some(())
        }),
        _ => None,
    };
    added.is_some()
}

/// The assessment and phase are worked out from the node's annotations, which they give back.
fn node(row: &Record) -> Option<Node> {
    let mut meta = facts::meta("Node", None, row.cells.get("NAME")?, &row.origin);
    let (assessment, phase) = (row.cells.get("ASSESSMENT")?, row.cells.get("PHASE")?);
    let at_work = matches!(phase, "Draining" | "Updating" | "Rebooting");
    let state = match assessment {
        "Degraded" => "Degraded",
        _ if at_work => "Working",
        _ => "Done",
    };
    meta.annotations.insert(format!("{MACHINE_CONFIG}state"), row.text(state));
    match row.cell("MESSAGE") {
        Some(message) if state == "Degraded" => {
            meta.annotations.insert(format!("{MACHINE_CONFIG}reason"), message);
        }
        message => meta.notes.0.extend(message),
    }
    let says = |words| row.cells.get("MESSAGE").is_some_and(|message| message.contains(words));
    if says("not ready") {
        meta.conditions.add(facts::condition("Ready", Some(false), &row.origin));
    }
    let cordoned = matches!(phase, "Draining" | "Rebooting") || says("unschedulable");
    Some(Node { meta, unschedulable: cordoned.then(|| row.fact(true)), ..Node::default() })
}

fn pool(row: &Record) -> Option<Pool> {
    let mut meta =
        facts::meta("MachineConfigPool", None, row.cells.get("WORKER POOL")?, &row.origin);
    let assessment = row.cells.get("ASSESSMENT")?;
    let states = [
        ("Updated", matches!(assessment, "Completed" | "Empty")),
        ("Updating", matches!(assessment, "Progressing" | "Degraded")),
        ("Degraded", assessment == "Degraded"),
    ];
    for (kind, status) in states {
        meta.conditions.add(facts::condition(kind, Some(status), &row.origin));
    }
    // `33% (1/3)`
    let counts =
        row.cells.get("COMPLETION").and_then(|cell| cell.split_once('(')?.1.split_once('/'));
    Some(Pool {
        meta,
        paused: (assessment == "Excluded").then(|| row.fact(true)),
        updated: counts.and_then(|(updated, _)| updated.parse().ok()),
        machines: counts.and_then(|(_, all)| all.trim_end_matches(')').parse().ok()),
        ..Pool::default()
    })
}
