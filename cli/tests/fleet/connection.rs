//! The answers that a real API server gives only rarely, and the ways of logging in to one.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::karpenter::{self, NEW_IMAGE};
use crate::server::Server;
use crate::support::{Fleet, Run, command, folder, outline, run_in, words};

const GROUP: &str = "/apis/karpenter.sh";
const CLASS: &str = "/apis/karpenter.k8s.aws/v1/ec2nodeclasses/default";

/// A folder with this kubeconfig, and a new image in `change.json`.
fn workplace(kubeconfig: &str) -> TempDir {
    let change = karpenter::fleet().edit("EC2NodeClass", NEW_IMAGE);
    folder(&[("config", kubeconfig), ("change.json", &change.to_string())])
}

fn run(server: &Server, arguments: &str) -> Run {
    run_in(workplace(&server.kubeconfig(&json!({}))).path(), arguments)
}

fn failing(start: &str, code: u16) -> Server {
    let server = Server::start(karpenter::fleet().0);
    server.set_fault(Some((start, code)));
    server
}

fn logging_in_with(script: &str) -> Value {
    json!({"exec": {"apiVersion": "client.authentication.k8s.io/v1", "command": "/bin/sh", "args": ["-c", script]}})
}

#[test]
fn plan_reads_every_page() {
    let fillers = (0..600).flat_map(|index| Fleet::default().pod(&format!("a-{index}"), "other").0);
    let fleet = karpenter::fleet().pod("zoo-0", "a").pdb("zoo", 0);
    let server = Server::start(fleet.0.into_iter().chain(fillers));
    assert_eq!(
        outline(&run(&server, "plan change.json -o json").json()),
        "a b c d / 3 / a:shop/zoo"
    );
    assert_eq!(server.requests("/pods?"), 2);
}

#[test]
fn status_aims_its_commands_at_the_chosen_context() {
    let server = Server::start(karpenter::fleet().patch("EC2NodeClass", NEW_IMAGE).0);
    run(&server, "status -A --kube-context a").says(0, "general --watch --context a\n");
    run(&server, "status -n typo").refuses("the namespace \"typo\" does not exist");
}

#[test]
fn a_forbidden_list_is_named_and_gives_no_verdict() {
    for (path, named) in [
        ("/api/v1/pods", "pods"),
        ("/api/v1/nodes", "nodes"),
        (
            "/apis/policy/v1/poddisruptionbudgets",
            "poddisruptionbudgets.policy",
        ),
        (
            "/apis/karpenter.sh/v1/nodeclaims",
            "nodeclaims.karpenter.sh",
        ),
    ] {
        let run = run(
            &failing(path, 403),
            "plan change.json -o json --fail-on blocked",
        );
        let plan = run.json();
        assert_eq!((run.code, &*words(&plan["unchecked"], "what")), (1, named));
        assert_eq!(plan["pools"][0]["complete"], false);
    }
}

#[test]
fn a_login_that_expires_on_the_way_gives_no_plan() {
    for path in ["/", CLASS, "/api/v1/pods"] {
        run(&failing(path, 401), "plan change.json").refuses("log in again");
    }
    run(&failing(GROUP, 401), "status").refuses("log in again");
}

#[test]
fn only_a_404_means_that_a_kind_is_not_served() {
    for (code, is_named) in [(404, false), (403, true), (500, true)] {
        let run = run(&failing(GROUP, code), "status -A");
        assert_eq!(
            (run.code, run.stdout.contains("not read: nodepools.")),
            (0, is_named),
            "{run:?}"
        );
    }
}

#[test]
fn an_api_that_is_down_is_asked_twice() {
    let server = failing("/apis/core.gardener.cloud", 503);
    run(&server, "status -A").says(0, "not read: shoots.core.gardener.cloud");
    assert_eq!(server.requests("core.gardener.cloud"), 2);
}

#[test]
fn live_takes_the_old_side_from_the_cluster() {
    let found = run(
        &Server::start(karpenter::fleet().0),
        "check change.json --live",
    );
    found.says(0, "be replaced");
    found.says(0, "has no policy");
    let other = karpenter::fleet().patch("EC2NodeClass", "{metadata: {name: other}}");
    let created = run(&Server::start(other.0), "check change.json --live -o json").json();
    assert_eq!(created["objects"][0]["operation"], "CREATE");
}

#[test]
fn live_judges_the_login_unless_another_requester_is_named() {
    let fleet = karpenter::fleet().with(
        "{apiVersion: policies.kubewarden.io/v1, kind: ClusterAdmissionPolicy, metadata: {name: poolwarden},
          spec: {module: 'registry://example.com/poolwarden:v1', settings: {freeze: {}, exemptGroups: [ops]}}}",
    );
    let server = Server::start(fleet.0);
    assert_eq!(run(&server, "check change.json --live").code, 0);
    assert_eq!(run(&server, "check change.json --live --as joe").code, 1);
}

#[test]
fn a_failed_read_is_never_an_empty_old_side() {
    let policies = "/apis/policies.kubewarden.io";
    let discovery = "/apis/karpenter.k8s.aws";
    for (start, code) in [
        ("/", 404),
        (CLASS, 401),
        (CLASS, 403),
        (CLASS, 500),
        (discovery, 500),
        (policies, 403),
    ] {
        run(&failing(start, code), "check change.json --live").refuses("error: ");
    }
}

#[test]
fn a_login_command_runs_once() {
    let script = r#"echo ran >> runs; echo '{"status": {"token": "secret"}}'"#;
    let folder = workplace(&Server::start([]).kubeconfig(&logging_in_with(script)));
    run_in(folder.path(), "status -A").says(0, "0 pools");
    assert_eq!(
        fs::read_to_string(folder.path().join("runs")).unwrap(),
        "ran\n"
    );
}

#[test]
fn no_error_shows_a_credential() {
    let failing = Server::start([]).kubeconfig(&logging_in_with("echo canary; exit 1"));
    for config in [&failing, "users:\n- name: a\n  user: {token: canary\n"] {
        let run = run_in(workplace(config).path(), "status");
        assert!(run.code == 2 && !run.stderr.contains("canary"), "{run:?}");
    }
}

#[test]
fn the_environment_is_read_as_kubectl_reads_it() {
    let folder = workplace(&Server::start([]).kubeconfig(&json!({})));
    let proxy = failing("", 500).url;
    for variables in [
        [("HTTPS_PROXY", &*proxy), ("NO_PROXY", "127.0.0.1")],
        [("KUBECONFIG", "missing:config"), ("NO_PROXY", "")],
    ] {
        Run::of(command(folder.path(), "status -A").envs(variables)).says(0, "0 pools");
    }
}
