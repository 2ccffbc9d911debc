//! How a rollout that comes only from a spelling or a default could be avoided.

use crate::describe::pool::Value;
use crate::json::Json;
use crate::kube::quantity;

fn amounts(value: &Value<'_>) -> String {
    match value.normal() {
        block @ Json::Map(_) => block.rewrite(|_, value| quantity::amount(value)).to_json(),
        value => quantity::amount(value).to_json(),
    }
}

pub fn respelled_amount<'a>(old: &Value<'a>, new: &Value<'a>) -> Option<&'static str> {
    (amounts(old) == amounts(new)).then_some("the amount is the same and only its spelling differs, which Gardener hashes (at the latest at its next reconcile); restore the old spelling to avoid this")
}

pub fn kubelet_advice<'a>(old: &Value<'a>, new: &Value<'a>) -> Option<&'static str> {
    let is_default =
        |value: &Value<'_>| value.written.text() == "none" || value.written.pruned().is_null();
    // The new block hides a value if it only leaves members out.
    let (before, after) = (old.normal(), new.normal());
    let only_omits = after.is_null()
        || (after.is_container()
            && after
                .members()
                .iter()
                .all(|(key, value)| before.get(key).to_json() == value.to_json()));
    if old.is_inherited() && !new.is_inherited() && before.is_set() && only_omits {
        Some(
            "the pool's own kubelet block hides the Shoot's whole block; copy kubeReserved, evictionHard and cpuManagerPolicy into it to avoid this",
        )
    } else if is_default(old) && is_default(new) {
        Some(
            "only a default is spelled out or left out, which Gardener hashes; write it as before to avoid this",
        )
    } else {
        respelled_amount(old, new)
    }
}
