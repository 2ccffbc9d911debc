//! Edits and deletions of templates, whose effect depends on who names them.

use super::consequences::{OWNED_BY_TOPOLOGY, reverted_edit};
use super::kubeadm;
use super::mistakes::{CONTROL_PLANE_REFERENCES, OF_CONFIG_TEMPLATE, WORKER_REFERENCES};
use crate::checks::context::Context;
use crate::checks::mistakes::brought_by;
use crate::checks::{Consequences, DeletionEffects, references};
use crate::kube::object::Object;
use crate::kube::resource::Resource;
use crate::outcome::note::Note;
use crate::outcome::rules::Rule;

const PATH: &str = "spec.template.spec";

pub fn of_kubeadm_config(context: Context<'_>) -> Consequences {
    let [old, new] = [context.write.stored(), context.write.new]
        .map(|side| kubeadm::comparable(side.at(PATH), kubeadm::is_v1beta1(side)));
    let mut consequences = of_edit(context, old != new);
    if context.write.new.label(OWNED_BY_TOPOLOGY).is_null() {
        consequences
            .notes
            .extend(brought_by(context, OF_CONFIG_TEMPLATE));
    }
    consequences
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

pub fn of_deletion(context: Context<'_>) -> DeletionEffects {
    let (kind, name) = (&*context.kind.description.kind, context.write.new.name());
    // A control plane needs its template even while it is being deleted.
    let query = context.neighbours().mentioning(name).with_terminating();
    let users = [
        (Resource::MachineDeployments, WORKER_REFERENCES),
        (Resource::KubeadmControlPlanes, CONTROL_PLANE_REFERENCES),
    ];
    let mut notes = Vec::new();
    for (resource, paths) in users {
        let names_it = |pool: &Object<'_>| {
            let mut references = paths.iter().map(|path| pool.at(path));
            references.any(|it| it.name() == name && it.get("kind").text() == kind)
        };
        let pools = context.list_if_served(resource, &query, Rule::MissingReference);
        let consequence = "no machine is removed, but none can be added or replaced; create the template again, or point the pools to another one first";
        notes.extend(references::still_in_use(pools, resource, &names_it, consequence).notes);
    }
    notes.into_iter().collect()
}
