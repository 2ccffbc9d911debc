//! The real kubectl and helm, run as the cluster's admin.

use std::process::Command;

use anyhow::Result;
use serde_json::{Value, json};

use super::{Cluster, User};
use crate::process::Output;

/// A command that has yet to run.
#[must_use]
pub struct Invocation {
    command: Command,
    input: String,
}

impl Invocation {
    pub fn args(mut self, arguments: &[&str]) -> Self {
        self.command.args(arguments);
        self
    }

    /// Passes manifests, in YAML or JSON, on standard input.
    pub fn manifest(self, manifest: impl ToString) -> Self {
        self.input(manifest).args(&["--filename=-"])
    }

    /// Sets standard input.
    pub fn input(mut self, text: impl ToString) -> Self {
        self.input = text.to_string();
        self
    }

    pub fn objects(self, objects: &[Value]) -> Self {
        self.manifest(json!({"apiVersion": "v1", "kind": "List", "items": objects}))
    }

    /// Runs it, whatever its exit status.
    pub fn output(mut self) -> Result<Output> {
        Output::of(&mut self.command, &self.input)
    }

    /// Runs it, and fails unless it succeeds.
    pub fn run(self) -> Result<Output> {
        self.output()?.succeeded()
    }

    /// Runs it, and fails if it succeeds.
    pub fn refused(self) -> Result<Output> {
        self.output()?.failed()
    }
}

impl Cluster {
    pub fn kubectl(&self, arguments: &[&str]) -> Invocation {
        self.invoke("kubectl").args(arguments)
    }

    pub fn invoke(&self, program: &str) -> Invocation {
        Invocation {
            command: self.command(program, User::Admin),
            input: String::new(),
        }
    }
}
