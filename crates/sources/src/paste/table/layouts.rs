//! The columns of every table that is read.

use super::cells::*;

/// Tables that list something other than a kind of object.
pub const CONDITIONS: &str = "conditions";
pub const CERTIFICATES: &str = "certificates";
pub const UPDATING_NODES: &str = "updating nodes";
pub const UPDATING_POOLS: &str = "updating pools";
pub const UPDATING_OPERATORS: &str = "updating operators";
pub const UPDATE_HEALTH: &str = "update health";

pub struct Layout {
    pub kind: &'static str,
    /// The first this many columns tell the table from any other.
    pub telling: usize,
    /// They do so in a row with no header and no command.
    pub unmistakable: bool,
    pub columns: &'static [Column<'static>],
}

const fn must(name: &'static str, shape: Shape) -> Column<'static> {
    Column { name, shape, optional: false }
}

pub const fn may(name: &str, shape: Shape) -> Column<'_> {
    Column { name, shape, optional: true }
}

macro_rules! layouts {
    ($($kind:expr, $telling:literal $unmistakable:literal: [$($column:expr),* $(,)?])*) => {
        &[$(Layout { kind: $kind, telling: $telling, unmistakable: $unmistakable, columns: &[$($column),*] }),*]
    };
}

const NAMESPACE: Column = may("NAMESPACE", PLAIN_NAME);
const NAMED: Column = must("NAME", NAME);
const AGED: Column = must("AGE", AGE);
const MESSAGE: Column = may("MESSAGE", Shape::Rest);
/// Takes further columns, and remarks such as `<-- this one`.
pub const REMAINDER: Column = may("", Shape::Rest);

const NODE_STATUS: Shape =
    Shape::Word(|word| matches!(word.split(',').next(), Some("Ready" | "NotReady" | "Unknown")));
const EVENT_TYPE: Shape = Shape::Word(|word| matches!(word, "Normal" | "Warning"));
const OBJECT: Shape = Shape::Word(|word| word.contains('/'));
const SUBOBJECT: Shape = Shape::Word(|word| word.starts_with("spec.") || word.contains('{'));
const RENDERED: Shape = Shape::Word(|word| word.starts_with("rendered-"));
const HASH: Shape = Shape::Word(|word| word.len() >= 7 && !word.contains(':'));
const REQUESTER: Shape =
    Shape::Word(|word| !word.contains('/') && word.starts_with(char::is_lowercase));
const DURATION: Shape = Shape::Word(|word| is_age(word) || is_placeholder(word));
const LASTED: Shape = Shape::Word(|word| is_age(word) || matches!(word, "-" | "now"));
const DECISION: Shape = Shape::Word(|word| {
    matches!(word.split(',').next(), Some("Pending" | "Approved" | "Denied" | "Failed"))
});
const SERVICE: Shape = Shape::Word(|word| word == "Local" || word.contains('/'));
const PHASE: Shape =
    Shape::Word(|word| matches!(word, "Active" | "Terminating" | "Bound" | "Pending" | "Lost"));
/// `True`, or `False (MissingEndpoints)`.
const AVAILABILITY: Shape = Shape::Several(|words| {
    let length = 1 + usize::from(words.get(1).is_some_and(|reason| reason.starts_with('(')));
    matches!(words[0], "True" | "False" | "Unknown").then_some(length)
});
/// `10.0.0.1:443,10.0.0.2:443 + 3 more...`
const ENDPOINTS: Shape = Shape::Several(|words| match words {
    [_, "+", _, _, ..] => Some(4),
    _ => (words[0].contains(['.', ':']) || is_placeholder(words[0])).then_some(1),
});
/// `Jun 10, 2023 13:27 UTC`
const EXPIRY: Shape = Shape::Several(|words| match words {
    [_, day, year, clock, _, ..] => {
        (day.ends_with(',') && is_number(year) && clock.contains(':')).then_some(5)
    }
    _ => None,
});
/// A claim that has a volume has a capacity too; a lone name is its storage class.
const VOLUME: Shape = Shape::Several(|words| {
    words.get(1).is_none_or(|next| !is_age(next) && !is_placeholder(next)).then_some(1)
});
/// `Jun 3, 2024, 8:02 AM`, in the browser's zone, which is not shown.
const CONSOLE_DATE: Shape = Shape::Several(|words| match words {
    [_, _, _, _, "AM" | "PM", ..] => Some(5),
    [_, _, _, clock, ..] => clock.contains(':').then_some(4),
    _ => None,
});
const REASON: Shape = Shape::Word(|word| word.starts_with(char::is_uppercase) || word == "-");
/// `33%` or `33% (1/3)`.
const COMPLETION: Shape = Shape::Several(|words| {
    let length = 1 + usize::from(words.get(1).is_some_and(|count| count.starts_with('(')));
    words[0].ends_with('%').then_some(length)
});

