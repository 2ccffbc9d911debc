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

const ACCOUNT: &str = "\
apiVersion: v1
kind: ServiceAccount
metadata:
  name: linux-gha-rs-no-permission
  labels:
    actions.github.com/scale-set-name: linux
    actions.github.com/scale-set-namespace: default
    app.kubernetes.io/part-of: gha-rs
    app.kubernetes.io/version: 0.14.2
    helm.sh/chart: gha-rs-0.14.2
";

/// The notes about lost comments.
fn losses(text: &str) -> Vec<String> {
    let mut notes = inputs(text, None).fix().unwrap().0.notes;
    notes.retain(|note| note.contains("afresh"));
    notes
}

#[test]
fn an_item_is_appended_to_a_list_as_it_is_laid_out() {
    // `+` marks where the item goes.
    for (list, item) in [
        (
            "\n    # why\n    - a.io/b # first\n    - a.io/c # last+\n  # after",
            "\n    - ",
        ),
        (" # why\n  - a.io/b # at the key's level+", "\n  - "),
        ("\n    -   # why\n      # more\n        a.io/b+", "\n    - "),
        (" &names\n    - &first 'a.io/b' # why+", "\n    - "),
        (" [a.io/b+] # why", ", "),
        (" [\n    a.io/b, # first\n    a.io/c+, # last\n  ]", ", "),
    ] {
        let item = format!("{item}actions.github.com/cleanup-protection");
        for line_end in ["\n", "\r\n"] {
            let [written, expected] = ["", &item].map(|added| {
                format!("{ACCOUNT}  finalizers:{}\n", list.replace('+', added))
                    .replace('\n', line_end)
            });
            assert_eq!(fix(&written), expected);
            assert_eq!(losses(&written), [""; 0]);
        }
    }
}

#[test]
fn comments_stay_in_braces_and_beside_a_scalar_that_keeps_its_empty_lines() {
    for manifest in [
        edited(
            RUNNERS,
            "  name: ci\n",
            "  name: ci\n  annotations: {\n    a: b, # kept\n  }\n",
        ),
        format!("{RUNNERS}      # kept\n      note: |+\n        text\n\n"),
        format!("{RUNNERS}      note: >+ # kept\n        text\n\n\nstatus: {{}}\n"),
        "{apiVersion: actions.summerwind.dev/v1alpha1, kind: RunnerDeployment, # kept\n\
          metadata: {name: ci, namespace: build}, spec: {template: {spec: {repository: a/b}}}}\n"
            .to_owned(),
    ] {
        let fixed = fix(&manifest);
        assert_eq!(values(&fixed), [stored(&value(&manifest))], "{manifest}");
        assert!(fixed.contains("# kept"), "{fixed}");
        assert_eq!(losses(&manifest), [""; 0]);
    }
}

#[test]
fn a_document_that_loses_comments_is_named() {
    let shared = |comment: &str| {
        let anchor =
            format!("  name: ci\n  annotations: &shared\n    a: 'no # comment'{comment}\n");
        let manifest = edited(RUNNERS, "  name: ci\n", &anchor);
        let user = "  template:\n    metadata: {annotations: *shared}\n";
        format!("# above\n{}", edited(&manifest, "  template:\n", user))
    };
    assert_eq!(losses(&shared("")), [""; 0]);
    for (comments, lost) in [
        (" # one # still one", "1 comment,"),
        ("\n    # one\n    b: | # two\n      # text", "2 comments,"),
    ] {
        let notes = losses(&shared(comments));
        let start = format!("new.yaml:2: The fixed document lost {lost}");
        assert!(
            matches!(&notes[..], [note] if note.starts_with(&start)),
            "{notes:?}"
        );
    }
}
