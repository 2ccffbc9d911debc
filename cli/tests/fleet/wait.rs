//! `wait`, while the test plays the controller.

use std::io::{BufRead, BufReader, Lines};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::json;
use tempfile::TempDir;

use crate::karpenter;
use crate::progress::drifted_at;
use crate::server::Server;
use crate::support::{Fleet, Run, command, folder, run_in};

fn workplace(server: &Server) -> TempDir {
    folder(&[("config", &server.kubeconfig(&json!({})))])
}

fn wait(fleet: Fleet, arguments: &str) -> Run {
    run_in(
        workplace(&Server::start(fleet.0)).path(),
        &format!("wait {arguments}"),
    )
}

struct Waiting {
    child: Child,
    lines: Lines<BufReader<ChildStdout>>,
    _folder: TempDir,
}

impl Waiting {
    fn start(server: &Server) -> Self {
        let folder = workplace(server);
        let mut command = command(folder.path(), "wait nodepool/general --timeout 2m");
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        Self {
            child,
            lines,
            _folder: folder,
        }
    }

    #[track_caller]
    fn until(&mut self, text: &str) {
        let is_found = self.lines.any(|line| line.unwrap().contains(text));
        assert!(is_found, "it ended without {text:?}");
    }
}

impl Drop for Waiting {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[test]
fn it_follows_an_edit_to_its_end_through_a_dropped_connection() {
    let fleet = karpenter::fleet().patch("NodePool", "{metadata: {generation: 2}}");
    let server = Server::start(fleet.0.clone());
    let mut waiting = Waiting::start(&server);
    waiting.until("has not seen yet");

    let seen = "{metadata: {annotations: {karpenter.sh/nodepool-hash: '2'}},
        status: {conditions: [{type: Ready, status: 'True', observedGeneration: 2}]}}";
    server.write(
        "MODIFIED",
        fleet.clone().patch("NodePool", seen).get("NodePool"),
    );
    waiting.until("0 of 4 nodes up to date");
    let replace = |name: &str| {
        let new = karpenter::node(Fleet::default(), &format!("{name}2"));
        let new = new.patch(
            "NodeClaim",
            "{metadata: {annotations: {karpenter.sh/nodepool-hash: '2'}}}",
        );
        server.write("ADDED", new.get("NodeClaim"));
        server.write("ADDED", new.get("Node"));
        server.write("DELETED", fleet.get(&format!("NodeClaim/{name}")));
    };
    replace("a");
    waiting.until("1 of 4 nodes up to date");
    assert_eq!(
        server.requests("nodeclaims?") - server.requests("nodeclaims?&watch"),
        1,
        "it lists once"
    );

    server.set_fault(Some(("/", 0)));
    waiting.until("trying again");
    ["b", "c", "d"].into_iter().for_each(replace);
    server.set_fault(None);
    waiting.until("Done: 1 pool has converged");
    assert!(waiting.child.wait().unwrap().success());
}

#[test]
fn a_stuck_rollout_ends_with_its_reason() {
    let fleet = karpenter::fleet()
        .pod("db-0", "a")
        .pdb("db", 0)
        .patch("NodeClaim/a", &drifted_at("11:55"));
    let stuck = wait(fleet.clone(), "ec2nodeclass/default --stuck-after 1s");
    stuck.says(1, "Stuck");
    stuck.says(1, "PodDisruptionBudget shop/db");
    wait(fleet, "--timeout 1s").says(1, "Timed out");
}

#[test]
fn only_the_selected_pools_count() {
    let other = karpenter::fleet().patch("NodePool", "{metadata: {name: other, generation: 2}}");
    let mut fleet = karpenter::fleet().patch("NodePool", "{metadata: {labels: {team: web}}}");
    fleet.0.push(other.get("NodePool"));
    wait(
        fleet.clone(),
        "nodepools.karpenter.sh -l team=web --timeout 0",
    )
    .says(0, "1 pool has converged");
    wait(fleet, "nodepools --timeout 0").says(1, "NodePool other");
}

#[test]
fn nothing_to_wait_for_is_no_success() {
    wait(karpenter::fleet(), "nodepool/genral").refuses("nodepool/genral is not found");
    wait(karpenter::fleet(), "deployment/web").refuses("no such kind");
    wait(karpenter::fleet(), "-l team=none").refuses("no pool to wait for");
    wait(karpenter::fleet(), "-n typo").refuses("does not exist");
}

#[test]
fn members_that_may_not_be_read_are_no_success() {
    let server = Server::start(karpenter::fleet().0);
    server.set_fault(Some(("/apis/karpenter.sh/v1/nodeclaims", 403)));
    run_in(workplace(&server).path(), "wait nodepool/general").refuses("nodeclaims.karpenter.sh");
}
