//! What the API server asks of requests and limits.

use super::fields::is_standard_resource;
use super::part::{Part, refused};
use crate::checks::faults::Faults;
use crate::json::path::member_path;
use crate::kube::quantity::nanos;
use crate::kube::selector::is_key;
use crate::outcome::rules::Rule;

const ONE: i128 = 1_000_000_000;

pub fn check(requests: &Part<'_>, limits: &Part<'_>, faults: &mut Faults) {
    let has = |name| requests.value.get(name).is_set() || limits.value.get(name).is_set();
    for (map, is_request) in [(requests, true), (limits, false)] {
        for (name, value) in map.value.members() {
            let Some(amount) = nanos(value) else { continue };
            let limit = if is_request {
                nanos(limits.value.get(name))
            } else {
                Some(amount)
            };
            let is_extended = name.contains('/') && !name.contains("kubernetes.io/");
            let is_huge_pages = name.starts_with("hugepages-");
            let text = if !(is_standard_resource(name) || (name.contains('/') && is_key(name))) {
                refused!(
                    "is no resource of a container",
                    "use cpu, memory, ephemeral-storage or a name such as nvidia.com/gpu"
                )
            } else if amount < 0 {
                refused!("is negative", "correct it")
            } else if limit.is_some_and(|limit| amount > limit) {
                refused!("is above its limit", "lower it, or raise the limit")
            } else if (is_extended || is_huge_pages) && limit != Some(amount) {
                refused!("cannot be overcommitted", "set an equal limit")
            } else if is_extended && amount % ONE != 0 {
                refused!("is no whole number", "round it")
            } else if is_huge_pages && !has("cpu") && !has("memory") {
                refused!("has neither cpu nor memory beside it", "add one")
            } else {
                continue;
            };
            faults.add(Rule::PodRefused, &member_path(&map.path, name), text);
        }
    }
}
