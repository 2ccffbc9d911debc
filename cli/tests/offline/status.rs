//! `status` on dumps.

use std::rc::Rc;

use chrono::Utc;
use poolwarden_cli::cluster::Dump;
use poolwarden_cli::tasks::status::{Row, Scope, State, Survey};
use serde_json::{Value, json};

use crate::support::{RUNNERS, edited, source, value};

const NODE_POOL: &str = include_str!("../../../examples/approval/old.yaml");
const SHOOT: &str = include_str!("../../../examples/shoot-upgrade/old.yaml");
const SCALE_SET: &str = include_str!("../../../examples/rotation-arc/old.yaml");
const CHANGED_SECRET: &str = include_str!("../../../examples/rotation-arc/context.yaml");
const PROTECTION: &str = "actions.github.com/cleanup-protection";

fn fleet(objects: &[Value]) -> Survey {
    let list = json!({"apiVersion": "v1", "kind": "List", "items": objects});
    let mut dump = Dump::default();
    dump.add(&source("dump.json", &list.to_string())).unwrap();
    (Scope::default().survey(Rc::new(dump), None, Utc::now())).unwrap()
}

fn with(manifest: &str, section: &str, key: &str, content: Value) -> Value {
    let mut object = value(manifest);
    object[section][key] = content;
    object
}

fn terminating(mut object: Value, finalizers: &[&str]) -> Value {
    object["metadata"]["deletionTimestamp"] = json!("2026-01-01T00:00:00Z");
    object["metadata"]["finalizers"] = json!(finalizers);
    object
}

fn states(object: Value) -> Vec<Vec<State>> {
    fleet(&[object])
        .pools
        .into_iter()
        .map(|row| row.states)
        .collect()
}

#[test]
fn rolling_follows_each_controllers_own_status() {
    let condition = |status| json!([{"type": "UpdatingVersion", "status": status}]);
    assert_eq!(
        states(with(NODE_POOL, "status", "conditions", condition("True"))),
        [[State::Rolling]]
    );
    assert_eq!(
        states(with(NODE_POOL, "status", "conditions", condition("False"))),
        [[]]
    );
    for (updated, expected) in [(3, &[State::Rolling][..]), (12, &[])] {
        let mut runners = value(RUNNERS);
        runners["status"] = json!({"replicas": 12, "updatedReplicas": updated});
        assert_eq!(states(runners), [expected]);
    }
    let pending = json!({"pendingWorkerUpdates": {"autoInPlaceUpdate": ["db"]}});
    let shoot = with(SHOOT, "status", "inPlaceUpdates", pending);
    assert_eq!(states(shoot), [[State::Unknown], [State::Rolling]]);
}

#[test]
fn a_pause_holds_until_its_date() {
    for (until, expected) in [
        ("true", &[State::Held][..]),
        ("2999-01-01T00:00:00Z", &[State::Held]),
        ("2020-01-01T00:00:00Z", &[]),
        ("false", &[]),
    ] {
        let mut pool = with(NODE_POOL, "spec", "pausedUntil", json!(until));
        pool["status"]["conditions"] = json!([{"type": "Ready", "status": "True"}]);
        assert_eq!(states(pool), [expected], "{until}");
    }
}

#[test]
fn credentials_are_stale_by_the_secret_and_unknown_without_it() {
    let set = with(SCALE_SET, "status", "phase", json!("Running"));
    let report = fleet(&[set.clone(), value(CHANGED_SECRET)]);
    assert_eq!(report.pools[0].states, [State::StaleCredentials]);
    assert!(report.pools[0].reasons[0].next[0].starts_with("kubectl "));
    let data = value(CHANGED_SECRET)["data"]["github_token"].take();
    assert!(!report.json().contains(data.as_str().unwrap()));

    let report = fleet(&[set]);
    assert_eq!(report.pools[0].states, []);
    assert!(report.unread[0].reason.starts_with("it is not in the dump"));
    assert!(report.text(Utc::now()).ends_with("incomplete\n"));
}

