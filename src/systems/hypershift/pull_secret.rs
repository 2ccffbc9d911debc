//! The pull Secret: HyperShift hashes its name, so new content starts no rollout.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use crate::base::keys::TRACK_CREDENTIALS;
use crate::base::text::{clip, shell_word};
use crate::checks::Proposal;
use crate::checks::context::Context;
use crate::checks::credentials::tracking::{Inspection, Tracking};
use crate::checks::credentials::{self, TRACKED, WATCHED};
use crate::describe::functions::Member;
use crate::json::{self, Json, Plan};
use crate::kube::object::Object;
use crate::kube::resource::Resource;
use crate::outcome::config_checks::ConfigCheck;
use crate::outcome::forecast::Effect;
use crate::outcome::note::{Level, Note};
use crate::outcome::rules::Rule;

const RULE: Rule = Rule::CredentialsChanged;
pub const NAME: &str = "spec.pullSecret.name";
pub const KEY: &str = ".dockerconfigjson";
const KEY_PATH: &str = r#"data[".dockerconfigjson"]"#;
const TRACKING: Tracking = Tracking {
    strong_mode: "enforce",
    key: Some(KEY),
};

/// Why the Secret cannot serve as a pull Secret.
pub fn flaw(secret: &Object<'_>) -> Option<&'static str> {
    let data = credentials::data(secret);
    if data.get(KEY).is_null() {
        return Some("has no .dockerconfigjson, so every pool stops reconciling");
    }
    let bytes = BASE64_STANDARD
        .decode(data.get(KEY).text())
        .unwrap_or_default();
    let config = str::from_utf8(&bytes)
        .ok()
        .and_then(|text| json::parse(text, Plan::Shallow).ok());
    (!matches!(config, Some(Json::Map(_))))
        .then_some("has a .dockerconfigjson that is no JSON object, so image pulls fail")
}

/// Keeps a HostedCluster's baseline.
pub fn track(context: Context<'_>) -> Vec<Proposal> {
    let cluster = context.write.new;
    let Inspection {
        baseline,
        mut proposals,
    } = TRACKING.inspect(context, &[cluster.at(NAME).text()]);
    let Some(mut baseline) = baseline else {
        return proposals;
    };
    for secret in baseline.changed() {
        if makes_new_configuration(context) {
            baseline.deliver(&secret);
            continue;
        }
        let message = format!(
            "Secret \"{}\" changed, and nodes hold the old credentials; to deliver them, give it a new name:",
            clip(&secret, 63)
        );
        let commands = rotation_commands(cluster, baseline.short_digest(&secret));
        proposals.push(Proposal::Say(
            Note::new(RULE, NAME, message).with_help(commands),
        ));
    }
    proposals.extend(baseline.store_in(cluster));
    proposals
}

/// A new configuration has a new token, and so the Secret's current content. Nothing else updates
/// an InPlace pool, so the question is whether such a pool would be updated.
fn makes_new_configuration(context: Context<'_>) -> bool {
    let pool = Json::Null.with(&["spec", "management", "upgradeType"], "InPlace".into());
    let pool = Object::new(&pool, "");
    let rollouts = context.member_rollouts(&[Member::new(&pool)]);
    rollouts.iter().any(|rollout| rollout.will(Effect::InPlace))
}

/// The rotation that works on every platform.
fn rotation_commands(cluster: &Object<'_>, suffix: &str) -> [String; 3] {
    let name = format!(
        "{}-{}",
        cluster.at(NAME).text(),
        suffix.get(..8).unwrap_or(suffix)
    );
    let (name, namespace) = (shell_word(&name), shell_word(cluster.namespace()));
    let patch = Json::Null
        .with(&["spec", "pullSecret", "name"], name.to_string().into())
        .to_json();
    let (cluster, patch) = (shell_word(cluster.name()), shell_word(&patch));
    [
        format!(
            "kubectl create secret docker-registry {name} -n {namespace} --from-file=.dockerconfigjson=FILE"
        ),
        format!("kubectl label secret {name} -n {namespace} {TRACK_CREDENTIALS}=true"),
        format!("kubectl patch hostedcluster {cluster} -n {namespace} --type merge -p {patch}"),
    ]
}

/// Judges an edit of a Secret's content, for each cluster that has it as its pull Secret.
pub fn judge_edit(context: Context<'_>, clusters: &[Object<'_>]) -> Vec<Note> {
    let secret = context.write.new;
    let was_broken = context.write.old.is_none_or(|old| flaw(old).is_some());
    let new_flaw = flaw(secret).filter(|_| !was_broken);
    let digest = credentials::digest(secret, Some(KEY));
    let judge = |cluster: &Object<'_>| {
        let is_tracked = TRACKED.is_on(secret) && TRACKING.mode(cluster).is_some();
        if let Some(flaw) = new_flaw {
            let message = format!(
                "this is the pull Secret of HostedCluster \"{}\", and after this edit it {flaw}; correct it",
                clip(cluster.name(), 63)
            );
            let note = Note::new(Rule::CredentialsInvalid, KEY_PATH, message);
            // Half a consent to tracking is no consent to a denial.
            return if is_tracked || WATCHED.is_on(secret) {
                note
            } else {
                note.warning()
            };
        }
        // A repair must pass: until then the pools do not reconcile at all.
        let is_enforced = is_tracked
            && TRACKING.is_strong(cluster)
            && context.cluster.allows(Resource::Secrets)
            && !was_broken;
        edit_in_place(cluster, &digest, is_enforced)
    };
    let users = clusters
        .iter()
        .filter(|cluster| cluster.at(NAME).text() == secret.name());
    users.map(judge).collect()
}

fn edit_in_place(cluster: &Object<'_>, digest: &str, is_enforced: bool) -> Note {
    let (level, verdict) = if is_enforced {
        (
            Level::Deny,
            "enforces rotation by name, since an edit does not reach all nodes",
        )
    } else {
        (
            Level::Warn,
            "uses this pull Secret, but an edit starts no rollout, and new nodes can fail to join",
        )
    };
    let message = format!(
        "HostedCluster \"{}\" {verdict}; rotate it under a new name:",
        clip(cluster.name(), 63)
    );
    let way_out = is_enforced
        .then(|| format!("in an emergency, remove the label {TRACK_CREDENTIALS} in the same edit"));
    Note::new(RULE, KEY_PATH, message)
        .with_level(level)
        .with_help(rotation_commands(cluster, digest))
        .with_help(way_out)
}

/// A new name rolls every pool, even with the same content.
pub fn needless_rename(
    Context {
        write,
        policy,
        cluster,
        ..
    }: Context<'_>,
) -> Option<Note> {
    let old = write
        .old
        .filter(|_| write.changes(NAME) && policy.is_on(Rule::SuspectConfig))?;
    let [before, after] = [old, write.new].map(|side| {
        let secret = cluster
            .get(Resource::Secrets, side, side.at(NAME).text())?
            .ok()?;
        Some(credentials::data(&secret).get(KEY).to_json())
    });
    let text = "names a Secret with the same content as the old one, and still rolls every pool; keep the old name, unless this delivers an earlier edit";
    (before? == after?).then(|| Note::at(ConfigCheck::PullSecretCopy, NAME, text))
}
