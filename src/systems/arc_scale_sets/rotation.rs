//! Gets rotated credentials to the listener, which works from a copy.

use super::delivery::{self, Delivery, RUNNERS_KEEP_PROXY};
use super::secrets::{self, is_for_proxy};
use crate::base::keys::CREDENTIALS_HASH;
use crate::base::text::{clip, reference};
use crate::checks::Proposal;
use crate::checks::context::Context;
use crate::checks::credentials::baseline::Baseline;
use crate::checks::credentials::tracking::{self, Inspection, Tracking};
use crate::json::Json;
use crate::kube::object::{Object, WriteSides};
use crate::kube::resource::Resource;
use crate::outcome::forecast::Effect;
use crate::outcome::note::{Level, Note};
use crate::outcome::rules::Rule;

const RULE: Rule = Rule::CredentialsChanged;
const TRACKING: Tracking = Tracking {
    strong_mode: "restart",
    key: None,
};
const TEMPLATE: &str = "spec.listenerTemplate";

pub fn track(context: Context<'_>) -> Vec<Proposal> {
    if !tracking::is_asked_for(context) {
        return Vec::new();
    }
    let set = context.write.new;
    let mut names = Vec::new();
    for name in secrets::paths(set).map(|path| set.at(path).text()) {
        if !name.is_empty() && !names.contains(&name) {
            names.push(name);
        }
    }
    let Inspection {
        mut baseline,
        mut proposals,
    } = TRACKING.inspect(context, &names);
    let kept = context
        .write
        .old
        .map(stamp_of)
        .filter(|stamp| stamp.is_set())
        .map(Json::text);
    let may_restart = TRACKING.is_strong(set) && context.write.old.is_some();
    let stale = baseline.as_mut().filter(|it| !it.changed().is_empty());
    let obstacle = stale.as_ref().and_then(|_| obstacle(context));
    match stale.filter(|_| obstacle.is_none()) {
        Some(stale) if may_restart && stale.has_sure_change() => {
            proposals.extend(restart(set, stale, kept))
        }
        stale => {
            // Losing the stamp would restart the listener for nothing.
            let restored = kept.map(|kept| stamp(set, kept)).unwrap_or_default();
            let warnings = stale.map(|stale| deliver_or_warn(context, &restored, stale));
            proposals.extend(restored);
            proposals.extend(warnings.into_iter().flatten().map(Proposal::Say));
        }
    }
    proposals.extend(obstacle.map(Proposal::Say));
    proposals.extend(baseline.iter().flat_map(|baseline| baseline.store_in(set)));
    proposals
}

/// Why a new listener could not start. The running one may still work, so it must stay.
fn obstacle(context: Context<'_>) -> Option<Note> {
    let set = context.write.new;
    let name = secrets::github_secret(set)?;
    let problem = match context.cluster.get(Resource::Secrets, set, name)? {
        Ok(secret) => secrets::github_secret_flaw(&secret)?,
        Err(_) => "cannot be read",
    };
    let message = format!("Secret {} {problem}", reference(name));
    let help = "the new credentials are not delivered until the Secret is mended, since a listener that restarts now would not come back";
    Some(Note::new(RULE, secrets::GITHUB_SECRET, message).with_help([help]))
}

fn restart(set: &Object<'_>, baseline: &mut Baseline, previous: Option<&str>) -> Vec<Proposal> {
    let mut proposals = Vec::new();
    for name in baseline.changed() {
        baseline.deliver(&name);
        let message = format!(
            "Secret \"{}\" changed, so this write restarts the listener to deliver it",
            clip(&name, 63)
        );
        let help = is_for_proxy(set, &name).then_some(RUNNERS_KEEP_PROXY);
        proposals.push(Proposal::Say(
            Note::new(RULE, TEMPLATE, message).with_help(help),
        ));
    }
    // Content can return to an earlier value, and the stamp must still change.
    let mut digest = baseline.text();
    if previous == Some(&digest) {
        digest += ",again";
    }
    proposals.extend(stamp(set, &digest));
    proposals
}

/// Marks what this write delivers anyway, once `edits` are made, and warns of the rest.
fn deliver_or_warn(context: Context<'_>, edits: &[Proposal], baseline: &mut Baseline) -> Vec<Note> {
    let mut set = context.write.new.clone();
    for edit in edits {
        if let Proposal::Set(path, value) = edit {
            set.set(path, value.clone());
        }
    }
    let write = WriteSides {
        new: &set,
        ..context.write
    };
    let rollouts = Context { write, ..context }.rollouts();
    let will = |pool, effect| {
        let mut rollouts = rollouts.iter();
        rollouts.any(|rollout| rollout.pool == pool && rollout.will(effect))
    };
    let mut warnings = Vec::new();
    for name in baseline.changed() {
        let runners_get_it = !is_for_proxy(&set, &name) || will("runners", Effect::Replace);
        if will("listener", Effect::Restart) && runners_get_it {
            baseline.deliver(&name);
            continue;
        }
        let message = format!(
            "Secret \"{}\" changed, and the listener holds the old credentials; to deliver them, run:",
            clip(&name, 63)
        );
        let help = delivery::help(
            &[(&set, tracked_delivery(&set))],
            &name,
            !baseline.has_sure_change(),
        );
        warnings.push(Note::new(RULE, "", message).with_help(help));
    }
    warnings
}

fn stamp_of<'a>(set: &'a Object<'a>) -> &'a Json<'a> {
    set.at("spec.listenerTemplate.metadata.annotations")
        .get(CREDENTIALS_HASH)
}

fn stamp(set: &Object<'_>, value: &str) -> Vec<Proposal> {
    let mut proposals = Vec::new();
    if stamp_of(set).text() == value {
        return proposals;
    }
    if set.at("spec.listenerTemplate.spec").is_null() {
        // A listener's template must have containers, and it overwrites the grace period.
        let pod = Json::single("containers", Json::list([Json::single("name", "listener")]));
        let pod = pod.with(&["terminationGracePeriodSeconds"], Json::Int(60));
        proposals.push(Proposal::Set(&["spec", "listenerTemplate", "spec"], pod));
    }
    let path = &[
        "spec",
        "listenerTemplate",
        "metadata",
        "annotations",
        CREDENTIALS_HASH,
    ];
    let note = Note::new(
        RULE,
        TEMPLATE,
        "put the credentials' digest into the listener's template",
    );
    proposals.push(Proposal::Set(path, value.to_owned().into()));
    proposals.push(Proposal::Say(note.with_level(Level::Fixed)));
    proposals
}

/// `consents`: the Secret has the label, and the policy may read it.
pub fn delivery_for(set: &Object<'_>, secret: &str, consents: bool) -> Delivery {
    if consents && TRACKING.has_baseline(set, secret) {
        tracked_delivery(set)
    } else {
        Delivery::DeleteListener
    }
}

fn tracked_delivery(set: &Object<'_>) -> Delivery {
    if TRACKING.is_strong(set) {
        Delivery::AnyWrite
    } else {
        Delivery::SwitchToRestart
    }
}
