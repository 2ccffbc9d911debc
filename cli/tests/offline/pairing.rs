use poolwarden_cli::{Inputs, Report};

use crate::support::{RUNNERS, check, edited, inputs, refusal, source, value};

fn operations(report: &Report) -> Vec<String> {
    report
        .objects
        .iter()
        .map(|reviewed| format!("{} {}", reviewed.operation, reviewed.object))
        .collect()
}

fn without_namespace() -> String {
    edited(RUNNERS, "  namespace: build\n", "")
}

#[test]
fn group_kind_namespace_and_name_must_all_match() {
    for (from, to) in [
        ("summerwind.dev", "example.com"),
        ("RunnerDeployment", "RunnerSet"),
        ("build", "test"),
        ("name: ci", "name: cd"),
    ] {
        let report = check(RUNNERS, &edited(RUNNERS, from, to));
        assert_eq!(
            operations(&report)[0],
            "CREATE RunnerDeployment build/ci",
            "{to}"
        );
        assert_eq!(report.disappearing.len(), 1, "{to}");
    }
    let report = check(RUNNERS, &edited(RUNNERS, "v1alpha1", "v1"));
    assert_eq!(operations(&report), ["UPDATE RunnerDeployment build/ci"]);
    assert!(report.disappearing.is_empty());
}

#[test]
fn a_manifest_without_a_namespace_takes_that_of_its_only_namesake() {
    assert_eq!(
        operations(&check(&without_namespace(), RUNNERS)),
        ["UPDATE RunnerDeployment build/ci"]
    );
    assert_eq!(
        operations(&check(RUNNERS, &without_namespace())),
        ["UPDATE RunnerDeployment build/ci"]
    );
}

#[test]
fn two_namesakes_need_a_namespace() {
    let old = format!("{RUNNERS}---\n{}", edited(RUNNERS, "build", "test"));
    let ambiguous = inputs(&without_namespace(), Some(&old));
    let expected = "new.yaml:1: RunnerDeployment ci matches two old objects, at old.yaml:1 and old.yaml:13; say which namespace is meant";
    assert_eq!(refusal(&ambiguous), expected);
    let report = Inputs {
        namespace: Some("test".into()),
        ..ambiguous
    }
    .assess()
    .unwrap();
    assert_eq!(
        operations(&report),
        [
            "UPDATE RunnerDeployment test/ci",
            "DELETE RunnerDeployment build/ci"
        ]
    );
}

#[test]
fn an_old_object_may_be_repeated_but_not_contradicted() {
    assert_eq!(
        check(RUNNERS, &format!("{RUNNERS}---\n{RUNNERS}"))
            .objects
            .len(),
        1
    );
    let old = format!("{RUNNERS}---\n{}", edited(RUNNERS, "12", "13"));
    assert!(refusal(&inputs(RUNNERS, Some(&old))).ends_with("give one version of each object"));
}

#[test]
fn what_a_controller_made_does_not_disappear() {
    let child = "{apiVersion: v1, kind: Pod, metadata: {name: ci-1, ownerReferences: [{name: ci, controller: true}]}}";
    assert!(
        check(RUNNERS, &format!("{RUNNERS}---\n{child}"))
            .disappearing
            .is_empty()
    );
}

#[test]
fn items_of_a_typed_list_get_its_type() {
    let mut item = value(RUNNERS);
    item.as_object_mut()
        .unwrap()
        .retain(|key, _| key == "metadata" || key == "spec");
    let list = format!(
        "apiVersion: actions.summerwind.dev/v1alpha1\nkind: RunnerDeploymentList\nitems:\n- {item}\n"
    );
    assert_eq!(
        operations(&check(RUNNERS, &list)),
        ["UPDATE RunnerDeployment build/ci"]
    );
}

#[test]
fn what_is_no_object_is_refused_with_its_line() {
    for (text, expected) in [
        (
            "# values\n- a\n".to_owned(),
            "new.yaml:2: expected a Kubernetes object, with apiVersion and kind",
        ),
        (
            edited(RUNNERS, "kind:", "Kind:"),
            "new.yaml:1: the object has no kind",
        ),
        (
            edited(RUNNERS, "RunnerDeployment", "runnerdeployment"),
            "new.yaml:2: the kind is spelled RunnerDeployment",
        ),
        (
            edited(RUNNERS, "summerwind", "Summerwind"),
            "new.yaml:2: the group in apiVersion is spelled actions.summerwind.dev",
        ),
        (
            edited(RUNNERS, "RunnerDeployment", "RunnerDeployment."),
            "new.yaml:2: a kind has only ASCII letters, digits and hyphens",
        ),
        (
            edited(RUNNERS, "name: ci", "name: 007"),
            "new.yaml:4: metadata.name is not a string; quote it",
        ),
        (
            edited(RUNNERS, "  name: ci\n", ""),
            "new.yaml:1: the RunnerDeployment has no metadata.name",
        ),
        (
            "apiVersion: v1\nkind: List\nitems: 3\n".to_owned(),
            "new.yaml:3: items is not a list",
        ),
    ] {
        assert_eq!(refusal(&inputs(&text, None)), expected);
    }
}

#[test]
fn each_kind_gets_the_settings_of_the_policy_that_names_it() {
    let policy = |module: &str, resource: &str, settings: &str| {
        format!(
            "---\napiVersion: policies.kubewarden.io/v1\nkind: ClusterAdmissionPolicy\nmetadata: {{name: p}}\n\
             spec: {{module: {module}, mutating: true, rules: [{{resources: [{resource}]}}], settings: {settings}}}\n"
        )
    };
    let policies = [
        policy("example.com/other", "runnerdeployments", "{unrelated: 1}"),
        policy("example.com/poolwarden", "shoots", "{}"),
        policy(
            "example.com/poolwarden",
            "runnerdeployments",
            "{approval: {minAffected: 5}}",
        ),
    ];
    let change = inputs(&edited(RUNNERS, "runner:1", "runner:2"), Some(RUNNERS));
    assert!(change.assess().unwrap().allowed());
    assert!(
        !Inputs {
            settings: Some(source("policies.yaml", &policies.concat())),
            ..change
        }
        .assess()
        .unwrap()
        .allowed()
    );
}

#[test]
fn a_bad_setting_is_refused_with_its_line() {
    let settings = Some(source(
        "settings.yaml",
        "lookups: []\nrules:\n  rollout: off\n  selector-mismach: warn\n",
    ));
    let message = refusal(&Inputs {
        settings,
        ..inputs(RUNNERS, None)
    });
    assert!(
        message.starts_with("settings.yaml:4: ") && message.contains("selector-mismatch"),
        "{message}"
    );
}

#[test]
fn lookups_without_a_context_report_nothing_as_missing() {
    let pool = "{apiVersion: hypershift.openshift.io/v1beta1, kind: NodePool, metadata: {name: a}, spec: {clusterName: gone, replicas: 1}}";
    let with_lookups = || Inputs {
        settings: Some(source("settings.yaml", "lookups: [hostedclusters]")),
        ..inputs(pool, None)
    };
    let misses = |report: &Report| {
        report.objects[0]
            .findings
            .iter()
            .any(|placed| placed.finding.rule.id() == "missing-reference")
    };
    let blind = with_lookups().assess().unwrap();
    assert!(!misses(&blind) && blind.notes[0].contains("no context was given"));
    assert!(misses(
        &Inputs {
            context: Some(Vec::new()),
            ..with_lookups()
        }
        .assess()
        .unwrap()
    ));
}