/// `None`, `API Availability`, `Update Stalled`.
const IMPACT: Shape = Shape::Several(|words| match words {
    ["None" | "Unknown", ..] | [_] => Some(1),
    _ => Some(2),
});

/// Where two layouts fit a row, the first wins.
pub const LAYOUTS: &[Layout] = layouts! {
    "Pod", 4 true: [
        NAMESPACE, NAMED, must("READY", FRACTION), must("STATUS", CAPITALISED),
        must("RESTARTS", RESTARTS), AGED, may("IP", ADDRESS), may("NODE", NAME_OR_NONE),
        may("NOMINATED NODE", NAME_OR_NONE), may("READINESS GATES", ANY), may("LABELS", PAIRS),
    ]
    "Node", 4 true: [
        NAMED, must("STATUS", NODE_STATUS), must("ROLES", ANY), AGED, must("VERSION", VERSION),
        may("INTERNAL-IP", ADDRESS), may("EXTERNAL-IP", ADDRESS), may("OS-IMAGE", Shape::Phrase),
        may("KERNEL-VERSION", VERSION), may("CONTAINER-RUNTIME", OBJECT), may("LABELS", PAIRS),
    ]
    "MachineConfigPool", 6 true: [
        NAMED, may("CONFIG", RENDERED), must("UPDATED", STATUS), must("UPDATING", STATUS),
        must("DEGRADED", STATUS), must("MACHINECOUNT", NUMBER), must("READYMACHINECOUNT", NUMBER),
        must("UPDATEDMACHINECOUNT", NUMBER), must("DEGRADEDMACHINECOUNT", NUMBER), AGED,
    ]
    "MachineConfigPool", 5 true: [
        NAMED, must("CONFIG", RENDERED), must("UPDATED", STATUS), must("UPDATING", STATUS),
        must("DEGRADED", STATUS),
    ]
    "ClusterVersion", 6 true: [
        must("NAME", Shape::Word(|name| name == "version" || name.ends_with("/version"))),
        may("VERSION", VERSION), must("AVAILABLE", STATUS), must("PROGRESSING", STATUS),
        must("SINCE", AGE), must("STATUS", Shape::Rest),
    ]
    "ClusterOperator", 5 true: [
        NAMED, may("VERSION", VERSION), must("AVAILABLE", STATUS), must("PROGRESSING", STATUS),
        must("DEGRADED", STATUS), may("SINCE", AGE), MESSAGE,
    ]
    "Event", 5 true: [
        NAMESPACE, must("LAST SEEN", RECURRING_AGE), must("TYPE", EVENT_TYPE), must("REASON", ANY),
        must("OBJECT", OBJECT), MESSAGE,
    ]
    "Event", 3 true: [
        must("TYPE", EVENT_TYPE), must("REASON", ANY), must("AGE", RECURRING_AGE),
        may("FROM", SOURCE), MESSAGE,
    ]
    "Event", 9 true: [
        NAMESPACE, must("LAST SEEN", AGE), must("FIRST SEEN", AGE), must("COUNT", NUMBER), NAMED,
        must("KIND", CAPITALISED), may("SUBOBJECT", SUBOBJECT), must("TYPE", EVENT_TYPE),
        must("REASON", ANY), may("SOURCE", SOURCE), MESSAGE,
    ]
    "Event", 5 true: [
        NAMESPACE, must("LAST SEEN", AGE), must("TYPE", EVENT_TYPE), must("REASON", ANY),
        must("KIND", CAPITALISED), MESSAGE,
    ]
    "Deployment", 6 true: [
        NAMESPACE, NAMED, must("READY", FRACTION), must("UP-TO-DATE", NUMBER),
        must("AVAILABLE", NUMBER), AGED, may("CONTAINERS", ANY), may("IMAGES", ANY),
        may("SELECTOR", PAIRS),
    ]
    "DaemonSet", 8 true: [
        NAMESPACE, NAMED, must("DESIRED", NUMBER), must("CURRENT", NUMBER), must("READY", NUMBER),
        must("UP-TO-DATE", NUMBER), must("AVAILABLE", NUMBER), must("NODE SELECTOR", PAIRS), AGED,
        may("CONTAINERS", ANY), may("IMAGES", ANY), may("SELECTOR", PAIRS),
    ]
    "PodDisruptionBudget", 6 false: [
        NAMESPACE, NAMED, must("MIN AVAILABLE", AMOUNT), must("MAX UNAVAILABLE", AMOUNT),
        must("ALLOWED DISRUPTIONS", NUMBER), AGED,
    ]
    "ReplicaSet", 6 false: [
        NAMESPACE, NAMED, must("DESIRED", NUMBER), must("CURRENT", NUMBER), must("READY", NUMBER),
        AGED, may("CONTAINERS", ANY), may("IMAGES", ANY), may("SELECTOR", PAIRS),
    ]
    "StatefulSet", 4 false: [NAMESPACE, NAMED, must("READY", FRACTION), AGED]
    "CertificateSigningRequest", 6 true: [
        NAMED, AGED, may("SIGNERNAME", OBJECT), must("REQUESTOR", REQUESTER),
        may("REQUESTEDDURATION", DURATION), must("CONDITION", DECISION),
    ]
    "APIService", 4 true: [NAMED, must("SERVICE", SERVICE), must("AVAILABLE", AVAILABILITY), AGED]
    "Endpoints", 4 false: [NAMESPACE, NAMED, may("ENDPOINTS", ENDPOINTS), AGED]
    "ValidatingWebhookConfiguration", 3 false: [NAMED, must("WEBHOOKS", NUMBER), AGED]
    "MutatingWebhookConfiguration", 3 false: [NAMED, must("WEBHOOKS", NUMBER), AGED]
    "Machine", 7 false: [
        NAMESPACE, NAMED, may("PHASE", CAPITALISED), may("TYPE", ANY), may("REGION", ANY),
        may("ZONE", ANY), AGED, may("NODE", PLAIN_NAME), may("PROVIDERID", ANY), may("STATE", ANY),
    ]
    "MachineConfig", 3 true: [
        must("NAME", RENDERED), must("GENERATEDBYCONTROLLER", HASH),
        must("IGNITIONVERSION", VERSION), AGED,
    ]
    "MachineConfig", 4 false: [
        NAMED, may("GENERATEDBYCONTROLLER", HASH), may("IGNITIONVERSION", VERSION), AGED,
    ]
    "Namespace", 2 false: [NAMED, must("STATUS", PHASE), AGED]
    "PersistentVolumeClaim", 3 false: [
        NAMESPACE, NAMED, must("STATUS", PHASE), may("VOLUME", VOLUME),
        may("CAPACITY", Shape::Word(|size| size.starts_with(char::is_numeric))),
        may("ACCESS MODES", CAPITALISED), may("STORAGECLASS", PLAIN_NAME),
        may("VOLUMEATTRIBUTESCLASS", NAME_OR_NONE), AGED,
    ]
    "VolumeAttachment", 6 true: [
        NAMED, must("ATTACHER", ADDRESS), must("PV", PLAIN_NAME), must("NODE", PLAIN_NAME),
        must("ATTACHED", FLAG), AGED,
    ]
    "ClusterServiceVersion", 6 false: [
        NAMESPACE, NAMED, must("DISPLAY", Shape::Phrase), must("VERSION", VERSION),
        may("REPLACES", PLAIN_NAME), must("PHASE", CAPITALISED),
    ]
    "APIRequestCount", 4 false: [
        NAMED, may("REMOVEDINRELEASE", VERSION), must("REQUESTSINCURRENTHOUR", NUMBER),
        must("REQUESTSINLAST24H", NUMBER),
    ]
    CONDITIONS, 3 true: [
        must("TYPE", CAPITALISED), must("STATUS", STATUS), must("LASTHEARTBEATTIME", DATE),
        may("LASTTRANSITIONTIME", DATE), may("REASON", CAPITALISED), MESSAGE,
    ]
    CONDITIONS, 2 false: [
        must("TYPE", Shape::Word(|word| !word.ends_with(':'))), must("STATUS", STATUS),
        may("LASTTRANSITIONTIME", DATE), may("UPDATED", CONSOLE_DATE), may("REASON", REASON),
        MESSAGE,
    ]
    CERTIFICATES, 3 true: [
        must("CERTIFICATE", NAME), must("EXPIRES", EXPIRY), must("RESIDUAL TIME", ANY),
    ]
    UPDATING_NODES, 3 false: [
        NAMED, must("ASSESSMENT", CAPITALISED), must("PHASE", CAPITALISED), must("VERSION", ANY),
        must("EST", ANY), MESSAGE,
    ]
    UPDATING_POOLS, 2 false: [
        must("WORKER POOL", NAME), must("ASSESSMENT", CAPITALISED), may("COMPLETION", COMPLETION),
        may("STATUS", Shape::Rest),
    ]
    UPDATING_OPERATORS, 3 false: [NAMED, must("SINCE", LASTED), must("REASON", ANY), MESSAGE]
    UPDATE_HEALTH, 3 false: [
        must("SINCE", LASTED), must("LEVEL", CAPITALISED), must("IMPACT", IMPACT),
        may("MESSAGE", Shape::Rest),
    ]
};

