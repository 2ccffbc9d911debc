use std::path::PathBuf;

use poolwarden_cli::yaml;
use poolwarden_cli::{InputError, Inputs, Report, Source};
use serde_json::Value;

pub const RUNNERS: &str = "\
apiVersion: actions.summerwind.dev/v1alpha1
kind: RunnerDeployment
metadata:
  name: ci
  namespace: build
spec:
  replicas: 12
  template:
    spec:
      repository: example/app
      image: example.com/runner:1
";

pub fn node_class(name: &str, role: &str) -> String {
    format!(
        "---\n{{apiVersion: karpenter.k8s.aws/v1, kind: EC2NodeClass, metadata: {{name: {name}}}, \
         spec: {{role: {role}, amiSelectorTerms: [{{alias: al2023@v1}}]}}}}\n"
    )
}

/// A Karpenter NodePool with at most this many nodes.
pub fn node_pool(name: &str, class: &str, nodes: u64) -> String {
    format!(
        "---\n{{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {{name: {name}}}, \
         spec: {{replicas: {nodes}, template: {{spec: {{requirements: [], \
         nodeClassRef: {{group: karpenter.k8s.aws, kind: EC2NodeClass, name: {class}}}}}}}}}}}\n"
    )
}

pub fn source(name: &str, text: &str) -> Source {
    Source::read(name, text.as_bytes()).unwrap()
}

pub fn inputs(new: &str, old: Option<&str>) -> Inputs {
    Inputs {
        new: vec![source("new.yaml", new)],
        old: old.map(|old| vec![source("old.yaml", old)]),
        ..Inputs::default()
    }
}

pub fn check(new: &str, old: &str) -> Report {
    inputs(new, Some(old)).assess().unwrap()
}

pub fn refusal(inputs: &Inputs) -> String {
    inputs
        .assess()
        .map(|report| report.summary())
        .map_err(|error: InputError| error.to_string())
        .unwrap_err()
}

pub fn values(text: &str) -> Vec<Value> {
    yaml::read(text.as_bytes())
        .unwrap()
        .roots()
        .map(|root| root.to_value())
        .collect()
}

pub fn value(text: &str) -> Value {
    values(text).remove(0)
}

/// `replace`, but a pattern that is not there is a mistake in the test.
#[track_caller]
pub fn edited(text: &str, from: &str, to: &str) -> String {
    assert!(text.contains(from), "no {from:?} in {text}");
    text.replace(from, to)
}

/// Each affected pool as `pool effect: fields`.
pub fn forecast(report: &Report) -> Vec<String> {
    let entries = report.objects.iter().flat_map(|object| &object.forecast);
    entries
        .map(|entry| {
            format!(
                "{} {}: {}",
                entry.pool,
                entry.effect.as_str(),
                entry.fields.join(" ")
            )
        })
        .collect()
}

pub fn examples() -> Vec<PathBuf> {
    let entries = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../examples")).unwrap();
    let folders: Vec<PathBuf> = entries
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.join("new.yaml").exists())
        .collect();
    assert!(!folders.is_empty());
    folders
}
