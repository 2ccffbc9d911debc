//! What a fixture cannot say about runner sets: audits, and a Secret that a fleet shares.

use poolwarden::Rule;
use poolwarden_testkit::{Case, object};
use serde_json::{Value, json};

const MODE: &str = r#"metadata.annotations["poolwarden.io/track-credentials"]"#;
const BASELINE: &str = r#"metadata.annotations["poolwarden.io/credentials-hash"]"#;

#[test]
fn an_audit_fails_a_faulty_object_whose_creation_passes() {
    for (base, mut edits) in [
        ("chart-set", json!({})),
        (
            "scale-set",
            json!({r#"metadata.labels["velero.io/restore-name"]"#: "a"}),
        ),
    ] {
        edits["spec.minRunners"] = json!(21);
        edits["metadata.uid"] = json!("stored");
        let mut case = Case::create(&object(base, edits));
        assert!(case.review().allowed(), "{base}");

        case.request["userInfo"] = json!({});
        case.request["uid"] = json!("stored");
        let denial = case.review().denial().unwrap();
        assert!(denial.starts_with("[scale-bounds]"), "{denial}");
    }
}

fn name(number: usize) -> String {
    format!("linux-of-one-of-the-many-teams-{number:03}")
}

/// The commands that an edit of the Secret prints.
fn commands(sets: usize, mode: Option<&str>) -> Vec<String> {
    let baseline = "v1:github-auth=bafde89c.5800f9c8559e6198";
    let set = |number| json!({"metadata.name": name(number), MODE: mode, BASELINE: baseline});
    let sets: Vec<Value> = (0..sets).map(|it| object("scale-set", set(it))).collect();
    let [old, new] =
        ["b25l", "dHdv"].map(|it| object("github-secret", json!({"data.github_token": it})));
    let verdict = Case::update(&old, &new)
        .with_settings(json!({"lookups": ["secrets", "autoscalingrunnersets"]}))
        .with_context(&sets)
        .review();
    assert_eq!(verdict.forecast.len(), sets.len());
    let start = format!("[{}] kubectl ", Rule::CredentialsChanged.id());
    let warnings = verdict.warnings();
    let commands = warnings.iter().filter_map(|it| it.strip_prefix(&start));
    commands.map(str::to_owned).collect()
}

#[test]
fn one_command_names_every_set_that_shares_a_secret() {
    for mode in [None, Some("warn"), Some("restart")] {
        let [command] = &commands(55, mode)[..] else {
            panic!("not one command in the mode {mode:?}");
        };
        assert!((0..55).all(|it| command.contains(&name(it))), "{command}");
    }
}

#[test]
fn too_many_sets_to_name_are_selected_by_namespace() {
    assert_eq!(
        commands(300, Some("restart")),
        ["patch $(kubectl get autoscalingrunnerset -n ci -o name) -n ci --type merge -p '{}'"]
    );
    assert_eq!(
        commands(300, None),
        ["delete autoscalinglistener -A -l actions.github.com/scale-set-namespace=ci"]
    );
}
