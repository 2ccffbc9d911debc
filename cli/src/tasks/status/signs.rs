//! Reads the files `signs.yaml`, which say what each controller shows of its work.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use poolwarden::shell_word;
use serde::Deserialize;
use serde_json::Value;

use super::rows::{Identity, Reason, State};
use crate::estimate::object::{items, text};
use crate::estimate::progress::Progress;
use crate::estimate::time::{self, Time};
use crate::systems;
use crate::yaml;

/// Each system's signs, then the common ones. The files are compiled in, so a fault in one fails
/// every test.
static FILES: LazyLock<Vec<Signs>> = LazyLock::new(|| {
    let read = |(path, text): (&str, &str)| {
        let stream = yaml::read(text.as_bytes()).expect(path);
        let root = stream.roots().next().expect(path);
        Signs::deserialize(root.to_value()).expect(path)
    };
    let common = ("signs.yaml", include_str!("signs.yaml"));
    (systems::tables("signs.yaml").chain([common]).map(read)).collect()
});

/// The entries of one list, from all files.
pub(super) fn all<T: 'static>(list: fn(&Signs) -> &Vec<T>) -> impl Iterator<Item = &'static T> {
    FILES.iter().flat_map(list)
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Signs {
    rolling: Vec<Sign>,
    stuck: Vec<Sign>,
    held: Vec<Sign>,
    calm: Vec<Sign>,
    counts: Vec<String>,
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
    #[serde(default)]
    says: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Test {
    Condition(String, String),
    Is(String, Value),
    Has(String),
    ListsPool(String),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Pause {
    #[serde(default)]
    kinds: Vec<String>,
    at: String,
    #[serde(default)]
    is_timed: bool,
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
        let at = |path: &str| object.pointer(path).unwrap_or(&Value::Null);
        match self {
            Test::Condition(name, status) => (items(at("/status/conditions")).iter())
                .any(|condition| condition["type"] == *name && condition["status"] == *status),
            Test::Is(path, value) => at(path) == value,
            Test::Has(path) => !at(path).is_null(),
            Test::ListsPool(path) => {
                (items(at(path)).iter()).any(|item| item == pool || item["name"] == pool)
            }
        }
    }
}

/// What an object's own status says of one of its pools.
pub(super) struct Shown {
    pub reasons: Vec<Reason>,
    /// Only while some members are outdated.
    pub counted: Option<Progress>,
    /// Whether the status tells anything about rollouts.
    pub has_evidence: bool,
}

/// `hold` is the one that the pool's kind describes.
pub(super) fn of_pool(
    identity: &Identity,
    object: &Value,
    pool: &str,
    hold: Option<&str>,
) -> Shown {
    let applies = |sign: &&Sign| identity.is_among(&sign.kinds) && sign.when.holds(object, pool);
    let first = |list, state: State| {
        let sign = all(list).find(applies)?;
        Some(state.of(identity, &sign.says))
    };
    let number = |path: &str| object.pointer(path)?.as_u64();
    let counts = all(|it| &it.counts).find_map(|path| number(path));
    let counts = counts.zip(number("/status/replicas"));
    let counted = counts.filter(|(done, total)| done < total);
    let held = hold.map(|hold| {
        let message = format!("rollouts are deferred {hold}");
        State::Held.because(message, resume(identity, object))
    });
    let rolling = first(|it| &it.rolling, State::Rolling);
    let stuck = first(|it| &it.stuck, State::Stuck);
    let waiting = first(|it| &it.held, State::Held);
    Shown {
        has_evidence: counts.is_some()
            || [&rolling, &stuck, &waiting].iter().any(|it| it.is_some())
            || all(|it| &it.calm).any(|sign| applies(&sign)),
        reasons: [rolling, stuck, held, waiting]
            .into_iter()
            .flatten()
            .collect(),
        counted: counted.map(|(done, total)| Progress::counted(done, total)),
    }
}

fn pauses(identity: &Identity) -> impl Iterator<Item = &'static Pause> {
    all(|it| &it.pauses).filter(|pause| identity.is_among(&pause.kinds))
}

fn resume(identity: &Identity, object: &Value) -> String {
    let is_set = |pause: &&Pause| {
        let is_off = |value: &Value| value == false || (pause.is_timed && value == "false");
        (object.pointer(&pause.at)).is_some_and(|value| !value.is_null() && !is_off(value))
    };
    match pauses(identity).find(is_set) {
        Some(pause) => {
            let patch = serde_json::json!([{"op": "remove", "path": pause.at}]).to_string();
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
pub(super) fn drop_expired_holds(identity: &Identity, object: &mut Value, now: Time) {
    for pause in pauses(identity).filter(|pause| pause.is_timed) {
        if let Some(value) = object.pointer_mut(&pause.at)
            && time::instant(text(value)).is_some_and(|end| end <= now)
        {
            value.take();
        }
    }
}
