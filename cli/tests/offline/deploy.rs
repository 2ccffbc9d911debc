//! `policies` and `validate`.

use poolwarden_cli::deploy::{DeclaredPolicies, PolicyOptions};
use poolwarden_cli::{InputError, Validation};

use crate::support::{edited, source, value, values};

pub const FARMS: &str = "\
kinds:
  - group: example.com
    kind: Farm
    plural: farms
    versions: [v1, v2]
    scope: Cluster
    pools:
      - name: machines
        count: [size]
        inputs:
          - {path: image, effect: replace}
";

fn policies(settings: &str) -> Result<DeclaredPolicies, InputError> {
    DeclaredPolicies::new(
        &source("settings.yaml", settings),
        &PolicyOptions::default(),
    )
}

fn validation(text: &str) -> Validation {
    Validation::of(&source("file.yaml", text)).unwrap()
}

fn lines(problems: &[InputError]) -> Vec<usize> {
    problems.iter().filter_map(|problem| problem.line).collect()
}

#[test]
fn the_gate_has_the_main_policys_settings_and_comes_only_with_approval() {
    assert_eq!(policies(FARMS).unwrap().policies.len(), 1);
    let settings = format!("{FARMS}approval: {{minAffected: 3}}\nexemptUsers: ['no']\n");
    let printed = policies(&settings).unwrap().as_yaml();
    let [main, gate] = &values(&printed)[..] else {
        panic!("{printed}");
    };
    for (key, given) in value(&settings).as_object().unwrap() {
        assert_eq!(
            [
                &main["spec"]["settings"][key],
                &gate["spec"]["settings"][key]
            ],
            [given; 2]
        );
    }
    assert_eq!(gate["spec"]["settings"]["gate"], true);
    assert_eq!(main["spec"]["rules"][0]["apiVersions"], value("[v1, v2]"));
    let found = validation(&printed);
    assert_eq!(
        (&*found.subject, &found.problems[..], &found.warnings[..]),
        ("2 policies", &[][..], &[][..])
    );

    let drifted = validation(&printed.replacen("minAffected: 3", "minAffected: 4", 1));
    assert!(
        drifted.warnings[0]
            .cause
            .starts_with("the gate's approval differs")
    );
}

#[test]
fn policies_need_a_valid_declared_kind() {
    assert!(
        policies("{}")
            .unwrap_err()
            .cause
            .contains("declare no kind")
    );
    assert!(policies(&edited(FARMS, "replace", "replce")).is_err());
}

#[test]
fn every_problem_has_its_own_line_in_each_form() {
    let settings = "rules:\n  rolout: warn\napproval:\n  minAffected: 0\n";
    let nested = |head: &str| format!("{head}    {}", settings.replace('\n', "\n    "));
    let policy =
        "apiVersion: policies.kubewarden.io/v1\nkind: ClusterAdmissionPolicy\nspec:\n  settings:\n";
    for (text, subject, expected) in [
        (settings.to_owned(), "settings", [2, 4]),
        (nested("settings:\n"), "the chart's values", [3, 5]),
        (nested(policy), "1 policy", [6, 8]),
    ] {
        let found = validation(&text);
        assert_eq!(
            (&*found.subject, lines(&found.problems)),
            (subject, expected.into())
        );
    }
}

#[test]
fn the_charts_own_values_are_checked() {
    let defaults = validation(include_str!("../../../deploy/chart/values.yaml"));
    assert_eq!(defaults.problems, []);
    let wrong = "mode: enforce\nsystems:\n- hypershift\n- arc\naddOns: {audit: 'yes'}\nsettings: {gate: true}\nmodul: x\n";
    assert_eq!(lines(&validation(wrong).problems), [1, 4, 5, 6, 7]);
}

#[test]
fn a_lookup_without_its_grant_warns_and_other_modules_are_left_alone() {
    let policy = |module: &str, settings: &str| {
        format!(
            "---\n{{apiVersion: policies.kubewarden.io/v1, kind: ClusterAdmissionPolicy, spec: {{module: {module}, settings: {settings}}}}}\n"
        )
    };
    let found =
        validation(&(policy("poolwarden", "{lookups: [secrets]}") + &policy("other", "{any: 1}")));
    assert_eq!(found.problems, []);
    assert!(
        found.warnings[0]
            .cause
            .starts_with("contextAwareResources lacks v1 Secret")
    );
}

#[test]
fn a_gate_that_protects_less_than_it_seems_to_is_warned_of() {
    let gate = |more: &str| {
        format!(
            "apiVersion: policies.kubewarden.io/v1\nkind: ClusterAdmissionPolicy\nmetadata: {{labels: {{app.kubernetes.io/component: approval-gate}}}}\nspec: {{module: poolwarden, {more}}}"
        )
    };
    let frozen = "settings: {scopes: [{namespaces: [prod-*], freeze: true}]}";
    let add_on = "addOns: {approval: true}";
    for (text, warning) in [
        ("gate: true".to_owned(), Some("gates nothing")),
        ("{gate: true, approval: {}}".to_owned(), None),
        (
            format!("{add_on}\nsettings: {{rules: {{rollout-approval: 'off'}}}}"),
            Some("gates nothing"),
        ),
        (format!("{add_on}\nsettings: {{freeze: false}}"), None),
        (
            format!("{add_on}\nsystems: [karpenter]\n{frozen}"),
            Some("can never match nodepools.karpenter.sh"),
        ),
        (format!("{add_on}\nsystems: [hypershift]\n{frozen}"), None),
        (frozen.to_owned(), Some("without addOns.approval")),
        (
            gate("mode: monitor, settings: {approval: {}}"),
            Some("failurePolicy: Ignore"),
        ),
        (
            gate("settings: {approval: {}, exemptGroups: [on-call]}"),
            Some("refuses the exempt"),
        ),
    ] {
        let warnings = validation(&text).warnings;
        let causes = Vec::from_iter(warnings.iter().map(|it| it.cause.as_str()));
        assert_eq!(
            causes.len(),
            usize::from(warning.is_some()),
            "{text}: {causes:?}"
        );
        assert!(
            causes.concat().contains(warning.unwrap_or_default()),
            "{causes:?}"
        );
    }
}
