//! Gets rotated credentials to the listener, which works from a copy.

use super::pools::{self, LISTENER, RUNNERS};
use crate::credentials::{self, Baseline, TRACKED, Tracking};
use crate::engine::{self, Certainty, Effect, Input, Pool, Unit};
use crate::json::Json;
use crate::keys::{CREDENTIALS_HASH, TRACK_CREDENTIALS};
use crate::lookup::Resource;
use crate::object::Object;
use crate::report::Help;
use crate::review::Review;
use crate::text::{clip, shell_word};
use crate::{Action, Rule};

const RULE: Rule = Rule::CredentialsChanged;
const TRACKING: Tracking = Tracking {
    strong_mode: "restart",
    key: None,
};
pub const GITHUB_SECRET: &str = "spec.githubConfigSecret";
const PROXY_SECRETS: [&str; 2] = [
    "spec.proxy.http.credentialSecretRef",
    "spec.proxy.https.credentialSecretRef",
];
const RUNNERS_KEEP_PROXY: &str = "the runners keep the old proxy credentials until a change such as one of spec.template replaces them";

/// The fields that can name a Secret. With a vault, the GitHub one names a vault key instead.
pub fn secret_paths(set: &Object<'_>) -> impl Iterator<Item = &'static str> + use<> {
    let has_vault = !set.at("spec.vaultConfig.type").text().is_empty();
    (!has_vault)
        .then_some(GITHUB_SECRET)
        .into_iter()
        .chain(PROXY_SECRETS)
}

fn is_for_proxy(set: &Object<'_>, secret: &str) -> bool {
    PROXY_SECRETS
        .iter()
        .any(|path| set.at(path).text() == secret)
}

pub fn track(review: &mut Review<'_, '_>) {
    if review.new.annotation(TRACK_CREDENTIALS).is_null() || !review.report.is_on(RULE) {
        return;
    }
    let kept = review.old.as_ref().map(stamp_of).unwrap_or_default();
    let set = review.new.clone();
    let mut names = Vec::new();
    for name in secret_paths(&set).map(|path| set.at(path).text()) {
        if !name.is_empty() && !names.contains(&name) {
            names.push(name);
        }
    }
    let mut baseline = TRACKING.inspect(review, &names);
    let changed = baseline.as_ref().map(Baseline::changed).unwrap_or_default();
    let restarts = TRACKING.is_strong(&set) && review.old.is_some() && !changed.is_empty();
    // Losing the stamp would restart the listener for nothing.
    if !restarts && kept.is_set() {
        stamp(review, kept.text());
    }
    let Some(baseline) = &mut baseline else {
        return;
    };
    if restarts {
        restart(review, baseline, kept.text());
    } else {
        for name in &changed {
            deliver_or_warn(review, baseline, name);
        }
    }
    baseline.store(review);
}

fn restart(review: &mut Review<'_, '_>, baseline: &mut Baseline, previous: &str) {
    for name in baseline.changed() {
        baseline.deliver(&name);
        let message = format!(
            "Secret \"{}\" changed, so this write restarts the listener to deliver it",
            clip(&name, 63)
        );
        let mut finding = review.report.warn(RULE, "spec.listenerTemplate", &message);
        if is_for_proxy(&review.new, &name) {
            finding.help(RUNNERS_KEEP_PROXY);
        }
    }
    // Content can return to an earlier value, and the stamp must still change.
    let digest = baseline.text();
    stamp(
        review,
        &if digest == previous {
            digest + ",again"
        } else {
            digest
        },
    );
}

fn deliver_or_warn(review: &mut Review<'_, '_>, baseline: &mut Baseline, name: &str) {
    let is_proxy = is_for_proxy(&review.new, name);
    let (pool, effect) = if is_proxy {
        (RUNNERS, Effect::Replace)
    } else {
        (LISTENER, Effect::Restart)
    };
    let rollouts = engine::of_write(review.write(), pools::describe);
    if rollouts
        .iter()
        .any(|rollout| &*rollout.pool == pool && rollout.will(effect))
    {
        return baseline.deliver(name);
    }
    let message = format!(
        "Secret \"{}\" changed, and the listener holds the old credentials; to deliver them, run:",
        clip(name, 63)
    );
    let mut finding = review.report.warn(RULE, "", &message);
    explain_delivery(&mut finding, &review.new, name, true);
}

fn stamp_of<'a>(set: &Object<'a>) -> Json<'a> {
    set.at("spec.listenerTemplate.metadata.annotations")
        .get(CREDENTIALS_HASH)
        .clone()
}

