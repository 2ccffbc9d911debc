//! Several policies with their rules and selectors, and the context that they look into.

use poolwarden_cli::{Cause, Headline, Inputs, Report, Validation};

use crate::support::{RUNNERS, edited, forecast, inputs, refusal, source};

const RULE: &str = "rules: [{apiGroups: [actions.summerwind.dev], resources: [runnerdeployments], operations: [UPDATE]}]";

fn policy(name: &str, spec: &str) -> String {
    format!(
        "---\n{{apiVersion: policies.kubewarden.io/v1, kind: ClusterAdmissionPolicy, metadata: {{name: {name}}}, spec: {{module: poolwarden, {spec}}}}}\n"
    )
}

/// A new image under a main policy that asks for nothing, and a gate with these fields.
fn under_gate(gate: &str, context: Option<&str>) -> Report {
    let gate = policy(
        "gate",
        &format!("settings: {{approval: {{minAffected: 5}}}}, {gate}"),
    );
    let policies = gate + &policy("main", &format!("mutating: true, {RULE}"));
    let change = Inputs {
        settings: Some(source("policies.yaml", &policies)),
        context: context.map(|text| vec![source("context.yaml", text)]),
        ..inputs(&edited(RUNNERS, "runner:1", "runner:2"), Some(RUNNERS))
    };
    change.assess().unwrap()
}

#[test]
fn every_policy_that_matches_has_its_say_once() {
    let report = under_gate(RULE, None);
    let rules = report.objects[0]
        .findings
        .iter()
        .map(|placed| placed.finding.rule.id());
    assert_eq!(
        Vec::from_iter(rules),
        [
            "rollout-approval",
            "rollout",
            "selector-default",
            "rollout-hash"
        ]
    );
    assert_eq!(
        forecast(&report),
        ["runners replace: spec.template.spec.image"]
    );
    assert!(!report.allowed() && report.objects[0].approval_token.is_some());
}

#[test]
fn a_gate_denies_only_what_its_rules_selectors_and_mode_take_in() {
    let by_name = |operator| {
        format!(
            "namespaceSelector: {{matchExpressions: [{{key: kubernetes.io/metadata.name, operator: {operator}, values: [build]}}]}}"
        )
    };
    for (gate, is_denied) in [
        (edited(RULE, "actions.summerwind.dev", "example.org"), false),
        (edited(RULE, "actions.summerwind.dev", "'*'"), true),
        (edited(RULE, "UPDATE", "CREATE"), false),
        ("mode: monitor".into(), false),
        ("objectSelector: {matchLabels: {tier: gold}}".into(), false),
        (
            "objectSelector: {matchExpressions: [{key: tier, operator: DoesNotExist}]}".into(),
            true,
        ),
        (by_name("In"), true),
        (by_name("NotIn"), false),
    ] {
        assert_eq!(!under_gate(&gate, None).allowed(), is_denied, "{gate}");
    }
}

#[test]
fn a_namespace_of_unknown_labels_is_taken_to_match() {
    let gate = "namespaceSelector: {matchExpressions: [{key: env, operator: In, values: [prod]}]}";
    let unknown = under_gate(gate, None);
    assert!(!unknown.allowed() && unknown.notes[0].contains("taken to match build"));
    for (env, is_allowed) in [("prod", false), ("dev", true)] {
        let namespace = format!(
            "{{apiVersion: v1, kind: Namespace, metadata: {{name: build, labels: {{env: {env}}}}}}}"
        );
        let report = under_gate(gate, Some(&namespace));
        assert_eq!((report.allowed(), report.notes.len()), (is_allowed, 0));
    }
}

#[test]
fn the_match_labels_of_a_namespace_selector_count_only_where_kubewarden_keeps_them() {
    let dev = "{apiVersion: v1, kind: Namespace, metadata: {name: build, labels: {env: dev}}}";
    let dropped = "namespaceSelector: {matchLabels: {env: prod}}";
    let kept = format!("{dropped}, allowInsideAdmissionControllerNamespace: true");
    for (gate, is_kept) in [(dropped, false), (&kept, true)] {
        assert_eq!(under_gate(gate, Some(dev)).allowed(), is_kept);
        let found = Validation::of(&source("policy.yaml", &policy("gate", gate))).unwrap();
        assert_eq!(found.warnings.is_empty(), is_kept);
    }
}

