//! The approval gate, from denial to rollback.

use poolwarden::{Rule, keys};
use poolwarden_testkit::path::{edited, set};
use poolwarden_testkit::{Case, nested_lists, object};
use serde_json::{Value, json};

const TYPE: &str = "spec.provider.workers[cpu].machine.type";
const INSTANCE_TYPE: &str = "spec.platform.aws.instanceType";
const IMAGE: &str = "spec.template.spec.containers[runner].image";

fn gated(old: &Value, new: &Value) -> Case {
    Case::update(old, new).with_settings(json!({"approval": {"minAffected": 4}}))
}

/// The first token that the denial prints.
#[track_caller]
fn denied_token(case: &Case) -> String {
    let verdict = case.review();
    let denial = verdict.denial().expect("a denial");
    let (_, rest) = denial
        .split_once("poolwarden.io/approve-rollout=")
        .expect("a token");
    assert_eq!(verdict.approval_token.as_deref(), Some(&rest[..16]));
    rest[..16].to_owned()
}

fn approving(object: &Value, tokens: &str) -> Value {
    let mut object = object.clone();
    set(
        &mut object,
        &format!("metadata.annotations[\"{}\"]", keys::APPROVE_ROLLOUT),
        tokens.into(),
    );
    object
}

#[test]
fn every_gated_kind_is_denied_approved_and_rolled_back() {
    for (base, path) in [
        ("deployment", "spec.template.spec.image"),
        ("replica-set", "spec.template.spec.image"),
        ("runner-set", IMAGE),
        ("scale-set", IMAGE),
        ("shoot", TYPE),
        ("node-pool", INSTANCE_TYPE),
        ("cluster", "spec.pullSecret.name"),
        ("karpenter-pool", "spec.template.spec.nodeClassRef.name"),
        ("ec2-class", "spec.tags.team"),
        ("aks-class", "spec.imageFamily"),
        ("rancher-cluster", "spec.kubernetesVersion"),
        ("machine-config", "instanceType"),
    ] {
        let old = Case::create(&object(base, json!({}))).stored();
        let new = edited(&old, &json!({path: "second"}));
        let token = denied_token(&gated(&old, &new));

        assert!(
            gated(&approving(&old, &token), &new).review().allowed(),
            "{base}: on the live object"
        );
        assert!(
            !gated(&old, &approving(&new, &token[..15]))
                .review()
                .allowed(),
            "{base}: half a token"
        );
        let stored = gated(&old, &approving(&new, &format!("other, {token} ,more"))).stored();
        assert!(gated(&stored, &old).review().allowed(), "{base}: rollback");

        let third = edited(&stored, &json!({path: "third"}));
        assert_ne!(
            denied_token(&gated(&stored, &third)),
            token,
            "{base}: onwards"
        );
        assert_ne!(
            denied_token(&gated(&old, &third)),
            token,
            "{base}: another change"
        );
    }
}

#[test]
fn a_token_survives_helm_changing_the_values_hash() {
    let values_hash = r#"metadata.annotations["actions.github.com/values-hash"]"#;
    let old = object("chart-set", json!({}));
    let first = object("chart-set", json!({IMAGE: "second", values_hash: "bbbb"}));
    let token = denied_token(&gated(&old, &first));
    let pasted = approving(&edited(&first, &json!({values_hash: "cccc"})), &token);
    assert!(gated(&old, &pasted).review().allowed());
}

#[test]
fn a_token_is_for_one_object() {
    let token_in = |place: Value| {
        let old = object("node-pool", place);
        denied_token(&gated(
            &old,
            &edited(&old, &json!({INSTANCE_TYPE: "second"})),
        ))
    };
    assert_ne!(
        token_in(json!({})),
        token_in(json!({"metadata.name": "other"}))
    );
    assert_ne!(
        token_in(json!({})),
        token_in(json!({"metadata.namespace": "other"}))
    );
    assert_ne!(
        token_in(json!({})),
        token_in(json!({"spec.platform.aws.ami": "other"}))
    );
    assert_eq!(
        token_in(json!({})),
        token_in(json!({"spec.replicas": 99, "status.replicas": 50, "spec.nodeLabels.a": "b"}))
    );
}

/// Tokens stay in Git, so their format is pinned.
#[test]
fn the_token_is_as_documented() {
    use sha2::{Digest, Sha256};
    let sha = |text: &str| format!("{:x}", Sha256::digest(text));
    let side = |name| {
        sha(&format!(
            "pool nodes\nspec.platform.aws.instanceType=\"{name}\"\n"
        ))
    };
    let mut sides = [side("a"), side("b")];
    sides.sort();
    let expected = sha(&format!(
        "hypershift.openshift.io\nNodePool\nclusters\nshop-a\n{}",
        sides.join("\n")
    ));

    let pool = |name| {
        object(
            "node-pool",
            json!({"spec": {"platform": {"aws": {"instanceType": name}}}}),
        )
    };
    assert_eq!(denied_token(&gated(&pool("a"), &pool("b"))), expected[..16]);
}

#[test]
fn a_rollback_that_removes_an_added_pool_passes() {
    let old = object("shoot", json!({}));
    let new = object(
        "shoot",
        json!({TYPE: "second", "spec.provider.workers[gpu].maximum": 9}),
    );
    assert_eq!(
        denied_token(&gated(&old, &new)),
        denied_token(&gated(&new, &old))
    );
}

