//! Guards a kind's finalizers, and adds them where upstream would.

use super::Proposal;
use super::context::Context;
use crate::base::held::Held;
use crate::base::keys::ALLOW_FINALIZER_REMOVAL;
use crate::describe::format::model::Finalizer;
use crate::kube::object::WriteSides;
use crate::outcome::note::Note;
use crate::outcome::policy::Policy;
use crate::outcome::rules::Rule;

const PATH: &str = "metadata.finalizers";

/// Rule `finalizer-removed`, for a person's request.
pub fn removals(write: WriteSides<'_>, finalizers: &[Finalizer]) -> Vec<Note> {
    let is_removed = |Finalizer { name, .. }: &&Finalizer| {
        write.stored().finalizers().holds(name) && !write.new.finalizers().holds(name)
    };
    let note = |Finalizer { name, leak }: &Finalizer| {
        let message = format!("without the finalizer {name}, {leak}");
        let note = Note::new(Rule::FinalizerRemoved, PATH, message);
        if write.any(|side| side.annotation(ALLOW_FINALIZER_REMOVAL).text() == "true") {
            return note.warning();
        }
        note.with_help([format!(
            "leave it to its controller; if that is gone for good, annotate the object with {ALLOW_FINALIZER_REMOVAL}=true"
        )])
    };
    finalizers.iter().filter(is_removed).map(note).collect()
}

/// Rule `finalizer-missing`. On CREATE only, so that a removal is never undone.
pub fn require(context: Context<'_>, finalizers: &[Finalizer]) -> Vec<Proposal> {
    let mut proposals = Vec::new();
    for Finalizer { name, leak } in finalizers {
        if context.write.old.is_some() || context.write.new.finalizers().holds(name) {
            continue;
        }
        let message = if context.policy.fixes(Rule::FinalizerMissing) {
            proposals.push(Proposal::AddFinalizer(name.to_string()));
            format!("added the finalizer {name}")
        } else {
            format!("add the finalizer {name}: without it, {leak}")
        };
        proposals.push(Proposal::Say(Note::new(
            Rule::FinalizerMissing,
            PATH,
            message,
        )));
    }
    proposals
}

/// The settings do not say what goes wrong without one of theirs.
pub fn of_settings<'n>(names: impl Iterator<Item = &'n String>) -> Vec<Finalizer> {
    let finalizer = |name: &String| Finalizer {
        name: name.into(),
        leak: Held::Static("whatever watches for it is not asked before the object goes"),
    };
    names.map(finalizer).collect()
}

/// Whether a note says that nobody will remove a finalizer that the settings name.
pub fn is_vouched_for(note: &Note, policy: &Policy) -> bool {
    note.rule == Rule::FinalizerUnowned
        && policy
            .house_finalizers()
            .any(|name| note.path.ends_with(&format!("[{name}]")))
}
