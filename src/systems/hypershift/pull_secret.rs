//! The pull Secret: HyperShift hashes its name, so new content starts no rollout.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::cluster;
use crate::credentials::{self, TRACKED, Tracking, WATCHED};
use crate::engine::{self, Effect};
use crate::json::{self, Json, Plan};
use crate::keys::TRACK_CREDENTIALS;
use crate::lookup::{Answer, Fetched, Resource};
use crate::object::Object;
use crate::report::Help;
use crate::review::Review;
use crate::text::{clip, shell_word};
use crate::{Action, Rule};

const RULE: Rule = Rule::CredentialsChanged;
pub const NAME: &str = "spec.pullSecret.name";
pub const KEY: &str = ".dockerconfigjson";
pub const KEY_PATH: &str = r#"data[".dockerconfigjson"]"#;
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
pub fn track(review: &mut Review<'_, '_>) {
    let name = review.new.at(NAME).clone();
    let Some(mut baseline) = TRACKING.inspect(review, &[name.text()]) else {
        return;
    };
    for secret in baseline.changed() {
        // A new configuration has a new token, and so the Secret's current content.
        let rollouts = engine::of_write(review.write(), cluster::describe_config);
        if rollouts.iter().any(|rollout| rollout.will(Effect::InPlace)) {
            baseline.deliver(&secret);
        } else {
            let message = format!(
                "Secret \"{}\" changed, and nodes hold the old credentials; to deliver them, give it a new name:",
                clip(&secret, 63)
            );
            let suffix = baseline.short_digest(&secret).to_owned();
            explain_rotation(
                &mut review.report.warn(RULE, NAME, &message),
                &review.new,
                &suffix,
            );
        }
    }
    baseline.store(review);
}

/// The rotation that works on every platform.
fn explain_rotation(finding: &mut Help<'_>, cluster: &Object<'_>, suffix: &str) {
    let name = format!(
        "{}-{}",
        cluster.at(NAME).text(),
        suffix.get(..8).unwrap_or(suffix)
    );
    let (name, namespace) = (shell_word(&name), shell_word(cluster.namespace()));
    finding.help(&format!("kubectl create secret docker-registry {name} -n {namespace} --from-file=.dockerconfigjson=FILE"));
    finding.help(&format!(
        "kubectl label secret {name} -n {namespace} {TRACK_CREDENTIALS}=true"
    ));
    let patch = Json::Null
        .with(&["spec", "pullSecret", "name"], name.to_string().into())
        .to_json();
    let cluster = shell_word(cluster.name());
    finding.help(&format!(
        "kubectl patch hostedcluster {cluster} -n {namespace} --type merge -p {}",
        shell_word(&patch)
    ));
}

/// Judges an edit of the content of this cluster's pull Secret.
pub fn judge_edit(review: &mut Review<'_, '_>, cluster: &Object<'_>) {
    let (secret, name) = (&review.new, clip(cluster.name(), 63));
    let was_broken = review.old.as_ref().is_none_or(|old| flaw(old).is_some());
    let is_tracked = TRACKED.is_on(secret) && TRACKING.mode(cluster).is_some();
    if let Some(flaw) = flaw(secret).filter(|_| !was_broken) {
        let message = format!(
            "this is the pull Secret of HostedCluster \"{name}\", and after this edit it {flaw}; correct it"
        );
        // Half a consent to tracking is no consent to a denial.
        if is_tracked || WATCHED.is_on(secret) {
            review
                .report
                .add(Rule::CredentialsInvalid, KEY_PATH, &message);
        } else {
            review
                .report
                .warn(Rule::CredentialsInvalid, KEY_PATH, &message);
        }
        return;
    }
    // A repair must pass: until then the pools do not reconcile at all.
    let is_enforced = is_tracked
        && TRACKING.is_strong(cluster)
        && review.cluster.allows(Resource::Secrets)
        && !was_broken;
    let (action, verdict) = if is_enforced {
        (
            Action::Deny,
            "enforces rotation by name, since an edit does not reach all nodes",
        )
    } else {
        (
            Action::Warn,
            "uses this pull Secret, but an edit starts no rollout, and new nodes can fail to join",
        )
    };
    let message = format!("HostedCluster \"{name}\" {verdict}; rotate it under a new name:");
    let mut finding = review.report.add_as(action, RULE, KEY_PATH, &message);
    explain_rotation(
        &mut finding,
        cluster,
        &credentials::digest(secret, Some(KEY)),
    );
    if is_enforced {
        finding.help(&format!(
            "in an emergency, remove the label {TRACK_CREDENTIALS} in the same edit"
        ));
    }
}

/// A new name rolls every pool, even with the same content.
pub fn check_rename(review: &mut Review<'_, '_>) {
    let Some(old) = review
        .old
        .as_ref()
        .filter(|_| review.write().changes(NAME) && review.report.is_on(Rule::SuspectConfig))
    else {
        return;
    };
    let [before, after] = [old, &review.new].map(|side| {
        let fetched = review
            .cluster
            .get(Resource::Secrets, side, side.at(NAME).text());
        match fetched.as_ref().map(Fetched::answer) {
            Some(Answer::Found(secret)) => Some(credentials::data(&secret).get(KEY).to_json()),
            _ => None,
        }
    });
    if before.is_some() && before == after {
        review.report.add_at(Rule::SuspectConfig, NAME, "names a Secret with the same content as the old one, and still rolls every pool; keep the old name, unless this delivers an earlier edit");
    }
}
