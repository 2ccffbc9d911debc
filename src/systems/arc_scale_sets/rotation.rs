//! Gets rotated credentials to the listener, which works from a copy.

use super::secrets::{self, is_for_proxy};
use crate::base::keys::{CREDENTIALS_HASH, TRACK_CREDENTIALS};
use crate::base::text::{clip, shell_word};
use crate::checks::Proposal;
use crate::checks::context::Context;
use crate::checks::credentials::baseline::Baseline;
use crate::checks::credentials::tracking::{self, Inspection, Tracking};
use crate::json::Json;
use crate::kube::object::{Object, WriteSides};
use crate::outcome::forecast::Effect;
use crate::outcome::note::{Level, Note};
use crate::outcome::rules::Rule;

const RULE: Rule = Rule::CredentialsChanged;
pub const TRACKING: Tracking = Tracking {
    strong_mode: "restart",
    key: None,
};
const TEMPLATE: &str = "spec.listenerTemplate";
const RUNNERS_KEEP_PROXY: &str = "the runners keep the old proxy credentials until a change such as one of spec.template replaces them";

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
    match baseline
        .as_mut()
        .filter(|baseline| !baseline.changed().is_empty())
    {
        Some(stale) if may_restart => proposals.extend(restart(set, stale, kept)),
        stale => {
            // Losing the stamp would restart the listener for nothing.
            let restored = kept.map(|kept| stamp(set, kept)).unwrap_or_default();
            let warnings = stale.map(|stale| deliver_or_warn(context, &restored, stale));
            proposals.extend(restored);
            proposals.extend(warnings.into_iter().flatten().map(Proposal::Say));
        }
    }
    proposals.extend(baseline.and_then(|baseline| baseline.store_in(set)));
    proposals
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
    let mut warnings = Vec::new();
    for name in baseline.changed() {
        let (pool, effect) = if is_for_proxy(&set, &name) {
            ("runners", Effect::Replace)
        } else {
            ("listener", Effect::Restart)
        };
        if rollouts
            .iter()
            .any(|rollout| rollout.pool == pool && rollout.will(effect))
        {
            baseline.deliver(&name);
            continue;
        }
        let message = format!(
            "Secret \"{}\" changed, and the listener holds the old credentials; to deliver them, run:",
            clip(&name, 63)
        );
        warnings.push(Note::new(RULE, "", message).with_help(delivery_help(&set, &name, true)));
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

/// The command that restarts the listener, and its caveats. `is_tracked`: the Secret consents,
/// and the set has a baseline for it.
pub fn delivery_help(set: &Object<'_>, secret: &str, is_tracked: bool) -> Vec<String> {
    let (name, namespace) = (shell_word(set.name()), shell_word(set.namespace()));
    let target = format!("autoscalingrunnerset {name} -n {namespace}");
    let mut lines = if !is_tracked {
        let label = "actions.github.com/scale-set";
        let labels = format!("{label}-name={name},{label}-namespace={namespace}");
        vec![format!("kubectl delete autoscalinglistener -A -l {labels}")]
    } else if TRACKING.is_strong(set) {
        vec![format!("kubectl patch {target} --type merge -p '{{}}'")]
    } else {
        vec![
            format!("kubectl annotate --overwrite {target} {TRACK_CREDENTIALS}=restart"),
            "if Helm or Git sets that annotation, change it there instead, or the next upgrade conflicts".to_owned(),
        ]
    };
    if set.at("spec.minRunners").count() > Some(0) {
        lines.push("under --update-strategy=eventual, the listener comes back only once the warm runners (minRunners) are gone".to_owned());
    }
    if is_for_proxy(set, secret) {
        lines.push(RUNNERS_KEEP_PROXY.to_owned());
    }
    lines
}
