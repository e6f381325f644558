//! Faults of etcd. Quorum is a majority of the voting members; learners do not count.

pub mod data_dir_destroyed;
pub mod member_down;
pub mod no_space;
pub mod quorum_lost;
mod roster;
pub mod slow_disk;
pub mod unstarted_member;

use crate::remedy::{Line, step, verify};

const MEMBERS: Line =
    step("Shows each member, and whether it votes.", "<etcdctl> member list -w table");
const HEALTH: Line =
    step("Shows which members answer.", "<etcdctl> endpoint health --cluster -w table");
const BACKUP: Line = step(
    "Back up etcd on a healthy member. In the middle of a rollout the script refuses \
             without --force.",
    "ssh core@<voter> sudo /usr/local/bin/cluster-backup.sh --force /home/core/assets/backup",
)
.when("openshift");
const SNAPSHOT: Line = step(
    "Back up etcd from one healthy member.",
    "etcdctl --endpoints <endpoint> snapshot save etcd-backup.db",
)
.when("!openshift");
const VERIFY: &[Line] = &[
    verify("<etcdctl> member list -w table"),
    verify("<etcdctl> endpoint health --cluster -w table"),
];