#[test]
fn the_charts_values_give_the_verdict_of_its_policies() {
    let under = |values: &str| Inputs {
        settings: Some(source("values.yaml", values)),
        ..inputs(&edited(RUNNERS, "runner:1", "runner:2"), Some(RUNNERS))
    };
    let gate = "mode: protect\naddOns: {approval: true}\n";
    for (values, expected) in [
        ("mode: protect".into(), Headline::Admitted),
        (gate.into(), Headline::Denied),
        (
            format!("{gate}settings: {{approval: {{minAffected: 13}}}}"),
            Headline::Admitted,
        ),
        (format!("{gate}systems: [karpenter]"), Headline::NotChecked),
    ] {
        assert_eq!(
            under(&values).assess().unwrap().headline(),
            expected,
            "{values}"
        );
    }
    let monitored = under("addOns: {approval: true}").assess().unwrap();
    assert!(monitored.allowed() && monitored.objects[0].approval.is_some());
    assert!(
        monitored
            .notes
            .iter()
            .any(|note| note.contains("monitor mode"))
    );
    let refused = refusal(&under("mode: protect\naddons: {}\nsettings: {aproval: {}}"));
    assert!(
        refused.starts_with("values.yaml:2: addons is unknown"),
        "{refused}"
    );
    assert!(refused.contains("; line 3: "), "{refused}");
}

#[test]
fn an_object_that_no_policy_selects_is_named() {
    let settings = policy("main", "rules: [{resources: [shoots]}]");
    let change = Inputs {
        settings: Some(source("policies.yaml", &settings)),
        ..inputs(RUNNERS, None)
    };
    let report = change.assess().unwrap();
    assert!(report.objects.is_empty());
    assert_eq!(report.unchecked[0].cause, Cause::NoPolicy);
}

fn new_pull_secret(context: &str, settings: Option<&str>) -> Report {
    let cluster = "{apiVersion: hypershift.openshift.io/v1beta1, kind: HostedCluster, metadata: {name: shop}, spec: {pullSecret: {name: one}}}";
    let change = Inputs {
        context: Some(vec![source("context.yaml", context)]),
        settings: settings.map(|text| source("settings.yaml", text)),
        ..inputs(&edited(cluster, "one", "two"), Some(cluster))
    };
    change.assess().unwrap()
}

#[test]
fn a_node_pool_of_another_group_does_not_stand_for_hypershifts() {
    let karpenter = "{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: spot}}";
    let report = new_pull_secret(karpenter, None);
    assert_eq!(forecast(&report), ["nodes replace: spec.pullSecret.name"]);

    let unchecked = new_pull_secret(karpenter, Some("lookups: [nodepools]")).unchecked;
    assert!(
        unchecked[0]
            .reason
            .contains("no NodePool of hypershift.openshift.io")
    );
}

#[test]
fn a_lookup_sees_an_object_in_any_version() {
    let pool = "{apiVersion: hypershift.openshift.io/v1alpha1, kind: NodePool, metadata: {name: a}, spec: {clusterName: shop, replicas: 7}}";
    let report = new_pull_secret(pool, None);
    assert_eq!(report.objects[0].forecast[0].count, Some(7));
}

const DECLARED: &str = "\
kinds:
  - group: example.com
    kind: Fleet
    plural: fleets
    versions: [v1]
    scope: Cluster
    pools:
      - name: machines
        count: [spec.size]
        inputs:
          - {path: spec.image, effect: replace}
";

#[test]
fn a_declared_kind_is_judged_without_a_namespace_and_shows_its_count_when_it_goes() {
    let fleet = |name: &str, namespace: &str, image: &str| {
        format!(
            "---\n{{apiVersion: example.com/v1, kind: Fleet, metadata: {{name: {name}, namespace: {namespace}}}, spec: {{size: 4, image: {image}}}}}\n"
        )
    };
    let change = Inputs {
        settings: Some(source("settings.yaml", DECLARED)),
        ..inputs(
            &fleet("a", "one", "v2"),
            Some(&(fleet("a", "two", "v1") + &fleet("b", "two", "v1"))),
        )
    };
    let report = change.assess().unwrap();
    assert_eq!(
        forecast(&report),
        ["machines replace: spec.image", "machines remove: "]
    );
    assert_eq!(report.objects[0].object.namespace, None);
    assert!(report.notes[0].contains("gets no server defaults"));
    assert_eq!(report.removed[0].pools[0].count, Some(4));
}

#[test]
fn a_settings_error_names_the_line_of_its_key_at_any_depth() {
    for (settings, line) in [
        (
            "lookups: []\napproval:\n  minAffected: 1\n  minAfected: 1\n".to_owned(),
            4,
        ),
        ("lookups:\n- secrets\n- pods\n".into(), 3),
        (
            "scopes:\n- namespaces: [a]\n  approval:\n    minAffected: many\n".into(),
            4,
        ),
        ("rules:\n  rollout: warn\n  a.b: warn\n".into(), 3),
        (edited(DECLARED, "effect: replace", "effect: boom"), 11),
    ] {
        let change = Inputs {
            settings: Some(source("settings.yaml", &settings)),
            ..inputs(RUNNERS, None)
        };
        let message = refusal(&change);
        assert!(
            message.starts_with(&format!("settings.yaml:{line}: ")),
            "{message}"
        );
    }
}
