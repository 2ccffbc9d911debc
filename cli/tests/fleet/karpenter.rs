//! Plans for Karpenter: the members, the budgets and the blockers.

use std::path::Path;
use std::{env, fs};

use serde_json::{Value, json};

use crate::support::{Fleet, outline, run_in, words};

pub const NEW_IMAGE: &str = "{spec: {amiSelectorTerms: [{id: ami-2}]}}";
const DELETING: &str = "{metadata: {deletionTimestamp: '2026-09-01T11:59:00Z'}}";
const UNREADY: &str = "{status: {conditions: [{type: Ready, status: 'False'}]}}";
const PROTECTED: &str = "{metadata: {annotations: {karpenter.sh/do-not-disrupt: 'true'}}}";

/// The NodePool `general`, with the nodes `a` to `d` and a budget of 3.
pub fn fleet() -> Fleet {
    let fleet = Fleet::default().with_bystanders().with(
        "{apiVersion: karpenter.k8s.aws/v1, kind: EC2NodeClass, metadata: {name: default},
          spec: {amiFamily: AL2023, role: node, amiSelectorTerms: [{id: ami-1}],
            subnetSelectorTerms: [{id: subnet-1}], securityGroupSelectorTerms: [{id: sg-1}]}}",
    );
    let fleet = fleet.with(
        "{apiVersion: karpenter.sh/v1, kind: NodePool,
          metadata: {name: general, generation: 1, annotations: {karpenter.sh/nodepool-hash: '1'}},
          spec: {disruption: {budgets: [{nodes: '3'}]}, template: {spec: {
            nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: default},
            requirements: [{key: karpenter.sh/capacity-type, operator: In, values: [spot, on-demand]}]}}},
          status: {nodes: 4, conditions: [{type: Ready, status: 'True', observedGeneration: 1}]}}",
    );
    ["a", "b", "c", "d"].into_iter().fold(fleet, node)
}

pub fn node(fleet: Fleet, name: &str) -> Fleet {
    let labels =
        "{metadata: {labels: {karpenter.sh/nodepool: general, karpenter.sh/initialized: 'true'}}}";
    let fleet = fleet.node(name).patch(&format!("Node/{name}"), labels);
    fleet.with(&format!(
        "{{apiVersion: karpenter.sh/v1, kind: NodeClaim,
          metadata: {{name: {name}, annotations: {{karpenter.sh/nodepool-hash: '1'}},
            labels: {{karpenter.sh/nodepool: general, karpenter.sh/capacity-type: on-demand}}}},
          status: {{nodeName: {name}, providerID: 'cloud://{name}', imageID: ami-1,
            conditions: [{{type: Initialized, status: 'True'}}]}}}}"
    ))
}

fn bump(fleet: &Fleet) -> Value {
    fleet.plan("EC2NodeClass", NEW_IMAGE)
}

fn budgets(list: &str) -> Fleet {
    fleet().patch(
        "NodePool",
        &format!("{{spec: {{disruption: {{budgets: {list}}}}}}}"),
    )
}

#[test]
fn a_class_is_planned_under_its_pools_and_spares_nodes_that_have_the_image() {
    let plan = bump(&fleet().patch("NodeClaim/d", "{status: {imageID: ami-2}}"));
    assert_eq!(outline(&plan), "a b c / 3 /");
    let pool = &plan["pools"][0];
    let keys = [
        "kind",
        "namespace",
        "name",
        "effect",
        "certainty",
        "staying",
        "complete",
    ];
    assert_eq!(
        json!(keys.map(|key| &pool[key])),
        json!(["NodePool", null, "general", "replace", "will", 1, true])
    );
    assert_eq!(plan["unchecked"], json!([]));
}

