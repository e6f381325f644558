//! Positions, limits, and the agreement of the two YAML parsers.

use proptest::prelude::*;
use unstick_model::Origin;
use unstick_sources::{
    Limit,
    tree::{MAX_DEPTH, Source, json, yaml},
};

/// Every construct that the quick parser accepts.
const EMITTED: &str = r#"---
apiVersion: v1
items:
- data:
    "80": /x
    script: |
      one

        two: # three
    stripped: |-
      é

  managedFields:
  - k:{"type":"Ready"}:
      .: {}
  message: 'it''s: long
    and folded

    twice'
  note: "tab\there \
    \ and \"more\""
  plain: goes on
    - over a#b lines
  values:
  - -v=2
  - ""
  - null
  - 'a: b'
  - []
- last: 4.10
  kept: |+
    x

kind: List
"#;

fn assert_parsers_agree(text: &str) {
    if let (Some(quick), full) = yaml::parse_both_ways(text) {
        assert_eq!(quick, full, "{text}");
    }
}

#[test]
fn the_quick_parser_reads_what_tools_write() {
    let (quick, full) = yaml::parse_both_ways(EMITTED);
    assert_eq!(quick, Some(full));
}

#[test]
fn the_parsers_agree_after_any_one_edit() {
    let pieces = [
        "", " ", "\n", ":", ": ", "#", " #", "- ", "'", "\"", "|", "&a ", "~", "\u{a0}", "\n---\n",
    ];
    for at in (0..EMITTED.len()).filter(|at| EMITTED.is_char_boundary(*at)) {
        let (before, after) = EMITTED.split_at(at);
        assert_parsers_agree(before);
        for piece in pieces {
            let after =
                if piece.is_empty() { &after[after.ceil_char_boundary(1)..] } else { after };
            assert_parsers_agree(&format!("{before}{piece}{after}"));
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_parsers_agree_on_shuffled_lines(picks in prop::collection::vec((any::<prop::sample::Index>(), 0..4usize), 1..5)) {
        let lines: Vec<_> = EMITTED.lines().map(str::trim_start).collect();
        let body: String = picks.iter().map(|(pick, indent)| format!("{}{}\n", " ".repeat(*indent), pick.get(&lines))).collect();
        for head in ["", "a:\n", "a: b\n", "a: |\n", "a:\n- b: 'c\n"] {
            assert_parsers_agree(&format!("{head}{body}"));
        }
    }

    #[test]
    fn json_strings_read_as_serde_reads_them(text: String) {
        let written = serde_json::json!({ "key": [&text] }).to_string();
        let parsed = json::parse(&written);
        prop_assert_eq!(parsed.documents[0].get("key").unwrap().items()[0].as_str(), Some(&*text));
    }
}

#[test]
fn an_item_is_offered_once_when_the_quick_parser_gives_up() {
    let mut offered = Vec::new();
    let parsed = yaml::parse_taking("items:\n- a\n- b\n- [c]\n- d\n", &mut |item, _| {
        offered.push(item.raw);
        item.raw != "b"
    });
    assert_eq!(offered, ["a", "b", "[c]", "d"]);
    assert_eq!(parsed.documents[0].get("items").unwrap().items().len(), 1);
}

#[test]
fn values_are_cited_as_written() {
    let name = "a".into();
    let source = Source::Verbatim { name: &name, first_line: 101 };
    let parsed = yaml::parse(EMITTED);
    let item = &parsed.documents[0].get("items").unwrap().items()[0];
    let message = item.get("message").unwrap();
    assert_eq!(message.as_str(), Some("it's: long and folded\ntwice"));
    let cited = source.origin(message).cite_phrase("and folded");
    assert_eq!((cited.line, &*cited.text), (Some(117), "and folded"));
    let script = source.origin(item.get("data").unwrap().get("script").unwrap()).cite();
    assert_eq!((script.line, &*script.text), (Some(107), "one"));

    let parsed = json::parse("{\"a\": 1,\n \"id\": 18446744073709551615, \"b\": 2}");
    let cited = source.origin(parsed.documents[0].get("id").unwrap()).cite();
    assert_eq!((cited.line, &*cited.text), (Some(102), "\"id\": 18446744073709551615"));
}

#[test]
fn rewritten_text_is_cited_from_its_raw_lines() {
    let raw = [(4, "> a: one\n> word"), (8, ">   more")];
    let origin_of = |line: u32| {
        Origin::at_line(&"a".into(), raw[line as usize - 1].0, raw[line as usize - 1].1)
    };
    let parsed = yaml::parse("a: oneword\n  more\n");
    let cited = Source::Rewritten(&origin_of)
        .origin(parsed.documents[0].get("a").unwrap())
        .cite_phrase("more");
    assert_eq!((cited.line, &*cited.text), (Some(8), ">  more"));
}

#[test]
fn nesting_and_aliases_are_limited() {
    let nested = |depth| format!("{}{}", "[".repeat(depth), "]".repeat(depth));
    for parse in [json::parse, yaml::parse] {
        assert_eq!(parse(&nested(MAX_DEPTH)).error, None);
        for depth in [MAX_DEPTH + 1, 100_000] {
            assert_eq!(parse(&nested(depth)).error.unwrap().limit, Some(Limit::Nesting));
        }
    }
    let indented: String = (0..500).map(|depth| format!("{}a:\n", " ".repeat(depth))).collect();
    assert_eq!(yaml::parse(&indented).error.unwrap().limit, Some(Limit::Nesting));

    let laughs = |levels| -> String {
        let level = |n: usize| format!("a{n}: &a{n} [{}]\n", format!("*a{}, ", n - 1).repeat(9));
        format!("a0: &a0 ha\n{}", (1..levels).map(level).collect::<String>())
    };
    assert_eq!(
        yaml::parse(&laughs(2)).documents[0].get("a1").unwrap().items()[8].as_str(),
        Some("ha")
    );
    assert_eq!(yaml::parse(&laughs(30)).error.unwrap().limit, Some(Limit::Aliases));
}
