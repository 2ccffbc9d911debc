//! Lets an object that cannot be read be scaled and hibernated all the same.

use crate::checks::context::Context;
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
    paths.retain(|(_, cover)| !policy.covers(*cover) || (may_scale && *cover == Cover::ScaleDown));
    let [old, new] = [write.stored(), write.new].map(|side| {
        let rest = paths
            .iter()
            .fold(side.as_sent().clone(), |rest, (path, _)| {
                rest.without_at(path)
            });
        Object::new(&rest, "")
    });
    Tokens::of_unreadable(kind.description, &old, &new).is_some()
}
