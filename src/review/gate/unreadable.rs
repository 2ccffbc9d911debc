//! Lets an object that cannot be read be scaled and hibernated all the same.

use crate::checks::context::Context;
use crate::json::Json;
use crate::json::path::Step;
use crate::kube::identity::is_autoscaler;
use crate::kube::object::Object;
use crate::outcome::forecast::Cover;
use crate::rollout::stored::token::Tokens;

/// Whether anything differs besides the sizes and switches that the settings leave free.
pub fn may_be_covered(context: Context<'_>) -> bool {
    let Context {
        write,
        policy,
        kind,
        ..
    } = context;
    let may_scale = is_autoscaler(context.request.username());
    let mut paths = kind.resizing_paths();
    let [stored, sent] = [write.stored(), write.new].map(Object::as_sent);
    paths.retain(|(path, cover)| {
        !policy.covers(*cover)
            || (*cover == Cover::ScaleDown && (may_scale || !may_shrink(stored, sent, path)))
    });
    let [old, new] = [stored, sent].map(|side| {
        let rest = (paths.iter()).fold(side.clone(), |rest, (path, _)| rest.without_at(path));
        Object::new(&rest, "")
    });
    Tokens::of_unreadable(kind.description, &old, &new).is_some()
}

/// A size that appears or disappears may well be lower than what held without it.
fn may_shrink(old: &Json<'_>, new: &Json<'_>, steps: &[Step]) -> bool {
    let (old, new) = (old.opened(), new.opened());
    match steps.split_first() {
        None => match (old.int(), new.int()) {
            (Some(old), Some(new)) => new < old,
            (old, new) => old != new,
        },
        Some((Step::Key(key), rest)) => may_shrink(old.get(key), new.get(key), rest),
        Some((Step::EachItem, rest)) => {
            let mut pairs = old.items().iter().zip(new.items());
            pairs.any(|(old, new)| may_shrink(old, new, rest))
        }
        Some(_) => true,
    }
}
