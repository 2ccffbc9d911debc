//! Edits of templates, whose effect depends on who names them.

use super::consequences::{OWNED_BY_TOPOLOGY, reverted_edit};
use super::kubeadm;
use crate::checks::Consequences;
use crate::checks::context::Context;
use crate::outcome::note::Note;
use crate::outcome::rules::Rule;

const PATH: &str = "spec.template.spec";

pub fn of_kubeadm_config(context: Context<'_>) -> Consequences {
    let [old, new] = [context.write.stored(), context.write.new]
        .map(|side| kubeadm::comparable(side.at(PATH), kubeadm::is_v1beta1(side)));
    of_edit(context, old != new)
}

pub fn of_machine(context: Context<'_>) -> Consequences {
    of_edit(context, context.write.changes(PATH))
}

fn of_edit(context: Context<'_>, is_edited: bool) -> Consequences {
    if context.write.stored().label(OWNED_BY_TOPOLOGY).is_set() {
        return reverted_edit(context).into_iter().collect();
    }
    let text = "of a template changes no running machine: only later ones get it";
    let note = Note::at(Rule::Rollout, PATH, text).with_help([
        "to replace them, give the template a new name and refer to that, or set rollout.after",
        "if a ClusterClass names this template, the edit instead rolls its pools in every Cluster of that class, within about 10 minutes",
    ]);
    is_edited.then_some(note).into_iter().collect()
}
