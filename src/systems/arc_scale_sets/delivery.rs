//! The commands that get a Secret's new content to the listeners of runner sets.

use super::secrets::is_for_proxy;
use super::version::is_before_0_15;
use crate::base::keys::{CREDENTIALS_RECREATED, TRACK_CREDENTIALS};
use crate::base::text::shell_word;
use crate::checks::credentials::baseline::CHANGED;
use crate::kube::object::Object;

pub const RUNNERS_KEEP_PROXY: &str = "the runners keep the old proxy credentials until a change such as one of spec.template replaces them";
const LABEL: &str = "actions.github.com/scale-set";
/// More than this of names would not fit the warnings of one reply.
const NAMES_CHARS: usize = 2_000;

/// How a set's listener is best restarted.
#[derive(Clone, Copy, PartialEq)]
pub enum Delivery {
    /// The set is in the mode `restart`.
    AnyWrite,
    /// The set is in the mode `warn`.
    SwitchToRestart,
    /// Nothing is tracked.
    DeleteListener,
}

/// One command for all the sets that share a way of delivery, and then the caveats. The sets are
/// of one namespace.
pub fn help(sets: &[(&Object<'_>, Delivery)], secret: &str, is_recreated: bool) -> Vec<String> {
    let namespace = shell_word(sets.first().map_or("", |(set, _)| set.namespace()));
    let names = |wanted, separator| {
        let chosen = sets.iter().filter(|(_, delivery)| *delivery == wanted);
        let names: Vec<_> = chosen.map(|(set, _)| shell_word(set.name())).collect();
        (!names.is_empty()).then(|| names.join(separator))
    };
    let write = |targets: String, mode: &str| {
        let annotate = format!("kubectl annotate --overwrite {targets} -n {namespace}{mode}");
        match (is_recreated, mode) {
            (true, _) => format!("{annotate} {CREDENTIALS_RECREATED}={CHANGED}"),
            (_, "") => format!("kubectl patch {targets} -n {namespace} --type merge -p '{{}}'"),
            _ => annotate,
        }
    };
    let delete = |labels| format!("kubectl delete autoscalinglistener -A -l {labels}");
    let in_namespace = format!("{LABEL}-namespace={namespace}");

    let mut lines = Vec::new();
    let names_chars: usize = sets.iter().map(|(set, _)| set.name().len() + 1).sum();
    if names_chars <= NAMES_CHARS {
        if let Some(names) = names(Delivery::AnyWrite, " ") {
            lines.push(write(format!("autoscalingrunnerset {names}"), ""));
        }
        if let Some(names) = names(Delivery::DeleteListener, ",") {
            lines.push(delete(if names.contains(',') {
                shell_word(&format!("{LABEL}-name in ({names}),{in_namespace}")).into_owned()
            } else {
                format!("{LABEL}-name={names},{in_namespace}")
            }));
        }
        if let Some(names) = names(Delivery::SwitchToRestart, " ") {
            let mode = format!(" {TRACK_CREDENTIALS}=restart");
            lines.push(write(format!("autoscalingrunnerset {names}"), &mode));
            lines.push("if Helm or Git sets that annotation, change it there instead, or the next upgrade conflicts".to_owned());
        }
    } else if sets.iter().all(|(_, it)| *it == Delivery::AnyWrite) {
        // This write restarts only those that are stale.
        let all = format!("$(kubectl get autoscalingrunnerset -n {namespace} -o name)");
        lines.push(write(all, ""));
    } else {
        lines.push(delete(in_namespace));
        lines.push(
            "the sets are too many to name, so this restarts every listener of the namespace"
                .to_owned(),
        );
    }

    let can_stall =
        |set: &Object<'_>| set.at("spec.minRunners").count() > Some(0) && is_before_0_15(set);
    if sets.iter().any(|(set, _)| can_stall(set)) {
        lines.push("under --update-strategy=eventual, the listener comes back only once the warm runners (minRunners) are gone".to_owned());
    }
    if sets.iter().any(|(set, _)| is_for_proxy(set, secret)) {
        lines.push(RUNNERS_KEEP_PROXY.to_owned());
    }
    lines
}
