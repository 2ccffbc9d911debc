//! Fleets that a test adjusts with merge patches, and the command's answers about them.

use std::fs;
use std::path::Path;
use std::process::Command;

use poolwarden_cli::yaml;
use serde_json::{Value, json};
use tempfile::TempDir;

/// A Tuesday.
pub const NOW: &str = "2026-09-01T12:00:00Z";

pub fn value(text: &str) -> Value {
    let stream = yaml::read(text.as_bytes()).unwrap_or_else(|error| panic!("{error:?} in {text}"));
    stream.roots().next().unwrap().to_value()
}

/// As `kubectl patch --type merge` does it.
pub fn patched(mut object: Value, patch: &str) -> Value {
    fn merge(target: &mut Value, patch: Value) {
        let Value::Object(fields) = patch else {
            return *target = patch;
        };
        for (key, field) in fields {
            match (field, target.as_object_mut()) {
                (Value::Null, Some(target)) => drop(target.remove(&key)),
                (field, _) => merge(&mut target[key], field),
            }
        }
    }
    merge(&mut object, value(patch));
    object
}

#[derive(Clone, Default)]
pub struct Fleet(pub Vec<Value>);

fn is_at(object: &Value, address: &str) -> bool {
    let (kind, name) = address.split_once('/').unwrap_or((address, ""));
    object["kind"] == kind && (name.is_empty() || object["metadata"]["name"] == name)
}

impl Fleet {
    pub fn with(mut self, object: &str) -> Self {
        self.0.push(value(object));
        self
    }

    /// `address` is `Kind/name`, or `Kind` for all of them.
    #[track_caller]
    pub fn patch(mut self, address: &str, patch: &str) -> Self {
        self.get(address);
        for object in self.0.iter_mut().filter(|it| is_at(it, address)) {
            *object = patched(object.take(), patch);
        }
        self
    }

    pub fn without(mut self, address: &str) -> Self {
        self.0.retain(|object| !is_at(object, address));
        self
    }

    #[track_caller]
    pub fn get(&self, address: &str) -> Value {
        let found = self.0.iter().find(|object| is_at(object, address));
        found.unwrap_or_else(|| panic!("no {address}")).clone()
    }

    pub fn node(self, name: &str) -> Self {
        self.with(&format!(
            "{{apiVersion: v1, kind: Node, metadata: {{name: {name}}}, spec: {{providerID: 'cloud://{name}'}},
              status: {{conditions: [{{type: Ready, status: 'True'}}]}}}}"
        ))
    }

    /// A ready pod of the StatefulSet that the start of its name tells: `db-0` is one of `db`.
    pub fn pod(self, name: &str, node: &str) -> Self {
        let (app, _) = name.split_once('-').unwrap();
        self.with(&format!(
            "{{apiVersion: v1, kind: Pod, spec: {{nodeName: {node}}},
              metadata: {{name: {name}, namespace: shop, labels: {{app: {app}}},
                ownerReferences: [{{kind: StatefulSet, name: {app}, controller: true}}]}},
              status: {{phase: Running, conditions: [{{type: Ready, status: 'True'}}]}}}}"
        ))
    }

    /// Over the pods of one app, which are all healthy.
    pub fn pdb(self, app: &str, allowed: u64) -> Self {
        let healthy = allowed + 1;
        self.with(&format!(
            "{{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {{name: {app}, namespace: shop}},
              spec: {{selector: {{matchLabels: {{app: {app}}}}}}},
              status: {{disruptionsAllowed: {allowed}, desiredHealthy: 1, currentHealthy: {healthy}, expectedPods: {healthy}}}}}"
        ))
    }

    /// A pod and a PDB that concern no pool, so that a dump has both kinds.
    pub fn with_bystanders(self) -> Self {
        self.node("other").pod("idle-0", "other").pdb("idle", 1)
    }

    /// The manifest of a stored object, with a patch.
    pub fn edit(&self, address: &str, patch: &str) -> Value {
        patched(patched(self.get(address), "{status: null}"), patch)
    }

    pub fn list(&self) -> String {
        json!({"apiVersion": "v1", "kind": "List", "items": self.0}).to_string()
    }

    /// Runs the command beside `dump.json` and `change.json`.
    pub fn run(&self, arguments: &str, change: &Value) -> Run {
        let folder = folder(&[
            ("dump.json", &self.list()),
            ("change.json", &change.to_string()),
        ]);
        run_in(
            folder.path(),
            &format!("{arguments} --dump dump.json --at {NOW}"),
        )
    }

    /// The JSON of the plan for one edit.
    #[track_caller]
    pub fn plan(&self, address: &str, patch: &str) -> Value {
        self.run("plan change.json -o json", &self.edit(address, patch))
            .json()
    }

    /// The JSON of the first pool's status.
    #[track_caller]
    pub fn status(&self, kind: &str) -> Value {
        let report = self.run("status -o json", &Value::Null).json();
        let mut pools = report["pools"].as_array().unwrap().iter();
        pools.find(|pool| pool["kind"] == kind).unwrap().clone()
    }
}

pub fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

/// The command sees the folder's file `config` as its kubeconfig, and no other.
pub fn command(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_poolwarden"));
    command.env_clear().env("KUBECONFIG", "config");
    command.current_dir(folder).args(arguments.split(' '));
    command
}

pub fn run_in(folder: &Path, arguments: &str) -> Run {
    Run::of(&mut command(folder, arguments))
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        let code = output.status.code().unwrap();
        Self {
            code,
            stdout,
            stderr,
        }
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("{self:#?}"))
    }

    #[track_caller]
    pub fn says(&self, code: i32, text: &str) {
        let is_said = self.stdout.contains(text) || self.stderr.contains(text);
        assert!(
            self.code == code && is_said,
            "expected {code} and {text:?}, got {}:\n{}{}",
            self.code,
            self.stdout,
            self.stderr
        );
    }

    /// An error, and no verdict.
    #[track_caller]
    pub fn refuses(&self, text: &str) {
        self.says(2, text);
        assert_eq!(self.stdout, "");
    }
}

/// The texts at one key of each item, or the items themselves, with spaces between them.
pub fn words(list: &Value, key: &str) -> String {
    let items = list.as_array().unwrap().iter();
    let texts = items.map(|item| item.as_str().or(item[key].as_str()).unwrap());
    Vec::from_iter(texts).join(" ")
}

/// Each pool as `members / atOnce / member:by`, with `; ` between pools.
#[track_caller]
pub fn outline(plan: &Value) -> String {
    let pool = |pool: &Value| {
        let blocked = pool["blocked"].as_array().unwrap().iter();
        let blocked = blocked.map(|it| format!(" {}:{}", it["member"], it["by"]).replace('"', ""));
        let members = words(&pool["members"], "");
        format!(
            "{members} / {} /{}",
            pool["atOnce"],
            String::from_iter(blocked)
        )
    };
    Vec::from_iter(plan["pools"].as_array().unwrap().iter().map(pool)).join("; ")
}
