//! The way out of a Helm operation that was denied half-way.
//!
//! Helm handles a runner set after the chart's other objects. Those have a finalizer that the
//! controller removes only when it deletes a set whose stored cleanup list names them.

use super::chart::{self, PROTECTED, Protected};
use crate::base::text::shell_word;
use crate::checks::context::Context;
use crate::kube::resource::Resource;

pub fn steps(context: Context<'_>) -> Vec<String> {
    let Context { write, request, .. } = context;
    // With this lookup, the deletions of the other objects are refused as well.
    if request.is_delete() && context.cluster.allows(Resource::AutoscalingRunnerSets) {
        return Vec::new();
    }
    let set = write.new;
    let name_of = |row: &Protected| set.annotation(row.annotation).text();
    let is_stranded = |row: &&Protected| {
        let is_new = write.stored().annotation(row.annotation).text() != name_of(row);
        !name_of(row).is_empty() && (is_new || request.is_delete())
    };
    let object =
        |row: &Protected| format!("{}/{}", row.kind.to_lowercase(), shell_word(name_of(row)));
    let objects: Vec<_> = PROTECTED.iter().filter(is_stranded).map(object).collect();
    if objects.is_empty() || !chart::made_set(set) {
        return Vec::new();
    }
    let text = if request.is_delete() {
        "if this was helm uninstall, the release's other objects are Terminating now and the runners will fail; to keep the set, run this and then helm rollback RELEASE REVISION:"
    } else {
        "Helm has already made objects for this change; upgrade again without a rollback, since that leaves them Terminating. After a rollback, and before another try, run:"
    };
    let (objects, namespace) = (objects.join(" "), shell_word(set.namespace()));
    // This is YAML, since `helm uninstall` puts a backslash before each double quote of a denial.
    // kubectl takes a patch for JSON if it starts with a brace.
    let patch = "'metadata: {finalizers: null}'";
    vec![
        text.to_owned(),
        format!("kubectl patch {objects} -n {namespace} --type merge -p {patch}"),
    ]
}
