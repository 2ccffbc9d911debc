//! The inputs that a Shoot's pool and a Worker's have in common, under different names.

use std::rc::Rc;

use super::recipe::{EVICTION, RESERVED};
use crate::engine::{Certainty, Effect, Input, Pool, Unit};
use crate::json::Json;
use crate::quantity;
use crate::version::Version;

/// The scope of a value that a pool inherits from its Shoot.
pub const INHERITED: &str = "spec";

/// Where a kind keeps a pool's fields.
pub struct Layout {
    pub list: &'static str,
    pub version: &'static str,
    pub machine_type: &'static str,
    pub image_name: &'static str,
    pub image_version: &'static str,
    pub kubelet: &'static str,
    pub reserved: &'static str,
    pub eviction: &'static str,
    pub cpu_policy: &'static str,
}

pub fn is_in_place(pool: &Json<'_>) -> bool {
    updates_in_place(pool.get("updateStrategy"))
}

fn updates_in_place(strategy: &Json<'_>) -> bool {
    matches!(strategy.text(), "AutoInPlaceUpdate" | "ManualInPlaceUpdate")
}

/// `major.minor`, or the value itself if it is no version.
pub fn minor<'a>(version: &Json<'a>) -> Json<'a> {
    let parsed = Version::parse(version.text());
    parsed.map_or_else(
        || version.pruned(),
        |Version(major, minor, _)| format!("{major}.{minor}").into(),
    )
}

/// One entry of the list of pools, which hands out its inputs.
pub struct Entry<'e, 'a> {
    pub json: &'e Json<'a>,
    pub scope: Rc<str>,
    pub is_in_place: bool,
}

impl<'e, 'a> Entry<'e, 'a> {
    pub fn new(layout: &Layout, json: &'e Json<'a>) -> Self {
        let scope = [layout.list, "[", json.name(), "]"].concat().into();
        Entry {
            json,
            scope,
            is_in_place: is_in_place(json),
        }
    }