fn stamp(review: &mut Review<'_, '_>, value: &str) {
    let set = &mut review.new;
    if stamp_of(set).text() == value {
        return;
    }
    if set.at("spec.listenerTemplate.spec").is_null() {
        // A listener's template must have containers, and it overwrites the grace period.
        let pod = Json::single("containers", Json::list([Json::single("name", "listener")]));
        set.set(
            &["spec", "listenerTemplate", "spec"],
            pod.with(&["terminationGracePeriodSeconds"], Json::Int(60)),
        );
    }
    let path = [
        "spec",
        "listenerTemplate",
        "metadata",
        "annotations",
        CREDENTIALS_HASH,
    ];
    set.set(&path, value.to_owned().into());
    let message = "put the credentials' digest into the listener's template";
    review
        .report
        .add_as(Action::Fix, RULE, "spec.listenerTemplate", message);
}

/// Adds the command that restarts the listener. `is_tracked`: the Secret consents, and the set
/// has a baseline for it.
fn explain_delivery(finding: &mut Help<'_>, set: &Object<'_>, secret: &str, is_tracked: bool) {
    let (name, namespace) = (shell_word(set.name()), shell_word(set.namespace()));
    let target = format!("autoscalingrunnerset {name} -n {namespace}");
    if !is_tracked {
        let label = "actions.github.com/scale-set";
        let labels = format!("{label}-name={name},{label}-namespace={namespace}");
        finding.help(&format!(
            "kubectl delete autoscalinglistener -A -l {labels}"
        ));
    } else if TRACKING.is_strong(set) {
        finding.help(&format!("kubectl patch {target} --type merge -p '{{}}'"));
    } else {
        finding.help(&format!(
            "kubectl annotate --overwrite {target} {TRACK_CREDENTIALS}=restart"
        ));
        finding.help("if Helm or Git sets that annotation, change it there instead, or the next upgrade conflicts");
    }
    if set.at("spec.minRunners").count() > Some(0) {
        finding.help("under --update-strategy=eventual, the listener comes back only once the warm runners (minRunners) are gone");
    }
    if is_for_proxy(set, secret) {
        finding.help(RUNNERS_KEEP_PROXY);
    }
}

pub fn secret_edit(review: &mut Review<'_, '_>) {
    credentials::warn_if_blind(review);
    content_edit(review, &|set, name| {
        secret_paths(set).any(|path| set.at(path).text() == name)
    });
}

pub fn certificate_edit(review: &mut Review<'_, '_>) {
    content_edit(review, &|set, name| {
        set.at("spec.githubServerTLS.certificateFrom.configMapKeyRef")
            .name()
            == name
    });
}

/// Says who uses an edited object, and how to get its content to them.
fn content_edit(review: &mut Review<'_, '_>, uses: &dyn Fn(&Object<'_>, &str) -> bool) {
    if !credentials::is_edited(review.write(), None) {
        return;
    }
    let Some(listing) = review.cluster.list(Resource::AutoscalingRunnerSets) else {
        return;
    };
    let (listing, edited) = (listing.if_served(), review.new.clone());
    let sets = listing.in_namespace(edited.namespace(), RULE, &mut review.report);
    let mut sets = sets.unwrap_or_default();
    sets.retain(|set| uses(set, edited.name()));

    let consents = TRACKED.is_on(&edited) && review.cluster.allows(Resource::Secrets);
    for set in &sets {
        let is_tracked = consents && TRACKING.has_baseline(set, edited.name());
        let message = format!(
            "AutoscalingRunnerSet \"{}\" uses this, and its listener keeps the old content; to complete the rotation, run:",
            set.name()
        );
        let mut finding = review.report.warn(RULE, "data", &message);
        explain_delivery(&mut finding, set, edited.name(), is_tracked);
    }
    review.announce(&engine::referenced_edit(&|content| {
        let mut stale = Vec::new();
        for set in &sets {
            let mut add = |pool, unit, count| {
                let input = Input::new("data", content).causes(Effect::NewOnly, Certainty::Likely);
                stale.push(Pool::new(
                    &format!("{}/{pool}", set.name()),
                    unit,
                    count,
                    vec![input],
                ));
            };
            add(LISTENER, Unit::Listener, Some(1));
            if is_for_proxy(set, edited.name()) {
                add(RUNNERS, Unit::Runners, pools::runner_count(set));
            }
        }
        stale
    }));
}
