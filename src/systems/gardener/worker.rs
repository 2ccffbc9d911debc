//! A Worker's pools. gardenlet has already resolved what they inherit.

use super::inputs::{Entry, Layout};
use super::{in_place, provider};
use crate::Rule;
use crate::engine::{Certainty, Effect, Pool};
use crate::json::Json;
use crate::object::{Object, Write};
use crate::review::Review;

const LAYOUT: Layout = Layout {
    list: "spec.pools",
    version: "kubernetesVersion",
    machine_type: "machineType",
    image_name: "machineImage.name",
    image_version: "machineImage.version",
    kubelet: "kubeletConfig",
    reserved: "kubeletConfig.kubeReserved",
    eviction: "kubeletConfig.evictionHard",
    cpu_policy: "kubeletConfig.cpuManagerPolicy",
};

pub fn describe<'a>(worker: &Object<'a>, _: Write<'_, 'a>) -> Vec<Pool<'a>> {
    let describe_pool = |json: &Json<'a>| {
        let entry = Entry::new(&LAYOUT, json);
        let (version, kubelet) = (entry.input(LAYOUT.version), entry.input(LAYOUT.kubelet));
        let key = entry.input("nodeAgentSecretName");
        let mut inputs = entry.core(&LAYOUT, &version, &kubelet);
        for input in inputs.iter_mut().filter(|_| !entry.is_in_place) {
            // A rolling pool's hash has the key in place of these. The older recipe, which has
            // no key, hashes them all but kubelet's.
            let weaker = match (key.value.is_set(), input.path.starts_with(LAYOUT.kubelet)) {
                (_, true) => Effect::Restart,
                (true, false) => Effect::NewOnly,
                (false, false) => continue,
            };
            *input = input
                .clone()
                .causes(weaker, Certainty::Likely)
                .hashed(false);
        }
        inputs.push(entry.updates(key));
        inputs.extend(provider::inputs(&entry, worker.at("spec.type").text()));
        inputs.extend(entry.restarts(version, kubelet));
        entry.into_pool(inputs)
    };
    worker
        .at(LAYOUT.list)
        .items()
        .iter()
        .map(describe_pool)
        .collect()
}

/// Only warns: the writer is gardenlet, and a denial would stall its reconcile.
pub fn remark(review: &mut Review<'_, '_>) {
    let Some(old) = &review.old else { return };
    for (path, text) in
        in_place::violations(old, &review.new, &LAYOUT, review.new.at("spec.type").text())
    {
        review.report.warn_at(Rule::InPlaceImmutable, &path, text);
    }
}
