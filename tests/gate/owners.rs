//! Deletions that take pools along, and deletions of what a pool needs.

use poolwarden::lookup::{Failure, Lookups, Resource};
use poolwarden_testkit::path::edited;
use poolwarden_testkit::{Case, declared_kind, object, review, summary};
use serde_json::{Value, json};

use crate::{PROTECT, TOKENS, approval, denial, passes, printed, says, seeing};

fn plain_cluster() -> Value {
    object(
        "topology",
        json!({"spec": {"controlPlaneRef": {"name": "shop"}}}),
    )
}

fn machines(given: Value) -> Vec<Value> {
    let other = json!({"metadata.name": "other", "spec.clusterName": "other", "spec.replicas": 2});
    let owner = json!([{"apiVersion": "cluster.x-k8s.io/v1beta2", "controller": true}]);
    vec![
        object("machine-deployment", given),
        object("machine-deployment", other),
        object("machine-set", json!({"metadata.ownerReferences": owner})),
        object("control-plane", json!({})),
    ]
}

fn namespace(name: &str) -> Value {
    json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}})
}

fn deletion(object: &Value, settings: Value, context: &[Value]) -> Case {
    let case = Case::delete(object).with_settings(seeing(settings));
    case.with_context(context)
}

#[test]
fn a_cluster_without_a_topology_counts_as_its_pools() {
    let forecast = |case: Case| summary(&case.review().forecast);
    let listed = deletion(&plain_cluster(), approval(), &machines(json!({})));
    says(&denial(&listed), "up to 15 nodes");
    let approved = edited(&plain_cluster(), &json!({TOKENS: printed(&listed)}));
    assert!(passes(&deletion(&approved, approval(), &listed.context)));
    assert_eq!(forecast(listed), "shop remove will 3, web remove will 12");

    let status = json!({"status": {"controlPlane": {"replicas": 3}, "workers": {"replicas": 30}}});
    assert_eq!(
        forecast(Case::delete(&edited(&plain_cluster(), &status))),
        "control-plane remove will 3, workers remove will 30"
    );
    let unknown = Case::delete(&plain_cluster()).with_settings(approval());
    says(&denial(&unknown), "an unknown number of nodes");
}

#[test]
fn a_protected_pool_protects_its_owners() {
    let protected = json!({PROTECT: "true"});
    let mut context = machines(protected.clone());
    context.push(object("node-pool", protected));
    for (owner, command) in [
        (plain_cluster(), "machinedeployments.cluster.x-k8s.io web"),
        (object("topology", json!({})), "web poolwarden.io/protect-"),
        (
            object("cluster", json!({})),
            "shop-a poolwarden.io/protect-",
        ),
        (namespace("fleet"), "web poolwarden.io/protect- -n fleet"),
    ] {
        says(&denial(&deletion(&owner, json!({}), &context)), command);
    }
    assert!(passes(&deletion(&namespace("other"), json!({}), &context)));
}

#[test]
fn a_namespace_counts_each_member_once_and_under_its_own_scope() {
    let mut context = machines(json!({"metadata.labels": {"tier": "db"}}));
    context.push(object("topology", json!({})));
    let delete = |settings| deletion(&namespace("fleet"), settings, &context);
    says(&denial(&delete(approval())), "up to 17 nodes");
    let approved = edited(
        &namespace("fleet"),
        &json!({TOKENS: printed(&delete(approval()))}),
    );
    assert!(passes(&deletion(&approved, approval(), &context)));

    let scoped = |scope| delete(json!({"scopes": [scope]}));
    assert!(!passes(&scoped(
        json!({"namespaces": ["fl*"], "freeze": true})
    )));
    assert!(passes(&scoped(
        json!({"namespaces": ["prod"], "freeze": true})
    )));
    let by_label = json!({"selector": {"matchLabels": {"tier": "db"}}, "freeze": true});
    says(&denial(&scoped(by_label)), "up to 12 nodes");
}

#[test]
fn under_a_second_person_a_namespace_goes_with_the_approvals_of_its_pools() {
    let settings = json!({"approval": {"secondPerson": true}});
    let pool = object("node-pool", json!({}));
    let token = printed(&Case::delete(&pool).with_settings(settings.clone()));
    let of_namespace = printed(&deletion(
        &namespace("clusters"),
        approval(),
        std::slice::from_ref(&pool),
    ));
    let marked = edited(&namespace("clusters"), &json!({TOKENS: of_namespace}));
    let delete = |pool: &Value| deletion(&marked, settings.clone(), std::slice::from_ref(pool));
    says(&denial(&delete(&pool)), "delete those pools first");
    let approval = crate::update(&pool, json!({TOKENS: token}), &settings);
    assert!(passes(&delete(&approval.by("ann").stored())));
}

#[test]
fn a_namespace_counts_declared_kinds() {
    let kinds = [edited(declared_kind(), &json!({"scope": "Namespaced"}))];
    let settings =
        json!({"approval": {}, "kinds": kinds, "lookups": ["fleets.fleets.example.org"]});
    let case = Case::delete(&namespace("ci")).with_settings(settings);
    let fleet = object("fleet", json!({"metadata.namespace": "ci"}));
    says(&denial(&case.with_context(&[fleet])), "up to 41 members");
}

struct Down;

impl Lookups for Down {
    fn get(&mut self, _: Resource, _: &str, _: &str) -> Result<Vec<u8>, Failure> {
        Err(Failure::Other)
    }

    fn list(&mut self, _: Resource) -> Result<Vec<u8>, Failure> {
        Err(Failure::Other)
    }
}

#[test]
fn pools_that_cannot_be_listed_are_not_taken_for_absent() {
    for owner in [namespace("fleet"), plain_cluster()] {
        let request = Case::delete(&owner).request;
        assert!(!review(&request, &seeing(approval()), &mut Down).allowed());
        let ungated = review(&request, &seeing(json!({})), &mut Down);
        assert!(ungated.allowed());
        says(&ungated.warnings().join(" "), "could not list");
    }
}

#[test]
fn what_a_runner_set_needs_stays_exactly_while_the_set_must() {
    let set = object("chart-set", json!({"spec.maxRunners": 20}));
    let token = printed(&Case::delete(&set).with_settings(approval()));
    let own_account = json!({"spec.template.spec.serviceAccountName": "own"});
    for name in [
        "chart-secret",
        "chart-account",
        "chart-role",
        "chart-binding",
    ] {
        let delete = |given: Value, settings| {
            deletion(&object(name, json!({})), settings, &[edited(&set, &given)])
        };
        says(&denial(&delete(json!({}), approval())), &token);
        assert!(!passes(&delete(json!({PROTECT: "true"}), json!({}))));
        assert!(passes(&delete(json!({}), json!({}))));
        assert!(passes(&delete(json!({TOKENS: token}), approval())));
        let leaving = json!({"metadata.deletionTimestamp": "2026-01-01T00:00:00Z"});
        assert!(passes(&delete(leaving, approval())));
        let controller = "system:serviceaccount:ci:own-gha-rs-controller";
        assert!(passes(&delete(json!({}), approval()).by(controller)));
        // An upgrade drops the account. The cleanup list keeps it, for its finalizer's sake.
        let dropped = delete(own_account.clone(), approval());
        assert_eq!(passes(&dropped), name == "chart-account");
    }
    let refusal = denial(&deletion(&set, approval(), &[]));
    assert!(!refusal.contains("Terminating"), "{refusal}");
}
