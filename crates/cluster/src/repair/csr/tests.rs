use unstick_model::{Condition, Machine, Node};

use super::request::{Identity, Purpose, Request};

fn strings(words: &[&str]) -> Vec<String> {
    words.iter().map(|&word| word.into()).collect()
}

fn serving() -> Request {
    Request {
        purpose: Purpose::Serving,
        requester: "system:node:w1".into(),
        groups: strings(&["system:nodes"]),
        usages: strings(&["digital signature", "server auth"]),
        common_names: strings(&["system:node:w1"]),
        organisations: strings(&["system:nodes"]),
        alternative_names: strings(&["W1", "fd00::1"]),
        wants_authority: false,
    }
}

fn client() -> Request {
    Request {
        purpose: Purpose::Client,
        requester: "system:bootstrap:abcdef".into(),
        groups: strings(&["system:bootstrappers"]),
        usages: strings(&["digital signature", "client auth"]),
        alternative_names: Vec::new(),
        ..serving()
    }
}

fn node(ready: bool) -> Node {
    let mut node = Node { addresses: strings(&["fd00:0::1"]), ..Node::default() };
    let condition = Condition { kind: "Ready".into(), status: Some(ready), ..Condition::default() };
    node.meta.conditions.add(condition);
    node
}

fn refusal(request: &Request, node: Option<&Node>, machine: Option<&Machine>) -> Option<String> {
    request.check(&Identity { name: "w1", node, machine }).err().map(|error| error.to_string())
}

#[test]
fn one_wrong_fact_refuses_a_request() {
    let node = node(false);
    assert_eq!(refusal(&client(), Some(&node), None), None);
    assert_eq!(refusal(&serving(), Some(&node), None), None);
    for (request, reason) in [
        (Request { requester: "alice".into(), ..client() }, "not the bootstrap account"),
        (Request { groups: Vec::new(), ..client() }, "not the bootstrap account"),
        (Request { alternative_names: strings(&["w1"]), ..client() }, "must name no address"),
        (Request { organisations: strings(&["system:nodes", "x"]), ..client() }, "its subject"),
        (Request { common_names: strings(&["system:node:w2"]), ..serving() }, "its subject"),
        (Request { usages: strings(&["client auth", "server auth"]), ..client() }, "its usages"),
        (Request { usages: strings(&["digital signature"]), ..serving() }, "its usages"),
        (Request { wants_authority: true, ..serving() }, "authority"),
        (Request { requester: "system:node:w2".into(), ..serving() }, "not from the node itself"),
        (Request { alternative_names: Vec::new(), ..serving() }, "names no address"),
        (Request { alternative_names: strings(&["w1", "fd00::2"]), ..serving() }, "fd00::2"),
    ] {
        let refusal = refusal(&request, Some(&node), None).unwrap_or_default();
        assert!(refusal.contains(reason), "{request:?}: {refusal:?}");
    }
}

#[test]
fn a_client_request_needs_a_known_host_that_is_not_ready() {
    assert!(refusal(&client(), None, None).unwrap().contains("no Node or Machine"));
    assert!(refusal(&client(), Some(&node(true)), None).unwrap().contains("is Ready"));
    assert_eq!(refusal(&client(), None, Some(&Machine::default())), None);
}

#[test]
fn a_machine_outranks_what_the_node_says_of_itself() {
    let machine = |address| Machine { addresses: strings(&[address]), ..Machine::default() };
    let node = node(true);
    assert_eq!(refusal(&serving(), Some(&node), Some(&machine("fd00::1"))), None);
    let refusal = refusal(&serving(), Some(&node), Some(&machine("fd00::2"))).unwrap();
    assert!(refusal.contains("not an address of its Machine"));
}
