//! Reads `signs.yaml`, which says what each controller shows of its work.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use k8s_openapi::jiff::Timestamp;
use serde::Deserialize;
use serde_json::Value;

use super::{Identity, Reason, State, shell_word};
use crate::yaml;

/// The file is compiled in, so a fault in it fails every test.
pub(super) static SIGNS: LazyLock<Signs> = LazyLock::new(|| {
    let stream = yaml::read(include_bytes!("signs.yaml")).expect("signs.yaml is YAML");
    let root = stream.roots().next().expect("signs.yaml has content");
    Signs::deserialize(root.to_value()).expect("signs.yaml has the known keys")
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Signs {
    rolling: Vec<Sign>,
    held: Vec<Sign>,
    pauses: Vec<Pause>,
    pub finalizers: Vec<Finalizer>,
    pub released: Vec<Released>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Sign {
    #[serde(default)]
    kinds: Vec<String>,
    when: Test,
    says: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Test {
    Condition(String, String),
    Is(String, Value),
    Below(String, String),
    ListsPool(String),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Pause {
    kinds: Vec<String>,
    at: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(super) struct Finalizer {
    pub names: Vec<String>,
    #[serde(default)]
    pub kinds: Vec<String>,
    pub waits_for: String,
    pub next: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Released {
    pub finalizer: String,
    pub by: String,
    pub annotations: BTreeMap<String, String>,
}

impl Identity {
    /// Such as `NodePool.karpenter.sh`.
    pub(super) fn is_a(&self, kind: &str) -> bool {
        kind.split_once('.').unwrap_or((kind, "")) == (&self.kind, &self.group)
    }

    /// An empty list stands for every kind.
    pub(super) fn is_among(&self, kinds: &[String]) -> bool {
        kinds.is_empty() || kinds.iter().any(|kind| self.is_a(kind))
    }
}

impl Test {
    fn holds(&self, object: &Value, pool: &str) -> bool {
        let items = |path: &str| {
            object
                .pointer(path)
                .and_then(Value::as_array)
                .into_iter()
                .flatten()
        };
        let number = |path: &str| object.pointer(path).and_then(Value::as_u64);
        match self {
            Test::Condition(name, status) => items("/status/conditions")
                .any(|condition| condition["type"] == *name && condition["status"] == *status),
            Test::Is(path, value) => object.pointer(path) == Some(value),
            Test::Below(part, whole) => {
                (number(part).zip(number(whole))).is_some_and(|(part, whole)| part < whole)
            }
            Test::ListsPool(path) => items(path).any(|item| item == pool || item["name"] == pool),
        }
    }
}

/// Whether one pool is rolling or held. `hold` is the one that its kind describes.
pub(super) fn of_pool(
    identity: &Identity,
    object: &Value,
    pool: &str,
    hold: Option<&str>,
) -> Vec<Reason> {
    let first = |signs: &'static [Sign]| {
        let applies =
            |sign: &&Sign| identity.is_among(&sign.kinds) && sign.when.holds(object, pool);
        signs.iter().find(applies).map(|sign| &sign.says)
    };
    let watch = || identity.kubectl("get") + " --watch";
    let rolling = first(&SIGNS.rolling).map(|says| State::Rolling.because(says, watch()));
    let waiting = first(&SIGNS.held);
    let waiting = waiting.map(|says| State::Held.because(says, identity.kubectl("describe")));
    let held = hold.map(|hold| {
        State::Held.because(
            format!("rollouts are deferred {hold}"),
            resume(identity, object),
        )
    });
    [rolling, held, waiting].into_iter().flatten().collect()
}

fn pauses(identity: &Identity) -> impl Iterator<Item = &'static str> {
    let of_kind = (SIGNS.pauses.iter()).filter(|pause| identity.is_among(&pause.kinds));
    of_kind.map(|pause| pause.at.as_str())
}

fn resume(identity: &Identity, object: &Value) -> String {
    let is_set = |path: &&str| {
        (object.pointer(path))
            .is_some_and(|value| !value.is_null() && value != false && value != "false")
    };
    match pauses(identity).find(is_set) {
        Some(path) => {
            let patch = serde_json::json!([{"op": "remove", "path": path}]).to_string();
            format!(
                "{} --type json -p {}",
                identity.kubectl("patch"),
                shell_word(&patch)
            )
        }
        None => identity.kubectl("describe"),
    }
}

/// The policy has no clock, and so takes a pause until a date for one that still holds.
pub(super) fn drop_expired_holds(identity: &Identity, object: &mut Value) {
    for path in pauses(identity) {
        if let Some(value) = object.pointer_mut(path)
            && let Some(Ok(end)) = value.as_str().map(str::parse::<Timestamp>)
            && end <= Timestamp::now()
        {
            value.take();
        }
    }
}
