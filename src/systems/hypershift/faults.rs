//! What the CRDs accept and the operator stumbles over.

use super::builders::patch_operations;
use super::pull_secret;
use super::strategy::{PAUSED_UNTIL, RELEASE, Strategy, is_time, tag_version};
use crate::base::text::{is_go_false, is_go_true};
use crate::checks::faults::Faults;
use crate::json::path::member_path;
use crate::kube::object::Object;
use crate::kube::version::Version;
use crate::outcome::config_checks::ConfigCheck;

pub fn node_pool(pool: &Object<'_>) -> Faults {
    let mut faults = Faults::default();
    pause(pool, &mut faults);
    vm_patch(pool, &mut faults);
    let replace = pool.at("spec.management.replace");
    if Strategy::of(pool).replaces()
        && replace.get("strategy").text() == "RollingUpdate"
        && replace.get("rollingUpdate").is_null()
    {
        faults.add(ConfigCheck::RollingUpdate, "spec.management.replace.rollingUpdate", "is not set although the strategy is RollingUpdate, so the pool stops reconciling; add it");
    }
    if tag_version(pool.at(RELEASE)).is_some_and(|version| version < Version(4, 14, 0)) {
        faults.add(
            ConfigCheck::OldRelease,
            RELEASE,
            "looks older than 4.14, which stops the pool; use a supported release",
        );
    }
    faults
}

pub fn cluster(cluster: &Object<'_>) -> Faults {
    let mut faults = Faults::default();
    pause(cluster, &mut faults);
    vm_patch(cluster, &mut faults);
    if cluster.at(pull_secret::NAME).text().is_empty() {
        faults.add(
            ConfigCheck::NoPullSecret,
            pull_secret::NAME,
            "is not set, so every pool stops reconciling, scaling included; name the pull Secret",
        );
    }
    faults
}

fn pause(object: &Object<'_>, faults: &mut Faults) {
    let until = object.at(PAUSED_UNTIL).text();
    if !(until.is_empty() || is_go_true(until) || is_go_false(until) || is_time(until)) {
        faults.add(
            ConfigCheck::PausedUntil,
            PAUSED_UNTIL,
            "is neither \"true\", \"false\" nor an RFC 3339 time, so nothing is paused",
        );
    }
}

fn vm_patch(object: &Object<'_>, faults: &mut Faults) {
    const KEY: &str = "hypershift.openshift.io/kubevirt-vm-jsonpatch";
    let patch = object.annotation(KEY);
    let is_read = patch.is_set() && object.at("spec.platform.type").text() == "KubeVirt";
    if is_read && patch_operations(patch).is_none() {
        faults.add(
            ConfigCheck::VmPatch,
            &member_path("metadata.annotations", KEY),
            "is no JSON list of patch operations, so no machine template can be built; correct or remove it",
        );
    }
}
