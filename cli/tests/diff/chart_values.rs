//! `--settings` reads the chart's values as the chart itself does.

use std::collections::{BTreeMap, BTreeSet};

use poolwarden_cli::deploy::{POLICY_KIND, chart_policies};
use poolwarden_cli::{Source, yaml};
use serde_json::{Value, json};

use crate::support::Repo;

const CHART: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../deploy/chart");
const FARMS: &str = "[{group: example.com, kind: Farm, plural: farms, versions: [v1], \
    pools: [{name: machines, count: [size], inputs: [{path: image, effect: replace}]}]}]";

/// By the policy's name, what decides whether it is asked and what it answers.
fn essence(objects: impl Iterator<Item = Value>) -> BTreeMap<String, Value> {
    let of_policy = |mut policy: Value| {
        let mut spec = policy["spec"].take();
        // The chart gives a policy only the declared kinds that it sees. The others do nothing.
        spec["settings"].as_object_mut().unwrap().remove("kinds");
        let mut writes = BTreeSet::new();
        for rule in spec["rules"].as_array().unwrap() {
            for resource in rule["resources"].as_array().unwrap() {
                let operations = rule["operations"].as_array().unwrap().iter();
                writes
                    .extend(operations.map(|it| format!("{it} {resource} {}", rule["apiGroups"])));
            }
        }
        let keys = [
            "settings",
            "mode",
            "mutating",
            "namespaceSelector",
            "objectSelector",
        ];
        let essence = json!([writes, keys.map(|key| &spec[key])]);
        (policy["metadata"]["name"].to_string(), essence)
    };
    let policies = objects.filter(|object| object["kind"] == POLICY_KIND);
    policies.map(of_policy).collect()
}

#[test]
fn the_values_give_the_policies_that_helm_renders() {
    let all = Vec::from_iter(poolwarden::registry::SYSTEMS.iter().map(|it| it.id)).join(", ");
    let repo = Repo::new(&[]);
    for values in [
        format!("systems: [{all}]"),
        format!("systems: [{all}]\nmode: protect\naddOns: {{approval: true}}"),
        format!("systems: [{all}]\naddOns: {{approval: true, audit: true, lookups: true}}"),
        format!("systems: []\naddOns: {{approval: true}}\nsettings: {{kinds: {FARMS}}}"),
        "systems: [karpenter]\naddOns: {approval: true}\nsettings: {freeze: true, exemptUsers: [ops]}".into(),
        "systems: [rancher]\nsettings: {approval: {minAffected: 3}, rules: {rollout-hash: 'off'}}\n\
         namespaceExpressions: [{key: env, operator: In, values: [prod]}]".into(),
    ] {
        repo.write("values.yaml", &values);
        let mut helm = repo.command("helm");
        helm.args(["template", CHART, "--values=values.yaml", "--set=module=file:///poolwarden.wasm"]);
        let run = repo.output(&mut helm);
        assert_eq!(run.status, 0, "{run:?}");
        let rendered = yaml::read(run.stdout.as_bytes()).unwrap();
        let rendered = essence(rendered.roots().map(yaml::Node::to_value));
        let source = Source::read("values.yaml", values.as_bytes()).unwrap();
        let read = essence(chart_policies(&source).unwrap().into_iter());
        assert!(read.keys().eq(rendered.keys()), "{values}: {:?}", read.keys());
        for (name, essence) in rendered {
            assert_eq!(read[&name], essence, "{name} for {values}");
        }
    }
}