#[test]
fn a_narrowed_requirement_names_the_nodes_outside_it_or_none() {
    let narrowed = "{spec: {template: {spec: {requirements: [{key: karpenter.sh/capacity-type, operator: In, values: [on-demand]}]}}}}";
    let spot = "{metadata: {labels: {karpenter.sh/capacity-type: spot}}}";
    let plan = fleet()
        .patch("NodeClaim/b", spot)
        .plan("NodePool", narrowed);
    assert_eq!(
        (&*outline(&plan), &plan["pools"][0]["certainty"]),
        ("b / 1 /", &json!("will"))
    );
    assert_eq!(fleet().plan("NodePool", narrowed)["totals"]["members"], 0);
}

#[test]
fn an_image_that_the_cloud_resolves_stays_uncertain() {
    let plan = fleet().plan(
        "EC2NodeClass",
        "{spec: {amiSelectorTerms: [{tags: {team: web}}]}}",
    );
    assert_ne!(plan["pools"][0]["certainty"], "will");
    assert_eq!(outline(&plan), "a b c d / 3 /");
}

#[test]
fn the_least_active_budget_for_drift_sets_the_pace() {
    for (list, expected) in [
        ("null", 1),
        ("[]", 4),
        ("[{nodes: 26%}]", 2),
        ("[{nodes: '3'}, {nodes: 50%}]", 2),
        (
            "[{nodes: '3'}, {nodes: '0', reasons: [Empty, Underutilized]}]",
            3,
        ),
        ("[{nodes: '3'}, {nodes: '0', reasons: [Drifted]}]", 0),
        (
            "[{nodes: '3'}, {nodes: '1', schedule: '0 12 * * *', duration: 1h}]",
            1,
        ),
        (
            "[{nodes: '3'}, {nodes: '1', schedule: '0 11 * * *', duration: 1h}]",
            3,
        ),
        (
            "[{nodes: '3'}, {nodes: '1', schedule: '@daily', duration: 12h30m}]",
            1,
        ),
        (
            "[{nodes: '3'}, {nodes: '1', schedule: '0 9 * * sat,sun', duration: 8h}]",
            3,
        ),
        (
            "[{nodes: '3'}, {nodes: '1', schedule: '0 9 15 * 2', duration: 8h}]",
            1,
        ),
    ] {
        assert_eq!(
            bump(&budgets(list))["pools"][0]["atOnce"],
            expected,
            "{list}"
        );
    }
}

#[test]
fn the_next_window_opens_when_no_budget_of_zero_is_active() {
    let closed = "[{nodes: '0', schedule: '0 9 * * mon-fri', duration: 8h}, {nodes: '0', schedule: '0 16 * * *', duration: 3h}]";
    let pool = &bump(&budgets(closed))["pools"][0];
    assert_eq!(
        json!([pool["atOnce"], pool["nextWindow"]]),
        json!([0, "2026-09-01T19:00:00Z"])
    );
}

#[test]
fn unready_and_deleting_nodes_use_the_budget_once() {
    assert_eq!(
        outline(&bump(&fleet().patch("Node/a", UNREADY))),
        "a b c d / 2 /"
    );
    let both = fleet()
        .patch("Node/a", UNREADY)
        .patch("NodeClaim/a", DELETING);
    assert_eq!(outline(&bump(&both)), "b c d / 2 /");
    let chosen = "{spec: {taints: [{key: karpenter.sh/disrupted, effect: NoSchedule}]}}";
    assert_eq!(
        outline(&bump(&both.clone().patch("Node/b", chosen))),
        "b c d / 1 /"
    );
    let terminating = "{status: {conditions: [{type: InstanceTerminating, status: 'True'}]}}";
    assert_eq!(
        outline(&bump(&both.patch("NodeClaim/a", terminating))),
        "b c d / 3 /"
    );
}

