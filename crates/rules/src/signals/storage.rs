//! The attach-detach controller, and the image registry's operator.

use super::{Pattern, Sign, hit::*, pattern};

pub(super) const PATTERNS: &[Pattern] = &[
    pattern(
        Sign::AttachFailed,
        &[
            "Multi-Attach error for volume ",
            "Waiting for detach for volume ",
            "AttachVolume.Attach failed for volume ",
            "MountVolume.WaitForAttach failed for volume ",
            "DetachVolume.Detach failed for volume ",
        ],
    )
    .read(|hit, signal| {
        Some(signal.named(word(hit.after)).detailed(word_after(hit.after, "used by pod(s) ")))
    }),
    // The CSI driver's own error, as a VolumeAttachment holds it.
    pattern(
        Sign::AttachFailed,
        &[
            "ould not attach volume",
            "ailed to attach volume",
            "ailed to attach disk",
            "Multi-Attach error: volume is already",
            "does not contain driver ",
        ],
    )
    .read(|hit, signal| (!hit.before.contains("AttachVolume.Attach")).then_some(signal)),
    pattern(
        Sign::RegistryWithoutStorage,
        &[
            "storage backend not configured",
            "StorageNotConfigured",
            "exactly one storage type should be configured",
            "cannot use ReadWriteOnce access mode with",
            "does not contain the necessary access modes",
        ],
    )
    .read(|hit, signal| (!hit.near(&["The registry is removed"])).then_some(signal))
    .in_pod_logs(),
];
