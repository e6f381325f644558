//! Prediction against reality: every cell is forecast, and then rolled out by the real controllers.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::blockers;
use crate::harness::{Lab, Run, soaking, trials, wait_until};

/// Longer than the scheduler's longest back-off, so a cluster this still has stopped for good.
const STILL: Duration = Duration::from_secs(12);

#[derive(Clone, Copy, Debug)]
enum Rule {
    None,
    HostPort,
    HostNetwork,
    AntiAffinity,
    AntiAffinityWithinRevision,
}

#[derive(Debug)]
struct Cell {
    namespace: String,
    rule: Rule,
    replicas: u32,
    nodes: u32,
    strategy: Value,
}

fn rolling(unavailable: Value, surge: Value) -> Value {
    json!({"type": "RollingUpdate", "rollingUpdate": {"maxUnavailable": unavailable, "maxSurge": surge}})
}

fn cells(lab: &Lab, rule: Rule, sizes: u32, strategies: &[Value]) -> Vec<Cell> {
    let mut cells = Vec::new();
    for (replicas, nodes) in
        (1..=sizes).flat_map(|replicas| (1..=sizes).map(move |nodes| (replicas, nodes)))
    {
        for strategy in strategies.iter().cloned() {
            let namespace = format!("{}-{}-{}", lab.namespace, rule as u8, cells.len());
            cells.push(Cell { namespace, rule, replicas, nodes, strategy });
        }
    }
    cells
}

impl Cell {
    fn manifests(&self, lab: &Lab, image: &str, port: usize) -> [Value; 2] {
        let mut app = lab.app("cell", self.replicas, self.nodes);
        match self.rule {
            Rule::None => {}
            Rule::HostPort => {
                app.pod_spec()["containers"][0]["ports"] =
                    json!([{"containerPort": 80, "hostPort": port}])
            }
            Rule::HostNetwork => {
                app.pod_spec()["hostNetwork"] = true.into();
                app.pod_spec()["containers"][0]["ports"] = json!([{"containerPort": port}]);
            }
            Rule::AntiAffinity => app = app.anti_affinity(),
            Rule::AntiAffinityWithinRevision => {
                app = app.anti_affinity();
                let terms = &mut app.pod_spec()["affinity"]["podAntiAffinity"]["requiredDuringSchedulingIgnoredDuringExecution"];
                terms[0]["matchLabelKeys"] = json!(["pod-template-hash"]);
            }
        }
        app.pod_spec()["containers"][0]["image"] = image.into();
        app.manifest["metadata"] = json!({"name": "cell", "namespace": self.namespace});
        app.manifest["spec"]["strategy"] = self.strategy.clone();
        let namespace =
            json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": self.namespace}});
        [namespace, app.manifest]
    }
}

fn manifests(lab: &Lab, cells: &[Cell], image: &str) -> String {
    let items = cells
        .iter()
        .enumerate()
        .flat_map(|(index, cell)| cell.manifests(lab, image, 10_000 + index));
    json!({"apiVersion": "v1", "kind": "List", "items": Vec::from_iter(items)}).to_string()
}

/// Applies every cell with `image`, and gives the pods once nothing moves any more.
fn roll_out(lab: &Lab, cells: &[Cell], image: &str) -> Vec<Value> {
    lab.apply(manifests(lab, cells, image));
    let versions = || {
        lab.kubectl("get deployments,pods -A -o 'jsonpath={.items[*].metadata.resourceVersion}'")
    };
    let (mut last, mut since) = (versions(), Instant::now());
    while since.elapsed() < STILL {
        std::thread::sleep(STILL / 4);
        let now = versions();
        if now != last {
            (last, since) = (now, Instant::now());
        }
    }
    lab.list("pods -A -l app=cell")
}

fn clear(lab: &Lab, cells: &[Cell]) {
    let mut delete = lab.kubectl_command("delete --ignore-not-found --wait=false -f -");
    Run::of(&mut delete, &manifests(lab, cells, "cell:2")).expect_code(0);
    wait_until("the grid's pods to go", || lab.list("pods -A -l app=cell").is_empty());
}

fn compare(lab: &Lab, name: &str, cells: &[Cell]) {
    let before = roll_out(lab, cells, "cell:1");
    let forecast = lab.unstick("preflight -o json").json();
    let after = roll_out(lab, cells, "cell:2");
    clear(lab, cells);

    let old_pods = |pods: &[Value], cell: &Cell| {
        let is_old = |pod: &&Value| pod["spec"]["containers"][0]["image"] == "cell:1";
        pods.iter()
            .filter(|pod| pod["metadata"]["namespace"] == *cell.namespace)
            .filter(is_old)
            .count()
    };
    let is_predicted = |cell: &Cell| {
        let subject = format!("-deadlock/Deployment/{}/cell", cell.namespace);
        blockers(&forecast).iter().any(|key| key.ends_with(&subject))
    };
    let deadlocked = cells.iter().filter(|cell| old_pods(&after, cell) > 0).count();
    let matches = |cell: &Cell| {
        old_pods(&before, cell) == cell.replicas as usize
            && is_predicted(cell) == (old_pods(&after, cell) > 0)
    };
    let title =
        format!("preflight grid, {name}: prediction = reality ({deadlocked} cells deadlock)");
    trials(&title, cells.len(), |index| assert!(matches(&cells[index]), "{:?}", cells[index]));
    // Outside a soak, and under LAB_TRIALS, only some cells were counted above.
    assert!(
        cells.iter().all(matches),
        "{:#?}",
        Vec::from_iter(cells.iter().filter(|cell| !matches(cell)))
    );
}

#[test]
fn the_forecast_matches_the_real_controllers_in_every_cell() {
    let lab = Lab::new("grid");
    let strategies = [
        rolling("25%".into(), "25%".into()),
        rolling(1.into(), 0.into()),
        rolling(0.into(), 2.into()),
        rolling("50%".into(), 1.into()),
        json!({"type": "Recreate"}),
    ];
    let grid = |rules: &[Rule], sizes, strategies| -> Vec<Cell> {
        rules.iter().flat_map(|&rule| cells(&lab, rule, sizes, strategies)).collect()
    };
    if !soaking() {
        return compare(
            &lab,
            "small",
            &grid(&[Rule::HostPort, Rule::AntiAffinity], 2, &strategies[..2]),
        );
    }
    compare(&lab, "host port", &grid(&[Rule::HostPort], 4, &strategies));
    compare(&lab, "anti-affinity", &grid(&[Rule::AntiAffinity], 4, &strategies));
    let others = [Rule::None, Rule::HostNetwork, Rule::AntiAffinityWithinRevision];
    compare(&lab, "no rule, host network, per revision", &grid(&others, 4, &strategies[..2]));
}