#[test]
fn a_pods_annotation_blocks_while_it_holds() {
    let daemon = "{metadata: {ownerReferences: [{kind: DaemonSet, name: logs, controller: true}]}}";
    let started = "{status: {startTime: '2026-09-01T11:00:00Z'}}";
    for (annotation, patch, blocks) in [
        ("true", "{}", true),
        ("true", daemon, true),
        ("true", "{status: {phase: Succeeded}}", false),
        ("true", DELETING, false),
        ("false", "{}", false),
        ("2h", started, true),
        ("30m", started, false),
        ("30m", "{}", true),
        ("-2h", started, false),
    ] {
        let annotated = PROTECTED.replace("true", annotation);
        let fleet = fleet()
            .pod("job-0", "b")
            .patch("Pod/job-0", &annotated)
            .patch("Pod/job-0", patch);
        let expected = if blocks { "b:shop/job-0" } else { "/ 3 /" };
        assert!(
            outline(&bump(&fleet)).ends_with(expected),
            "{annotation} {patch}"
        );
    }
}

#[test]
fn a_pdb_blocks_unless_the_pod_is_exempt() {
    let always = "{spec: {unhealthyPodEvictionPolicy: AlwaysAllow}}";
    for (of_pod, of_pdb, blocks) in [
        ("{}", "{}", true),
        ("{}", "{status: {disruptionsAllowed: 1}}", false),
        ("{}", "{spec: {selector: null}}", false),
        ("{}", "{metadata: {namespace: other}}", false),
        (
            "{}",
            "{spec: {selector: {matchLabels: null, matchExpressions: [{key: app, operator: NotIn, values: [idle]}]}}}",
            true,
        ),
        ("{}", always, true),
        (UNREADY, always, false),
        (UNREADY, "{}", true),
        ("{spec: {tolerations: [{operator: Exists}]}}", "{}", false),
        (
            "{spec: {tolerations: [{operator: Exists, effect: NoExecute}]}}",
            "{}",
            true,
        ),
        (
            "{metadata: {ownerReferences: [{kind: Node, name: a}]}}",
            "{}",
            false,
        ),
    ] {
        let fleet = fleet().pod("db-0", "a").pdb("db", 0);
        let fleet = fleet
            .patch("Pod/db-0", of_pod)
            .patch("PodDisruptionBudget/db", of_pdb);
        let expected = if blocks { "a:shop/db" } else { "/ 3 /" };
        assert!(
            outline(&bump(&fleet)).ends_with(expected),
            "{of_pod} {of_pdb}"
        );
    }
}

#[test]
fn two_pdbs_block_whatever_they_allow() {
    let fleet = fleet().pod("db-0", "a").pdb("db", 1).pdb("all", 1);
    let fleet = fleet.patch(
        "PodDisruptionBudget/all",
        "{spec: {selector: {matchLabels: null}}}",
    );
    assert_eq!(outline(&bump(&fleet)), "a b c d / 3 / a:shop/all a:shop/db");
}

#[test]
fn a_grace_period_overrides_pods_but_not_the_nodes_own_annotation() {
    let fleet = fleet()
        .pod("db-0", "a")
        .pdb("db", 0)
        .patch("Node/b", PROTECTED);
    assert_eq!(outline(&bump(&fleet)), "a b c d / 2 / a:shop/db b:b");
    let plan = bump(&fleet.patch("NodeClaim", "{spec: {terminationGracePeriod: 1h}}"));
    assert_eq!(outline(&plan), "a b c d / 3 / b:b");
    assert_eq!(words(&plan["pools"][0]["overridden"], "by"), "shop/db");
    assert_eq!(words(&plan["pools"][0]["workloads"], "name"), "db");
}

#[test]
fn a_pool_that_cannot_launch_blocks_the_nodes_that_need_a_replacement() {
    let fleet = fleet().pod("web-0", "a");
    let plan = bump(&fleet.clone().patch("NodePool", UNREADY));
    assert_eq!(outline(&plan), "a b c d / 3 / a:general");
    let mending = bump(&fleet.clone().patch("EC2NodeClass", UNREADY));
    assert_eq!(outline(&mending), "a b c d / 3 /");
    for (limit, is_over) in [("9", true), ("10000m", false)] {
        let limited =
            format!("{{spec: {{limits: {{cpu: {limit}}}}}, status: {{resources: {{cpu: '10'}}}}}}");
        let plan = bump(&fleet.clone().patch("NodePool", &limited));
        assert_eq!(
            words(&plan["pools"][0]["notes"], "").contains("limit of cpu"),
            is_over
        );
    }
}

