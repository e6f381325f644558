//! The lasting cure: lets the controller take one old pod down by itself. Made only after the
//! rollout has finished, since until then it would bypass every guard.

use std::time::Duration;

use serde_json::{Value, json};
use unstick_model::shell::quote;

use super::{FinishRollout, view};
use crate::repair::{Patience, Plan, Record, Result, Run, StepState, Write};

const CURE: &str = "lasting-cure";
const FIELD: &str = "spec.strategy.rollingUpdate.maxUnavailable";
/// An operator that watches its Deployment reverts it within this time.
const WATCHED_FOR: Duration = Duration::from_secs(5);

impl FinishRollout {
    pub(super) fn with_lasting_cure(&self, mut plan: Plan) -> Plan {
        plan.lasting = true;
        plan.risk += " Later rollouts will stop an old pod before its successor is known to work.";
        let description = "Set maxUnavailable to 1, so that later rollouts do not deadlock";
        plan.step(description, Some(self.cure_command(&json!(1))))
    }

    /// Returns a clause on whether it lasted. It is made once: repeating it would fight the owner.
    pub(super) async fn cure(&self, run: &mut Run<'_>) -> Result<&'static str> {
        while run.entry().last_taken(CURE).is_none() {
            let rollout = self.look(run).await?;
            if rollout.may_proceed() {
                return Ok("its strategy already lets an old pod stop first");
            }
            run.check_may_advance()?;
            let from = &rollout.manifest["spec"]["strategy"]["rollingUpdate"]["maxUnavailable"];
            let description = format!("set maxUnavailable from {from} to 1");
            let step = Record::new(CURE, description, self.cure_command(from));
            let path = view::apps_path(&self.namespace, "deployments", &self.subject.name);
            let values = (from.clone(), json!(1));
            let write = Write::new("Deployment", &rollout.deployment, path, FIELD, values)?;
            run.write(&self.api, step, write, rollout.seen).await?;
        }
        let mut patience = Patience::new(WATCHED_FOR);
        while self.look(run).await?.may_proceed() {
            if !patience.pause().await {
                run.conclude(CURE, StepState::Verified).await?;
                return Ok("maxUnavailable is now 1");
            }
        }
        run.conclude(CURE, StepState::Failed).await?;
        Ok("the lasting cure was reverted, so make it wherever this Deployment is managed")
    }

    fn cure_command(&self, value: &Value) -> String {
        let patch = json!({"spec": {"strategy": {"rollingUpdate": {"maxUnavailable": value}}}});
        let (namespace, name) = (quote(&self.namespace), quote(&self.subject.name));
        format!("kubectl -n {namespace} patch deployment {name} -p {}", quote(&patch.to_string()))
    }
}