    pub fn input(&self, path: &'static str) -> Input<'a> {
        scoped(path, self.json.at(path), &self.scope)
    }

    /// What an update does to this pool's nodes.
    pub fn update(&self) -> Effect {
        if self.is_in_place {
            Effect::InPlace
        } else {
            Effect::Replace
        }
    }

    /// An input that either strategy applies.
    pub fn updates(&self, input: Input<'a>) -> Input<'a> {
        input
            .causes(self.update(), Certainty::Will)
            .hashed(true)
            .printable()
    }

    /// An input that takes a new machine, which an in-place pool never gets.
    pub fn replaces(&self, input: Input<'a>) -> Input<'a> {
        let effect = if self.is_in_place {
            Effect::NewOnly
        } else {
            Effect::Replace
        };
        input
            .causes(effect, Certainty::Will)
            .hashed(!self.is_in_place)
            .printable()
    }

    /// The inputs of Gardener's key and status hash that both kinds have. `version` and
    /// `kubelet` are the effective ones.
    pub fn core(
        &self,
        layout: &Layout,
        version: &Input<'a>,
        kubelet: &Input<'a>,
    ) -> Vec<Input<'a>> {
        let of_kubelet = |path, key| Input {
            path,
            value: kubelet.value.get(key).clone(),
            ..kubelet.clone()
        };
        let mut inputs = Vec::with_capacity(26);
        inputs.extend([
            self.updates(version.clone().normalised(minor)),
            self.updates(self.input(layout.image_version)),
            self.updates(
                of_kubelet(layout.reserved, "kubeReserved")
                    .normalised(reserved)
                    .advised(kubelet_advice),
            ),
            self.updates(
                of_kubelet(layout.eviction, "evictionHard")
                    .normalised(eviction)
                    .advised(kubelet_advice),
            ),
            self.updates(
                of_kubelet(layout.cpu_policy, "cpuManagerPolicy")
                    .normalised(as_written)
                    .advised(kubelet_advice),
            ),
            self.replaces(self.input(layout.machine_type)),
            self.replaces(self.input(layout.image_name)),
            self.replaces(self.input("volume.size").advised(respelling)),
            self.replaces(self.input("volume.type").normalised(as_written)),
        ]);
        inputs
    }

    /// The inputs that reach running nodes without a drain.
    pub fn restarts(&self, version: Input<'a>, kubelet: Input<'a>) -> [Input<'a>; 2] {
        let kubelet = kubelet.normalised(|kubelet| {
            kubelet
                .without(&["cpuManagerPolicy", "evictionHard", "kubeReserved"])
                .pruned()
        });
        [
            version.causes(Effect::Restart, Certainty::Will).printable(),
            kubelet.causes(Effect::Restart, Certainty::Likely),
        ]
    }

    pub fn into_pool(self, mut inputs: Vec<Input<'a>>) -> Pool<'a> {
        // Gardener refuses a switch between rolling and in-place, which would change every key.
        let strategy = self
            .input("updateStrategy")
            .normalised(|name| Json::from("in-place").when(updates_in_place(name)));
        inputs.push(
            strategy
                .causes(Effect::Replace, Certainty::Will)
                .hashed(true)
                .printable(),
        );
        let zones = self.input("zones").causes(Effect::Remove, Certainty::May);
        inputs.push(zones.note("the node count is spread over the zones anew, so old zones can lose nodes; raise minimum and maximum to keep them"));

        let mut pool = Pool::new(
            self.json.name(),
            Unit::Nodes,
            self.json.get("maximum").count(),
            inputs,
        );
        let surge = self.json.get("maxSurge");
        if self.json.get("updateStrategy").text() == "ManualInPlaceUpdate" {
            pool = pool.note(Effect::InPlace, "under ManualInPlaceUpdate, each node waits until you label it node.machine.sapcloud.io/selected-for-update=true");
        } else if self.is_in_place
            && (surge.count() > Some(0) || !matches!(surge.text(), "" | "0" | "0%"))
        {
            pool = pool.note(Effect::InPlace, "under AutoInPlaceUpdate, as many machines as maxSurge are replaced too; set it to 0 to keep them all");
        }
        pool.path = Some(self.scope);
        pool
    }
}

pub fn scoped<'a>(path: &'static str, value: &Json<'a>, scope: &Rc<str>) -> Input<'a> {
    Input {
        scope: Some(scope.clone()),
        ..Input::new(path, value)
    }
}

/// Gardener tells an empty value from an absent one.
fn as_written<'a>(value: &Json<'a>) -> Json<'a> {
    value.clone()
}

fn reserved<'a>(block: &Json<'a>) -> Json<'a> {
    block.rewrite(|key, value| quantity::printed(&value.when(RESERVED.contains(&key))))
}

fn eviction<'a>(block: &Json<'a>) -> Json<'a> {
    block.rewrite(|key, value| value.when(EVICTION.contains(&key) && !value.text().is_empty()))
}

fn amounts(input: &Input<'_>) -> String {
    match input.normal() {
        block @ Json::Map(_) => block.rewrite(|_, value| quantity::amount(value)).to_json(),
        value => quantity::amount(&value).to_json(),
    }
}

fn respelling(old: &Input<'_>, new: &Input<'_>) -> Option<&'static str> {
    (amounts(old) == amounts(new)).then_some("the amount is the same and only its spelling differs, which Gardener hashes (at the latest at its next reconcile); restore the old spelling to avoid this")
}

fn kubelet_advice(old: &Input<'_>, new: &Input<'_>) -> Option<&'static str> {
    let is_inherited = |input: &Input<'_>| input.scope.as_deref() == Some(INHERITED);
    let is_default =
        |input: &Input<'_>| input.value.text() == "none" || input.value.pruned().is_null();
    // The new block hides a value if it only leaves members out.
    let (before, after) = (old.normal(), new.normal());
    let only_omits = after.is_null()
        || (after.is_container()
            && after
                .members()
                .iter()
                .all(|(key, value)| before.get(key).to_json() == value.to_json()));
    if is_inherited(old) && !is_inherited(new) && before.is_set() && only_omits {
        Some(
            "the pool's own kubelet block hides the Shoot's whole block; copy kubeReserved, evictionHard and cpuManagerPolicy into it to avoid this",
        )
    } else if is_default(old) && is_default(new) {
        Some(
            "only a default is spelled out or left out, which Gardener hashes; write it as before to avoid this",
        )
    } else {
        respelling(old, new)
    }
}