#[test]
fn what_the_policy_would_deny_or_cannot_read_is_faulty() {
    let selector = json!({"matchLabels": {"team": "web"}});
    let report = fleet(&[with(RUNNERS, "spec", "selector", selector)]);
    assert_eq!(
        report.pools[0].reasons[0].next,
        ["poolwarden explain selector-mismatch"]
    );
    let report = fleet(&[with(RUNNERS, "spec", "replicas", json!("many"))]);
    assert_eq!(
        (report.pools.len(), &report.objects[0].states[..]),
        (0, &[State::Faulty][..])
    );
}

#[test]
fn each_finalizer_of_a_terminating_object_is_named() {
    let pool = terminating(
        value(NODE_POOL),
        &["hypershift.openshift.io/finalizer", "example.com/billing"],
    );
    let text = fleet(&[pool]).text(Utc::now());
    assert!(
        text.contains("finalizer waits for HyperShift to drain"),
        "{text}"
    );
    assert!(
        text.contains("example.com/billing waits for whatever added it"),
        "{text}"
    );
}

#[test]
fn a_chart_object_is_given_up_only_if_no_set_names_it() {
    let set = |annotation: &str, namespace: &str| {
        let mut set = with(
            SCALE_SET,
            "metadata",
            "annotations",
            json!({annotation: "manager"}),
        );
        set["metadata"]["namespace"] = json!(namespace);
        set
    };
    let role = json!({
        "apiVersion": "rbac.authorization.k8s.io/v1",
        "kind": "Role",
        "metadata": {"name": "manager", "namespace": "ci"},
    });
    let role = terminating(role, &["example.com/other", PROTECTION]);
    let (of_role, of_binding) = (
        "actions.github.com/cleanup-manager-role-name",
        "actions.github.com/cleanup-manager-role-binding",
    );
    for (set, expected) in [
        (set(of_role, "ci"), "stays until"),
        (
            terminating(set(of_role, "ci"), &[]),
            "waits for the deletion",
        ),
        (set(of_role, "other"), "will never be removed"),
        (set(of_binding, "ci"), "will never be removed"),
    ] {
        let report = fleet(&[role.clone(), set]);
        let reason = &report.objects[0].reasons[1];
        assert!(reason.message.contains(expected), "{}", reason.message);
        let removes = reason.next[0].contains(r#"{"op":"remove","path":"/metadata/finalizers/1"}"#);
        assert_eq!(removes, expected.contains("never"));
    }
}

#[test]
fn pools_with_one_hash_are_alike_whatever_their_size() {
    let named = |name: &str, manifest: &str| with(manifest, "metadata", "name", json!(name));
    let report = fleet(&[
        named("b", RUNNERS),
        named("a", &edited(RUNNERS, "replicas: 12", "replicas: 1")),
        named("c", &edited(RUNNERS, "runner:1", "runner:2")),
    ]);
    let groups = Vec::from_iter(report.alike.iter().map(|group| &group.pools[..]));
    assert_eq!(groups, [["build/a/runners", "build/b/runners"]]);
}

#[test]
fn a_policy_in_the_dump_brings_its_declared_kinds() {
    let farm = json!({"apiVersion": "example.com/v1", "kind": "Farm", "metadata": {"name": "north"}, "size": 7});
    let spec = json!({"module": "registry://example.com/poolwarden:v1", "settings": value(crate::deploy::FARMS)});
    let policy = json!({"apiVersion": "policies.kubewarden.io/v1", "kind": "ClusterAdmissionPolicy", "metadata": {"name": "farms"}, "spec": spec});
    assert!(fleet(std::slice::from_ref(&farm)).pools.is_empty());
    let Row { pool, count, .. } = fleet(&[farm, policy]).pools.remove(0);
    assert_eq!((pool.as_deref(), count), (Some("machines"), Some(7)));
}

#[test]
fn a_name_stays_text_in_the_table_and_in_commands() {
    let mut pool = terminating(value(NODE_POOL), &["a\u{1b}[2J"]);
    pool["metadata"]["name"] = json!("it's $(x)");
    pool["metadata"]["namespace"] = json!("::error::x");
    let text = fleet(&[pool]).text(Utc::now());
    assert!(
        text.contains(r"'it'\''s $(x)'") && !text.contains('\u{1b}'),
        "{text}"
    );
    assert!(
        text.lines()
            .all(|line| !line.trim_start().starts_with("::")),
        "{text}"
    );
}
