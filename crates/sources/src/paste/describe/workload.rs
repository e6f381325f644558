//! `describe` of a Deployment, its kin, and a PodDisruptionBudget.

use unstick_model::{Amount, Budget, Fact, Meta, Workload};

use super::{Describer, Field, pod};
use crate::paste::{facts, reader::Reader};

pub struct Described {
    kind: String,
    workload: Workload,
    template: pod::Described,
    in_template: bool,
}

impl Described {
    pub fn new(kind: &str) -> Self {
        Self {
            kind: kind.into(),
            workload: Workload::default(),
            template: pod::Described::default(),
            in_template: false,
        }
    }
}

impl Describer for Described {
    fn take(&mut self, field: &Field) -> bool {
        let workload = &mut self.workload;
        // `3 desired | 1 updated`, `25% max unavailable, 25% max surge`
        let before = |label: &str| {
            let mut parts = field.value.split(['|', ',', '/']).map(str::trim);
            parts.find_map(|part| Some(part.strip_suffix(label)?.trim()))
        };
        let count = |label| before(label)?.parse::<u32>().ok();
        let amount = |label| Some(field.fact(Amount::parse(before(label)?)?));
        match field.key {
            "Replicas" => {
                workload.replicas = count("desired").map(|count| field.fact(count));
                workload.current = count("total").or(count("current"));
                (workload.updated, workload.available) = (count("updated"), count("available"));
            }
            "StrategyType" | "Update Strategy" => workload.strategy = field.text(),
            "RollingUpdateStrategy" => {
                (workload.max_unavailable, workload.max_surge) =
                    (amount("max unavailable"), amount("max surge"));
            }
            "Selector" => workload.selector = facts::selector(field.value),
            "OldReplicaSets" => workload.old_sets = replica_sets(field).collect(),
            "NewReplicaSet" => workload.new_set = replica_sets(field).next(),
            "Desired Number of Nodes Scheduled" => {
                workload.replicas = field.number().map(|count| field.fact(count))
            }
            "Current Number of Nodes Scheduled" => workload.current = field.number(),
            "Number of Nodes Scheduled with Up-to-date Pods" => workload.updated = field.number(),
            "Number of Nodes Scheduled with Available Pods" => workload.available = field.number(),
            "Pod Template" => self.in_template = true,
            "Labels" if self.in_template => workload.template_labels = facts::labels(field.value),
            _ => return self.template.take(field),
        }
        true
    }

    fn finish(self: Box<Self>, meta: Meta, reader: &mut Reader) {
        let workload = Workload { meta, template: self.template.into_template(), ..self.workload };
        if let Some(store) = reader.snapshot.workloads_mut(&self.kind) {
            store.add(workload);
        }
    }
}

/// `web-6b7f8d5c94 (3/3 replicas created), …`
fn replica_sets<'a>(field: &'a Field) -> impl Iterator<Item = Fact<(String, u32)>> + 'a {
    field.value.split(',').filter_map(|set| {
        let (name, counts) = set.split_once('(')?;
        Some(field.fact((name.trim().into(), counts.split('/').next()?.parse().ok()?)))
    })
}

#[derive(Default)]
pub struct DescribedBudget(Budget);

impl Describer for DescribedBudget {
    fn take(&mut self, field: &Field) -> bool {
        let (budget, amount) =
            (&mut self.0, Amount::parse(field.value).map(|amount| field.fact(amount)));
        match field.key {
            "Min available" => budget.min_available = amount,
            "Max unavailable" => budget.max_unavailable = amount,
            "Selector" => budget.selector = facts::selector(field.value),
            "Allowed disruptions" => budget.allowed = field.number().map(|count| field.fact(count)),
            "Current" => budget.healthy = field.number(),
            "Total" => budget.expected = field.number(),
            _ => return false,
        }
        true
    }

    fn finish(self: Box<Self>, meta: Meta, reader: &mut Reader) {
        reader.snapshot.budgets.add(Budget { meta, ..self.0 });
    }
}
