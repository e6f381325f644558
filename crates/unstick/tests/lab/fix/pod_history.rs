//! A witness to how many pods served during a repair.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Deserializer, Value};

use crate::harness::{Background, Lab, is_serving, wait_until};

/// Every change to the namespace's pods, as the API server told it.
pub struct PodHistory(Background);

impl PodHistory {
    pub fn record(lab: &Lab) -> Self {
        let watch = "get pods --watch --output-watch-events -o json";
        let watch = Background::start(&mut lab.kubectl_command(watch));
        wait_until("the watch", || !watch.output().is_empty());
        Self(watch)
    }

    /// By app, the fewest ready pods that were left whenever one stopped serving.
    pub fn fewest_serving(self) -> BTreeMap<String, usize> {
        let (mut serving, mut fewest) = (BTreeMap::<_, BTreeSet<_>>::new(), BTreeMap::new());
        for event in
            Deserializer::from_str(&self.0.output()).into_iter::<Value>().map_while(Result::ok)
        {
            let (pod, meta) = (&event["object"], &event["object"]["metadata"]);
            let app = meta["labels"]["app"].as_str().unwrap().to_owned();
            let pods = serving.entry(app.clone()).or_default();
            if is_serving(pod) {
                pods.insert(meta["uid"].to_string());
            } else if pods.remove(&meta["uid"].to_string()) {
                let least = fewest.entry(app).or_insert(usize::MAX);
                *least = pods.len().min(*least);
            }
        }
        fewest
    }
}
