use serde_json::{Value, json};

use crate::support::{RUNNERS, edited, inputs, source, value, values};

fn fix(text: &str) -> String {
    inputs(text, None).fix().unwrap().1
}

/// The object as the policy itself returns it.
fn stored(object: &Value) -> Value {
    let review = inputs(&object.to_string(), None)
        .requests()
        .unwrap()
        .remove(0);
    let verdict = poolwarden_testkit::review(
        &review["request"],
        &json!({}),
        &mut poolwarden::lookup::Snapshot::default(),
    );
    serde_json::from_str(&verdict.mutated.unwrap()).unwrap()
}

#[test]
fn comments_layout_and_other_documents_stay() {
    let other = "---\n# Source: chart/empty.yaml\n---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: x}  # keep\ndata:\n  mode: '0644'\n";
    let manifest = edited(
        RUNNERS,
        "  namespace: build\n",
        "  namespace: build # the team's\n\n# What runs\n",
    );
    let hash = &stored(&value(RUNNERS))["metadata"]["annotations"]["poolwarden.io/rollout-hash"];
    let annotated = edited(
        &manifest,
        "team's\n",
        &format!(
            "team's\n  annotations:\n    poolwarden.io/rollout-hash: {}\n",
            hash.as_str().unwrap()
        ),
    );
    let expected = format!(
        "{annotated}  selector:\n    matchLabels:\n      runner-deployment-name: ci\n{other}"
    );
    assert_eq!(fix(&format!("{manifest}{other}")), expected);
    assert_eq!(fix(&expected), expected);
    assert_eq!(
        fix(&format!("{manifest}{other}").replace('\n', "\r\n")),
        expected.replace('\n', "\r\n")
    );
}

#[test]
fn every_layout_gets_the_policys_mutation_and_keeps_its_comment() {
    let with_metadata = |lines: &str| {
        edited(
            RUNNERS,
            "  name: ci\n",
            &format!("  name: ci # kept\n{lines}"),
        )
    };
    for manifest in [
        with_metadata("  annotations:\n"),
        with_metadata("  annotations: {}\n"),
        with_metadata("  annotations: ~\n"),
        with_metadata("  annotations: {a: b,\n    c: d}\n"),
        with_metadata("  annotations:\n    note: |\n      two\n      lines\n\n"),
        with_metadata("  annotations:\n    poolwarden.io/rollout-hash: 'stale'\n"),
        with_metadata("  labels: &shared\n    team: wéb\n  annotations: *shared\n"),
        with_metadata("  <<: {annotations: {a: b}}\n"),
        with_metadata("") + "  selector:\n",
        with_metadata("").trim_end().to_owned(),
    ] {
        let fixed = fix(&manifest);
        assert_eq!(values(&fixed), [stored(&value(&manifest))], "{manifest}");
        assert!(fixed.contains("# kept"), "{fixed}");
    }
}

#[test]
fn an_edit_does_not_reach_other_users_of_an_anchor() {
    let manifest = edited(
        RUNNERS,
        "  name: ci\n",
        "  name: ci\n  annotations: &shared\n    team: web\n",
    );
    let manifest = "# Source: ci.yaml\n".to_owned()
        + &edited(
            &manifest,
            "  template:\n",
            "  template:\n    metadata: {annotations: *shared}\n",
        );
    let fixed = fix(&manifest);
    assert_eq!(value(&fixed), stored(&value(&manifest)));
    assert!(
        fixed.starts_with("# Source: ci.yaml\napiVersion:"),
        "{fixed}"
    );
}

#[test]
fn a_list_stays_a_list() {
    let unrelated = json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "build"}});
    let list = format!(
        "apiVersion: v1\nkind: List\nitems:\n- {unrelated} # kept\n- {}",
        RUNNERS.replace('\n', "\n  ")
    );
    let fixed = fix(&list);
    assert_eq!(
        value(&fixed)["items"],
        json!([unrelated, stored(&value(RUNNERS))])
    );
    assert!(fixed.contains("# kept"));
}

#[test]
fn a_file_that_begins_with_dashes_stays_a_document_of_its_own() {
    let mut inputs = inputs("a: 1\n", None);
    inputs.new.push(source("second.yaml", "---b: 2\n"));
    assert_eq!(
        values(&inputs.as_yaml()),
        [json!({"a": 1}), json!({"---b": 2})]
    );
}

#[test]
fn no_namespace_is_added() {
    assert_eq!(
        value(&fix(&edited(RUNNERS, "  namespace: build\n", "")))["metadata"].get("namespace"),
        None
    );
}

#[test]
fn any_string_survives_as_a_key_and_as_a_value() {
    let pieces = [
        "", "y", "no", "null", "~", "0", "8", "1e3", "0x1", ".", "-", ":", " ", "#", "<<", "---",
        "'", "\"", "\\", "\n", "\r", "\t", "\0", "{", "]", ",", "&", "*", "!", "|", "%", "@", "=",
        "a", "é", "\u{7F}", "\u{85}", "\u{A0}", "\u{2028}", "\u{FEFF}", "😀",
    ];
    let mut random = fastrand::Rng::with_seed(6);
    let mut texts: Vec<String> = (0..3000)
        .map(|_| {
            (0..random.usize(1..5))
                .map(|_| pieces[random.usize(..pieces.len())])
                .collect()
        })
        .collect();
    texts.push("k".repeat(2000));
    let data: serde_json::Map<String, Value> = texts
        .iter()
        .map(|text| (text.clone(), json!([text, {"nested": text}, [], 1.5, null])))
        .collect();
    let object = json!({"apiVersion": "example.com/v1", "kind": "Thing", "metadata": {"name": "x"}, "data": data});
    let fixed = fix(&format!("{object}\n{object}"));
    assert!(fixed.starts_with("apiVersion: "));
    assert!(values(&fixed) == [object.clone(), object]);
}