#[test]
fn an_annotation_in_the_template_protects_only_later_nodes() {
    let plan = fleet().plan("NodePool", &format!("{{spec: {{template: {PROTECTED}}}}}"));
    assert_eq!(outline(&plan), "a b c d / 3 /");
}

#[test]
fn an_edit_that_is_taken_back_may_spare_the_old_nodes() {
    let edited = "{metadata: {annotations: {karpenter.sh/nodepool-hash: '2'}}, spec: {template: {metadata: {labels: {rev: two}}}}}";
    let fleet = fleet().patch("NodePool", edited);
    for (labels, expected) in [("null", "may"), ("{rev: three}", "will")] {
        let plan = fleet.plan(
            "NodePool",
            &format!("{{spec: {{template: {{metadata: {{labels: {labels}}}}}}}}}"),
        );
        assert_eq!(plan["pools"][0]["certainty"], expected);
    }
}

#[test]
fn workloads_lose_their_only_ready_pod_or_their_local_data() {
    let fleet = (fleet().pod("lone-0", "a").pod("bare-0", "a"))
        .patch("Pod/bare-0", "{metadata: {ownerReferences: null}}")
        .pod("pair-0", "a")
        .pod("pair-1", "b")
        .pod("guarded-0", "a")
        .pod("guarded-1", "b")
        .pdb("guarded", 1)
        .pod("spread-0", "a")
        .pod("spread-1", "other")
        .pod("cache-0", "c")
        .pod("cache-1", "other")
        .patch(
            "Pod/cache-0",
            "{spec: {volumes: [{name: data, emptyDir: {}}]}}",
        );
    let plan = bump(&fleet);
    let losses = plan["pools"][0]["workloads"].as_array().unwrap().iter();
    let losses =
        losses.map(|it| json!([it["name"], it["downtime"], it["localData"], it["certainty"]]));
    let expected = json!([
        ["bare-0", true, false, "will"],
        ["lone", true, false, "will"],
        ["pair", true, false, "may"],
        ["cache", false, true, "will"],
    ]);
    assert_eq!(Value::from_iter(losses), expected);
}

#[test]
fn lifting_a_hold_lets_the_drifted_nodes_go() {
    let drifted = "{status: {conditions: [{type: Drifted, status: 'True'}]}}";
    let fleet = budgets("[{nodes: '0'}]").patch("NodeClaim/c", drifted);
    let plan = fleet.plan(
        "NodePool",
        "{spec: {disruption: {budgets: [{nodes: '2'}]}}}",
    );
    assert_eq!(outline(&plan), "c / 1 /");
}

/// Each case is a folder with `cluster.yaml`, `change.yaml` and `expected.json`.
#[test]
#[ignore = "needs POOLWARDEN_UPSTREAM, and cases/plan beside it"]
fn recorded_cases_give_their_plans() {
    let cases = Path::new(&env::var("POOLWARDEN_UPSTREAM").unwrap()).join("../cases/plan");
    let cases = Vec::from_iter(fs::read_dir(cases).unwrap().map(|it| it.unwrap().path()));
    assert!(!cases.is_empty());
    for case in cases {
        let expected: Value =
            serde_json::from_slice(&fs::read(case.join("expected.json")).unwrap()).unwrap();
        let mut plan = run_in(&case, "plan change.yaml --dump cluster.yaml -o json").json();
        let pools = plan["pools"].as_array_mut().unwrap();
        pools.retain(|pool| pool["members"] != json!([]));
        let summary = |plan: &Value| (words(&plan["pools"], "name"), outline(plan));
        assert_eq!(summary(&plan), summary(&expected), "{}", case.display());
    }
}