const POD_STATUS: Shape = Shape::Word(|word| {
    const STATES: [&str; 9] = [
        "Running",
        "Pending",
        "Succeeded",
        "Failed",
        "Completed",
        "Terminating",
        "Evicted",
        "ContainerCreating",
        "OOMKilled",
    ];
    STATES.contains(&word) || ["BackOff", "Err", "Init:"].iter().any(|part| word.contains(part))
});
/// The one condition that the web console shows for an operator.
const OPERATOR_STATUS: Shape =
    Shape::Word(|word| matches!(word, "Available" | "Unavailable" | "Progressing" | "Degraded"));

/// Columns in any order and number, where the cells must bear out the kind.
pub const HOME_MADE: &[Layout] = layouts! {
    "Pod", 0 false: [
        NAMESPACE, NAMED, must("STATUS", POD_STATUS), must("READY", FRACTION),
        must("RESTARTS", RESTARTS), must("NODE", NAME_OR_NONE), AGED,
    ]
    "Node", 0 false: [
        NAMED, must("STATUS", NODE_STATUS), must("INTERNAL-IP", ADDRESS), must("VERSION", VERSION),
        AGED,
    ]
    "MachineConfigPool", 0 false: [
        NAMED, must("CONFIG", RENDERED), must("DEGRADED", STATUS), must("STATUS", Shape::Rest),
    ]
    "ClusterOperator", 0 false: [
        NAMED, must("STATUS", OPERATOR_STATUS), must("VERSION", VERSION), MESSAGE,
    ]
};

/// The shape of a column that a header names and its layout does not.
pub fn other_column(name: &str) -> Column<'_> {
    match name {
        "FAILING" => may(name, STATUS),
        "SUBOBJECT" | "SUBOBJECTPATH" => may(name, SUBOBJECT),
        "SOURCE" => may(name, SOURCE),
        "MESSAGE" => MESSAGE,
        _ if name.ends_with("TIME") => may(name, DATE),
        _ => may(name, ANY),
    }
}
