//! The recorded writes of `tests/corpus/`. Its README gives their format.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::path::edited;
use crate::{Case, entries, read, root, stem};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Line {
    name: String,
    base: String,
    #[serde(default)]
    given: Value,
    change: Option<Value>,
    settings: Option<Value>,
    #[serde(default)]
    context: Vec<BTreeMap<String, Value>>,
    stored: Option<Stored>,
}

/// The values of a write that outlive the release that made them.
#[derive(Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Stored {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hash: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub token: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub baseline: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stamp: Option<String>,
}

/// One line of a file in `cases/`.
pub struct Recording {
    /// The write with its own settings. Its title is the line's name.
    pub open: Case,
    /// The same write where every rollout needs approval.
    pub gated: Case,
    /// `None` until the line is recorded.
    pub stored: Option<Stored>,
}

/// A file in `cases/`, and its namesake in `replies/`.
pub struct Volume {
    pub cases_file: PathBuf,
    pub replies_file: PathBuf,
    pub recordings: Vec<Recording>,
}

/// Every request of the corpus: each write without approval, and then with it.
pub fn corpus() -> Vec<Case> {
    let recordings = volumes().into_iter().flat_map(|volume| volume.recordings);
    recordings.flat_map(|it| [it.open, it.gated]).collect()
}

pub fn volumes() -> Vec<Volume> {
    let folder = root().join("tests/corpus");
    let objects: BTreeMap<String, Value> =
        serde_json::from_str(&read(&folder.join("objects.json"))).expect("objects by name");
    let volume = |cases_file: PathBuf| {
        let name = stem(&cases_file);
        let parse = |text| {
            let line = serde_json::from_str(text).unwrap_or_else(|error| panic!("{text}: {error}"));
            Recording::new(&name, line, &objects)
        };
        Volume {
            recordings: read(&cases_file).lines().map(parse).collect(),
            replies_file: folder.join(format!("replies/{name}.jsonl")),
            cases_file,
        }
    };
    let files = entries(&folder.join("cases"));
    files.into_iter().map(volume).collect()
}

impl Recording {
    fn new(volume: &str, line: Line, objects: &BTreeMap<String, Value>) -> Self {
        let object = |(name, edits): (&String, &Value)| {
            let base = objects.get(name);
            edited(base.unwrap_or_else(|| panic!("no object {name}")), edits)
        };
        let start = object((&line.base, &line.given));
        let mut open = match &line.change {
            Some(change) => Case::update(&start, &edited(&start, change)),
            None => Case::create(&start),
        };
        // Kubewarden sorts keys, and the token of an unreadable object depends on their order.
        open.request.sort_all_objects();
        open.name = format!("corpus/{volume}: {}", line.name);
        open.title = line.name;
        open.settings = line.settings.unwrap_or(json!({}));
        open.context = line.context.iter().flatten().map(object).collect();
        let mut gated = open.clone();
        gated.name += " (gated)";
        // The release that recorded the tokens covered only rollouts by default.
        gated.settings["approval"] = json!({"minAffected": 1, "covers": ["rollout"]});
        if volume == "unreadable" {
            // Some of these only scale, which needs the same token where it is covered.
            gated.settings["approval"]["covers"] = json!(["rollout", "scale-down"]);
            // Growing needs no token, but the way back has the same one.
            let [old, new] = ["oldObject", "object"].map(|side| open.request[side].clone());
            if new["spec"]["replicas"].as_u64() > old["spec"]["replicas"].as_u64() {
                (gated.request["oldObject"], gated.request["object"]) = (new, old);
            }
        } else if volume == "restarts" {
            gated.settings["approval"]["covers"] = json!(["rollout", "restart"]);
        }
        Self {
            open,
            gated,
            stored: line.stored,
        }
    }

    /// Puts both requests to a policy, which returns its reply.
    pub fn replay(&self, policy: impl Fn(&Case) -> Vec<u8>) -> Replies<'_> {
        let ask = |case| serde_json::from_slice(&policy(case)).expect("a reply in JSON");
        Replies {
            open: ask(&self.open),
            gated: ask(&self.gated),
            case: &self.open,
        }
    }
}

/// What a policy answered to the two requests of a [`Recording`].
pub struct Replies<'a> {
    case: &'a Case,
    open: Map<String, Value>,
    gated: Map<String, Value>,
}

impl Replies<'_> {
    /// The keys are spelled out here, since they are part of what must not change.
    pub fn stored(&self) -> Stored {
        let sent = &self.case.request["object"];
        let object = self.open.get("mutated_object").unwrap_or(sent);
        let annotation = |owner: &Value, key: &str| {
            let value = owner["metadata"]["annotations"][key].as_str();
            value.map(str::to_owned)
        };
        let denial = self.gated.get("message").and_then(Value::as_str);
        let token = denial
            .and_then(|text| text.split_once("poolwarden.io/approve-rollout="))
            .map(|(_, rest)| {
                rest.chars()
                    .take_while(char::is_ascii_alphanumeric)
                    .collect()
            });
        let credentials = "poolwarden.io/credentials-hash";
        Stored {
            hash: annotation(object, "poolwarden.io/rollout-hash"),
            token,
            baseline: annotation(object, credentials),
            stamp: annotation(&object["spec"]["listenerTemplate"], credentials),
        }
    }

    /// Both replies as a line of a file in `replies/`.
    pub fn line(&self) -> String {
        let [open, mut gated] = [&self.open, &self.gated].map(|reply| self.with_patch(reply));
        for (key, value) in &open {
            if gated.entry(key).or_insert(Value::Null) == value {
                gated.remove(key);
            }
        }
        let [mut open, mut gated] = [open, gated].map(Value::Object);
        open.sort_all_objects();
        gated.sort_all_objects();
        let name = json!(self.case.title);
        format!(r#"{{"name":{name},"reply":{open},"gated":{gated}}}"#)
    }

    fn with_patch(&self, reply: &Map<String, Value>) -> Map<String, Value> {
        let mut reply = reply.clone();
        if let Some(object) = reply.get_mut("mutated_object") {
            *object = json!(json_patch::diff(&self.case.request["object"], object));
        }
        reply
    }
}

/// Fails unless the policy gives every recorded value, and admits each write with its token.
/// A value that the release did not give is not asked about: a later one may gate more.
pub fn assert_stored_values_hold(policy: impl Fn(&Case) -> Vec<u8>) {
    let mut broken = Vec::new();
    for recording in volumes().iter().flat_map(|volume| &volume.recordings) {
        let name = &recording.open.name;
        let Some(then) = &recording.stored else {
            panic!("{name} is not recorded; run `make corpus`");
        };
        let now = json!(recording.replay(&policy).stored());
        for (key, then) in json!(then).as_object().expect("values by name") {
            if now[key] != *then {
                broken.push(format!("{name}: the {key} was {then}, and is {}", now[key]));
            }
        }
        if let Some(token) = &then.token {
            let mut approved = recording.gated.clone();
            let metadata = &mut approved.request["object"]["metadata"];
            metadata["annotations"]["poolwarden.io/approve-rollout"] = json!(token);
            let reply: Value = serde_json::from_slice(&policy(&approved)).expect("JSON");
            if reply["accepted"] != true {
                broken.push(format!(
                    "{name}: denied with its token: {}",
                    reply["message"]
                ));
            }
        }
    }
    assert!(broken.is_empty(), "{}", broken.join("\n"));
}
