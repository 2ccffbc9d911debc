//! Requirements that the CRD accepts, and that select nothing or not what was meant.

use super::node_class::CLASS_REFERENCE;
use super::requirements::{REQUIREMENTS, TEMPLATE_LABELS, contradicted_keys};
use crate::base::text::quoted_list;
use crate::kube::object::Object;
use crate::outcome::config_checks::ConfigCheck;
use crate::outcome::note::Note;

/// The domain of each label that nodes have with every provider.
const COMMON_LABELS: [(&str, &str); 7] = [
    ("arch", "kubernetes.io"),
    ("capacity-type", "karpenter.sh"),
    ("instance-type", "node.kubernetes.io"),
    ("os", "kubernetes.io"),
    ("region", "topology.kubernetes.io"),
    ("windows-build", "node.kubernetes.io"),
    ("zone", "topology.kubernetes.io"),
];

/// How the labels of AWS go on after `instance-`. Their domain is the API group of the class.
const AWS_LABELS: [&str; 12] = [
    "accelerator",
    "category",
    "cpu",
    "ebs",
    "family",
    "generation",
    "gpu",
    "hypervisor",
    "local",
    "memory",
    "network",
    "size",
];
const AWS_GROUPS: [&str; 2] = ["karpenter.k8s.aws", "eks.amazonaws.com"];
const AZURE_GROUP: &str = "karpenter.azure.com";

/// Nobody invents labels in these, so a known name in the wrong one is a slip.
const RESERVED_DOMAINS: [&str; 11] = [
    "eks.amazonaws.com",
    "k8s.aws",
    "k8s.io",
    "karpenter.aws",
    "karpenter.azure.com",
    "karpenter.k8s.aws",
    "karpenter.sh",
    "kubernetes.azure.com",
    "kubernetes.io",
    "node.kubernetes.io",
    "topology.kubernetes.io",
];

pub fn mistaken_requirements(pool: &Object<'_>) -> Vec<Note> {
    let class_group = pool.at(CLASS_REFERENCE).get("group").text();
    let mut notes = Vec::new();
    let mut add = |check, text: String| notes.push(Note::at(check, REQUIREMENTS, &text));
    for entry in pool.at(REQUIREMENTS).items() {
        let key = entry.get("key").text();
        let operator = entry.get("operator").text();
        // The value of any other operator is a bound, which the CRD checks.
        let values = entry.get("values").items().iter();
        for value in values.filter(|_| matches!(operator, "In" | "NotIn")) {
            if let Some(remedy) = remedy_for_value(key, value.text(), class_group) {
                let value = quoted_list(&[value.text()]);
                add(
                    ConfigCheck::RequirementValue,
                    format!("has {value} for {key}, which matches no instance; write {remedy}"),
                );
            }
        }
        if operator == "DoesNotExist" && is_on_every_node(key) {
            add(
                ConfigCheck::RequirementValue,
                format!(
                    "asks for nodes without {key}, which every node has, so the pool launches nothing; remove the entry to allow any value"
                ),
            );
        }
        // A label that the template sets is a custom one on purpose.
        if pool.at(TEMPLATE_LABELS).get(key).is_null()
            && let Some(remedy) = remedy_for_key(key, class_group)
        {
            let key = quoted_list(&[key]);
            add(
                ConfigCheck::RequirementKey,
                format!(
                    "has the key {key}, which Karpenter takes for a custom label, so it selects no instances; {remedy}"
                ),
            );
        }
    }
    for key in contradicted_keys(pool) {
        let key = quoted_list(&[key]);
        add(
            ConfigCheck::RequirementValue,
            format!(
                "allows no value for {key}, so the pool launches nothing; a node must meet all entries with one key, and the template's label"
            ),
        );
    }
    notes
}

fn is_on_every_node(key: &str) -> bool {
    let label = key.split_once('/').map(|(domain, name)| (name, domain));
    label.is_some_and(|label| label.0 != "windows-build" && COMMON_LABELS.contains(&label))
}

/// What to write in place of a value that no instance has for a well-known key.
fn remedy_for_value(key: &str, value: &str, class_group: &str) -> Option<&'static str> {
    let has_digit = value.bytes().any(|byte| byte.is_ascii_digit());
    let is_number = value.bytes().all(|byte| byte.is_ascii_digit());
    let (is_possible, remedy) = match key {
        "karpenter.sh/capacity-type" => (
            matches!(value, "on-demand" | "spot" | "reserved"),
            "on-demand, spot or reserved",
        ),
        "kubernetes.io/arch" => (
            matches!(
                value,
                "amd64" | "arm64" | "arm" | "ppc64le" | "riscv64" | "s390x"
            ),
            "amd64 or arm64",
        ),
        "kubernetes.io/os" => (matches!(value, "linux" | "windows"), "linux or windows"),
        "karpenter.k8s.aws/instance-category" => (!has_digit, "a category such as m"),
        "karpenter.k8s.aws/instance-family" => {
            (has_digit && !value.contains('.'), "a family such as m7i")
        }
        "karpenter.k8s.aws/instance-cpu" | "karpenter.k8s.aws/instance-generation" => {
            (is_number, "a whole number")
        }
        "karpenter.k8s.aws/instance-memory" | "karpenter.azure.com/sku-memory" => {
            (is_number, "a whole number of MiB")
        }
        // Of the names of zones, only Wavelength's long ones end in a digit.
        "topology.kubernetes.io/zone" if AWS_GROUPS.contains(&class_group) => (
            !value.ends_with(|last: char| last.is_ascii_digit()) || value.contains("wlz"),
            "a zone's name such as eu-west-1a",
        ),
        "topology.kubernetes.io/zone" if class_group == AZURE_GROUP => (
            !is_number || value == "0",
            "the region and the number, as in westeurope-1",
        ),
        "node.kubernetes.io/instance-type" if AWS_GROUPS.contains(&class_group) => {
            (value.contains('.'), "a type such as m7i.large")
        }
        _ => return None,
    };
    // Charts write an empty value into a NotIn that is meant to exclude nothing.
    (!is_possible && !value.is_empty()).then_some(remedy)
}

/// What to write in place of a key that only looks like a well-known one.
fn remedy_for_key(key: &str, class_group: &str) -> Option<String> {
    let (domain, name) = key.split_once('/')?;
    if !RESERVED_DOMAINS.contains(&domain) {
        return None;
    }
    let topic = name
        .strip_prefix("instance-")
        .and_then(|rest| rest.split('-').next());
    let (is_of_aws, is_of_azure) = (
        topic.is_some_and(|it| AWS_LABELS.contains(&it)),
        name.starts_with("sku-"),
    );
    let (is_on_aws, is_on_azure) = (
        AWS_GROUPS.contains(&class_group),
        class_group == AZURE_GROUP,
    );
    let right = match COMMON_LABELS.iter().find(|(known, _)| *known == name) {
        Some((_, right)) => right,
        None if (is_of_aws && is_on_aws) || (is_of_azure && is_on_azure) => class_group,
        None if (is_of_aws && is_on_azure) || (is_of_azure && is_on_aws) => {
            return Some(format!("use the labels in {class_group}"));
        }
        None => return None,
    };
    (domain != right).then(|| format!("write {right}/{name}"))
}
