//! What the steps share: the cluster, and short ways to act on it and to judge the result.

use std::fmt;

use anyhow::{Context, Result, ensure};
use poolwarden::Rule;
use poolwarden::registry::SYSTEMS;
use poolwarden_e2e::cluster::{Cluster, Invocation, Overlay, upstream_crds};
use poolwarden_e2e::process::Output;
use poolwarden_e2e::server::{Implementation, PolicyServer};
use serde_json::Value;

/// Says in one line what it has shown.
pub type Step = fn(&Stage) -> Result<String>;

/// The error of a step that cannot run here, with the reason.
#[derive(Debug)]
pub struct Skipped(pub &'static str);

impl fmt::Display for Skipped {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.0)
    }
}

impl std::error::Error for Skipped {}

pub struct Stage {
    pub cluster: Cluster,
    pub implementation: Implementation,
}

impl Stage {
    pub fn start() -> Result<Self> {
        let implementation = Implementation::detect()?;
        println!("The module is served by {implementation}.");
        match upstream_crds()? {
            Some(folder) => println!("The CRDs are those in {}.", folder.display()),
            None => println!("The CRDs have no schema; POOLWARDEN_UPSTREAM is not set."),
        }
        let cluster = Cluster::start()?;
        cluster.install_crds()?;
        Ok(Self {
            cluster,
            implementation,
        })
    }

    /// Serves the policies until the result is dropped.
    pub fn install(&self, overlay: &Overlay) -> Result<PolicyServer> {
        self.cluster.install(overlay, &self.implementation)
    }

    /// A fresh namespace. Objects of the cluster-scoped kinds would outlive the last one, and go.
    pub fn namespace(&self, name: &str) -> Result<Namespace<'_>> {
        let kinds = SYSTEMS.iter().flat_map(|system| system.kinds);
        let kinds = kinds.filter(|kind| kind.is_cluster_scoped());
        let resources = Vec::from_iter(kinds.map(|kind| format!("{}.{}", kind.plural, kind.group)));
        // The gate lets the garbage collector delete anything.
        let collector = "--as=system:serviceaccount:kube-system:generic-garbage-collector";
        let delete = (self.cluster).kubectl(&["delete", &resources.join(","), "--all"]);
        delete
            .args(&[collector, "--as-group=system:masters"])
            .run()?;
        self.cluster.kubectl(&["create", "namespace", name]).run()?;
        Ok(Namespace::new(&self.cluster, name))
    }
}

pub struct Namespace<'a> {
    cluster: &'a Cluster,
    pub name: String,
}

impl<'a> Namespace<'a> {
    pub fn new(cluster: &'a Cluster, name: &str) -> Self {
        let name = name.to_owned();
        Self { cluster, name }
    }

    /// The arguments are split at spaces.
    pub fn invoke(&self, program: &str, arguments: &str) -> Invocation {
        let arguments = Vec::from_iter(arguments.split(' '));
        let invocation = self.cluster.invoke(program).args(&arguments);
        invocation.args(&["--namespace", &self.name])
    }

    pub fn kubectl(&self, arguments: &str) -> Invocation {
        self.invoke("kubectl", arguments)
    }

    pub fn apply(&self, manifest: impl ToString) -> Result<Output> {
        self.kubectl("apply").manifest(manifest).run()
    }

    /// The stored form of a manifest's object.
    pub fn stored(&self, manifest: impl ToString) -> Result<Value> {
        let get = self.kubectl("get --output=json").manifest(manifest);
        let object = get.run()?.json()?.pointer_mut("/items/0").map(Value::take);
        object.context("kubectl listed no object")
    }

    /// Deletes an object that the gate holds, after approving that as its denial says.
    pub fn approve_and_delete(&self, object: &Value) -> Result<Output> {
        let delete = || self.kubectl("delete --wait=false").manifest(object);
        self.paste_commands(&delete().refused()?.says("needs approval")?)?;
        delete().run()
    }

    /// Pastes the kubectl commands that the policy offered into a shell.
    pub fn paste_commands(&self, output: &Output) -> Result<Output> {
        let warnings = output
            .stderr
            .lines()
            .filter(|line| line.starts_with("Warning: ["));
        let offered = warnings.filter_map(|line| line.split_once("] kubectl "));
        let script = String::from_iter(offered.map(|(_, rest)| format!("kubectl {rest}\n")));
        ensure!(!script.is_empty(), "no command in:\n{}", output.stderr);
        self.cluster.invoke("sh").args(&["-ec", &script]).run()
    }
}

pub fn annotation<'a>(object: &'a Value, key: &str) -> Result<&'a str> {
    let value = object["metadata"]["annotations"][key].as_str();
    value.with_context(|| format!("no annotation {key} in {}", object["metadata"]))
}

pub fn same(what: &str, actual: &Value, expected: &Value) -> Result<()> {
    ensure!(
        actual == expected,
        "{what} differs: {}",
        json_patch::diff(expected, actual)
    );
    Ok(())
}

/// Judges what kubectl or helm printed beside its result.
pub trait Said: Sized {
    fn says(self, text: &str) -> Result<Self>;
    /// No message of the policy's.
    fn quiet(self) -> Result<Self>;
    /// A message of this rule, and of no other.
    fn says_only(self, rule: Rule) -> Result<Self>;
}

impl Said for Output {
    fn says(self, text: &str) -> Result<Self> {
        ensure!(
            self.stderr.contains(text),
            "no {text:?} in:\n{}",
            self.stderr
        );
        Ok(self)
    }

    fn quiet(self) -> Result<Self> {
        let is_quiet = rules_in(&self.stderr).is_empty();
        ensure!(is_quiet, "unexpected warning:\n{}", self.stderr);
        Ok(self)
    }

    fn says_only(self, rule: Rule) -> Result<Self> {
        let is_alone = rules_in(&self.stderr) == [rule];
        ensure!(is_alone, "not only {} in:\n{}", rule.id(), self.stderr);
        Ok(self)
    }
}

fn rules_in(messages: &str) -> Vec<Rule> {
    let is_named = |rule: &Rule| messages.contains(&format!("[{}]", rule.id()));
    Rule::ALL.iter().copied().filter(is_named).collect()
}
