//! The commands of the rollout guides print what the guides show, with the rights that they list.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use poolwarden::keys::APPROVE_ROLLOUT;
use poolwarden_cli::yaml;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::server::Server;
use crate::support::{Fleet, Run, command, folder, patched, run_in, value};

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

fn example(file: &str) -> Fleet {
    let stream = yaml::read(&fs::read(in_repository("examples").join(file)).unwrap()).unwrap();
    Fleet(stream.roots().map(|root| root.to_value()).collect())
}

/// `…` stands for any text.
#[track_caller]
fn assert_shows(output: &str, shown: &str) {
    let mut rest = output;
    for part in shown.split('…').map(str::trim) {
        let found = rest.split_once(part);
        rest = found
            .unwrap_or_else(|| panic!("no {part:?} in\n{output}"))
            .1;
    }
}

/// Someone who follows a guide, in a repository whose working tree has the change.
struct Reader {
    page: String,
    /// Each command that is still to come, and what the guide shows below it.
    steps: Vec<(String, String)>,
    server: Server,
    repository: TempDir,
    change: Value,
}

impl Reader {
    fn new(page: &str, mut fleet: Fleet, change: Value, workloads: Fleet) -> Self {
        let page = fs::read_to_string(in_repository("docs/guide").join(page)).unwrap();
        let step = |block: &str| {
            let (command, shown) = block.split_once("```")?.0.split_once('\n')?;
            Some((command.to_owned(), shown.to_owned()))
        };
        let blocks = page.split("```console\n$ ").skip(1);
        let mut steps = Vec::from_iter(blocks.map(|block| step(block).unwrap()));
        steps.reverse();

        let old = fleet.edit(change["kind"].as_str().unwrap(), "{}");
        fleet = fleet.with(
            "{apiVersion: policies.kubewarden.io/v1, kind: ClusterAdmissionPolicy, metadata: {name: poolwarden},
              spec: {module: 'registry://example.com/poolwarden:v1', settings: {approval: {minAffected: 3}}}}",
        );
        let server = Server::start(fleet.0);
        let mut config = value(&server.kubeconfig(&json!({})));
        let shop = json!({"name": "shop", "context": {"cluster": "shop", "user": "a"}});
        config["contexts"].as_array_mut().unwrap().push(shop);
        let shop = json!({"name": "shop", "cluster": {"server": Server::start(workloads.0).url}});
        config["clusters"].as_array_mut().unwrap().push(shop);
        let repository = folder(&[
            ("config", &config.to_string()),
            ("pool.yaml", &old.to_string()),
        ]);
        let reader = Self {
            page,
            steps,
            server,
            repository,
            change,
        };
        let commit = "git init -qb origin/main && git add . && git -c user.name=a -c user.email=a@example.com commit -qm a";
        reader.shell(commit).says(0, "");
        reader.save_change();
        reader
    }

    fn save_change(&self) {
        fs::write(
            self.repository.path().join("pool.yaml"),
            self.change.to_string(),
        )
        .unwrap();
    }

    fn shell(&self, script: &str) -> Run {
        let built = Path::new(env!("CARGO_BIN_EXE_poolwarden")).with_file_name("");
        let path = format!("{}:{}", built.display(), env::var("PATH").unwrap());
        let mut shell = Command::new("sh");
        shell.args(["-c", script]).current_dir(&self.repository);
        Run::of(shell.env("PATH", path).env("KUBECONFIG", "config"))
    }

    /// Gives the command and its output.
    fn run_next(&mut self) -> (String, String) {
        let (script, shown) = self.steps.pop().unwrap();
        let run = self.shell(&script);
        assert_shows(&format!("{}{}", run.stdout, run.stderr), &shown);
        (script, run.stdout)
    }

    /// Puts the printed annotation into the manifest, after which the plan passes.
    fn approve(&mut self) {
        let (script, output) = self.run_next();
        let (_, token) = output.split_once(&format!("{APPROVE_ROLLOUT}=")).unwrap();
        self.change["metadata"]["annotations"][APPROVE_ROLLOUT] =
            json!(token.split_whitespace().next());
        self.save_change();
        self.shell(&script).says(0, "Plan: ");
    }

    /// No controller runs, so the wait is ended after its first line.
    fn apply_and_wait(&mut self, stored: &Value) {
        self.server.write(
            "MODIFIED",
            patched(stored.clone(), &self.change.to_string()),
        );
        let (script, shown) = self.steps.pop().unwrap();
        let mut wait = command(
            self.repository.path(),
            script.strip_prefix("poolwarden ").unwrap(),
        );
        let mut wait = wait.stdout(Stdio::piped()).spawn().unwrap();
        let line = BufReader::new(wait.stdout.take().unwrap()).lines().next();
        wait.kill().and_then(|()| wait.wait()).unwrap();
        assert_shows(&line.unwrap().unwrap(), shown.split_once("s]").unwrap().1);
    }

    fn assert_rights_cover(&self, fleet: &Fleet) {
        let (_, role) = self.page.split_once("```yaml").unwrap();
        for kind in fleet.0.iter().map(|it| it["kind"].as_str().unwrap()) {
            assert!(role.contains(&kind.to_lowercase()), "{kind}");
        }
    }
}

#[test]
fn the_guide_for_karpenter_holds() {
    let fleet = example("plan-karpenter/cluster.yaml");
    let change = example("plan-karpenter/nodeclass.yaml").0.remove(0);
    let mut reader = Reader::new(
        "karpenter-rollout.md",
        fleet.clone(),
        change,
        Fleet::default(),
    );
    reader.run_next();
    reader.run_next();
    reader.approve();
    reader.apply_and_wait(&fleet.get("EC2NodeClass"));
    for index in [1, 3, 4, 5, 6] {
        let claim = fleet.get(&format!("NodeClaim/general-{index}"));
        let replaced = patched(claim, "{status: {imageID: ami-0bbbbbbbbbbbbbbbb}}");
        reader.server.write("MODIFIED", replaced);
    }
    reader.run_next();
    assert_eq!(reader.steps, []);
    reader.assert_rights_cover(&fleet);

    let folder = in_repository("examples/plan-karpenter");
    run_in(&folder, "plan nodeclass.yaml --dump cluster.yaml")
        .says(0, "Plan: 6 nodes go, 1 blocked");
}

#[test]
fn the_guide_for_cluster_api_holds() {
    let [fleet, mut change, workloads] = ["cluster", "workers", "workload"]
        .map(|name| example(&format!("plan-cluster-api/{name}.yaml")));
    let mut reader = Reader::new(
        "cluster-api-rollout.md",
        fleet.clone(),
        change.0.remove(0),
        workloads.clone(),
    );
    reader.run_next();
    reader.approve();
    reader.apply_and_wait(&fleet.get("MachineDeployment"));
    assert_eq!(reader.steps, []);
    reader.assert_rights_cover(&Fleet([fleet.0, workloads.0].concat()));
}