#[test]
fn pools_add_up() {
    let (old, new) = (
        object("shoot", json!({})),
        object("shoot", json!({"spec.kubernetes.version": "1.33.0"})),
    );
    let at = |threshold| {
        Case::update(&old, &new).with_settings(json!({"approval": {"minAffected": threshold}}))
    };
    assert!(!at(46).review().allowed());
    assert!(at(47).review().allowed());
}

#[test]
fn nothing_in_the_same_update_dodges_it() {
    let owner = json!([{"apiVersion": "actions.summerwind.dev/v1alpha1", "controller": true}]);
    for (base, change) in [
        (
            "node-pool",
            json!({INSTANCE_TYPE: "a", "spec.replicas": 1, "status.replicas": 0}),
        ),
        (
            "node-pool",
            json!({INSTANCE_TYPE: "a", "spec.pausedUntil": "true"}),
        ),
        (
            "node-pool",
            json!({INSTANCE_TYPE: "a", "spec.management.replace.strategy": "OnDelete"}),
        ),
        (
            "node-pool",
            json!({INSTANCE_TYPE: "a", "spec.pausedUntil": 1}),
        ),
        (
            "node-pool",
            json!({INSTANCE_TYPE: "a", "metadata.labels": {"velero.io/restore-name": "a"}}),
        ),
        ("node-pool", json!({"spec.tuningConfig": [{"name": "may"}]})),
        (
            "shoot",
            json!({TYPE: "a", "spec.provider.workers[cpu].maximum": 1}),
        ),
        (
            "shoot",
            json!({TYPE: "a", "spec.hibernation.enabled": true}),
        ),
        (
            "shoot",
            json!({TYPE: "a", "spec.maintenance.confineSpecUpdateRollout": true}),
        ),
        ("shoot", json!({"spec.provider.workers[db]": null})),
        ("scale-set", json!({IMAGE: "a", "spec.maxRunners": 0})),
        (
            "scale-set",
            json!({IMAGE: "a", r#"metadata.annotations["actions.github.com/integrity-hash"]"#: "a"}),
        ),
        (
            "replica-set",
            json!({"spec.template.spec.image": "a", "metadata.ownerReferences": owner}),
        ),
    ] {
        denied_token(&gated(&object(base, json!({})), &object(base, change)));
    }
}

#[test]
fn a_node_pool_with_an_owner_is_gated_and_so_is_gitops() {
    let owner = json!([{"apiVersion": "hypershift.openshift.io/v1beta1", "kind": "HostedCluster", "controller": true}]);
    let old = object("node-pool", json!({"metadata.ownerReferences": owner}));
    let case = gated(&old, &edited(&old, &json!({INSTANCE_TYPE: "a"})))
        .by("system:serviceaccount:argocd:controller");
    assert!(
        case.review()
            .denial()
            .unwrap()
            .contains("\"system:serviceaccount:argocd:controller\"")
    );
}

#[test]
fn controllers_workers_and_restarts_are_not_gated() {
    let person = "dev@example.com";
    for (base, change, user) in [
        (
            "shoot",
            json!({TYPE: "a"}),
            "system:serviceaccount:kube-system:gardener-controller-manager",
        ),
        (
            "shoot",
            json!({TYPE: "a"}),
            "gardener.cloud:system:seed:eu1",
        ),
        (
            "shoot",
            json!({"spec.kubernetes.version": "1.32.9"}),
            person,
        ),
        (
            "worker",
            json!({"spec.pools[cpu].nodeAgentSecretName": "a"}),
            person,
        ),
        (
            "node-pool",
            json!({INSTANCE_TYPE: "a"}),
            "system:serviceaccount:hypershift:operator",
        ),
    ] {
        let verdict = gated(&object(base, json!({})), &object(base, change))
            .by(user)
            .review();
        assert!(!verdict.forecast.is_empty(), "{base} by {user}");
        assert!(
            verdict
                .findings
                .iter()
                .all(|finding| finding.rule != Rule::RolloutApproval),
            "{base} by {user}"
        );
    }
}

#[test]
fn lookups_size_a_hosted_cluster_but_do_not_change_its_token() {
    let (old, new) = (
        object("cluster", json!({})),
        object("cluster", json!({"spec.pullSecret.name": "a"})),
    );
    let pools = [
        object("node-pool", json!({})),
        object("node-pool", json!({"metadata.name": "shop-b"})),
    ];
    let at = |threshold| {
        let settings = json!({"approval": {"minAffected": threshold}, "lookups": ["nodepools"]});
        Case::update(&old, &new)
            .with_settings(settings)
            .with_context(&pools)
    };
    assert!(at(25).review().allowed());
    assert_eq!(denied_token(&at(24)), denied_token(&gated(&old, &new)));
}

#[test]
fn an_unreadable_object_is_gated_and_can_be_approved() {
    let deep = nested_lists(100);
    let old = object("shoot", json!({"spec.future": deep}));
    let operation = r#"metadata.annotations["gardener.cloud/operation"]"#;
    for change in [
        json!({TYPE: "a"}),
        json!({operation: "rotate-ca-start"}),
        json!({"spec.future": null}),
    ] {
        let new = edited(&old, &change);
        let token = denied_token(&gated(&old, &new));
        assert!(gated(&old, &approving(&new, &token)).review().allowed());
    }
    assert!(
        gated(
            &old,
            &edited(&old, &json!({"metadata.annotations.note": "a"}))
        )
        .review()
        .allowed()
    );
}
