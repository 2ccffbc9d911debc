//! The content of the Secrets and ConfigMaps that pools refer to, and edits of it.

pub mod baseline;
pub mod tracking;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::context::Context;
use crate::base::digest::{SHORT, sha256};
use crate::base::keys::{TRACK_CREDENTIALS, WATCH};
use crate::describe::functions::Member;
use crate::json::Json;
use crate::kube::object::{Object, WriteSides};
use crate::kube::selector::Label;
use crate::outcome::note::Note;
use crate::outcome::rules::Rule;
use crate::rollout::compare::Rollout;

pub const TRACKED: Label = Label {
    key: TRACK_CREDENTIALS,
    value: Some("true"),
};
pub const WATCHED: Label = Label {
    key: WATCH,
    value: None,
};

/// The object's `data`, with a manifest's `stringData` merged in as the API server does.
pub fn data<'a>(object: &Object<'a>) -> Json<'a> {
    let plain = object.at("stringData");
    let encoded = plain.rewrite(|_, text| BASE64_STANDARD.encode(text.text()).into());
    Json::map(
        object
            .at("data")
            .members()
            .iter()
            .chain(encoded.members())
            .cloned(),
    )
}

fn content<'a>(object: &Object<'a>, key: Option<&str>) -> Json<'a> {
    key.map_or_else(|| data(object), |key| data(object).only(&[key]))
}

/// Whether an UPDATE changes the data, or only this key of it.
pub fn is_edited(write: WriteSides<'_>, key: Option<&str>) -> bool {
    write
        .old
        .is_some_and(|old| content(old, key) != content(write.new, key))
}

/// The uid salts it, so that someone who sees it cannot test guesses. **It is stored.**
pub fn digest(secret: &Object<'_>, key: Option<&str>) -> String {
    let uid = secret.at("metadata.uid").text();
    sha256(
        &[uid, "\n", &content(secret, key).to_json()].concat(),
        SHORT,
    )
}

/// What an edit does to those who use the object. The rows of its kind read only `data`.
pub fn rollouts_of_users<'a>(context: Context<'a>, users: &'a [Member<'a>]) -> Vec<Rollout> {
    let merged = |side: &Object<'a>| {
        let mut merged = side.clone();
        merged.set(&["data"], data(side));
        merged
    };
    let (old, new) = (context.write.old.map(merged), merged(context.write.new));
    let write = WriteSides {
        old: old.as_ref(),
        new: &new,
    };
    Context { write, ..context }.member_rollouts(users)
}

/// Without a lookup that lists, nobody can be told that they use an edited Secret.
pub fn blindness(context: Context<'_>) -> Option<Note> {
    let is_blind = !context
        .policy
        .lookups
        .iter()
        .any(|resource| resource.is_listed());
    let message = "cannot tell who uses this, or enforce a rotation: the policy's lookups setting needs autoscalingrunnersets or hostedclusters";
    (is_blind && is_edited(context.write, None))
        .then(|| Note::new(Rule::CredentialsChanged, "data", message).said_once())
}
