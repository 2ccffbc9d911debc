//! What Gardener fills into a Shoot beyond constants.

use serde_json::{Value, json};

use super::{Counterparts, borrow, set_absent};

const RESERVED: [&str; 3] = ["kubernetes", "kubelet", "kubeReserved"];

/// Completes versions, images and reservations from the old Shoot.
/// Tells whether the server would ask the CloudProfile, which is out of sight here.
pub(super) fn complete(new: &mut Value, old: Option<&Value>) -> bool {
    let old = old.map_or(&Value::Null, |old| &old["spec"]);
    let Some(spec) = new.get_mut("spec") else {
        return false;
    };
    // Only an operator who sizes reservations by machine type leaves the Shoot's own unset.
    let has_reservation = |owner: &Value| !owner["kubernetes"]["kubelet"]["kubeReserved"].is_null();
    let reserves_by_machine = !has_reservation(old) && !has_reservation(spec);

    let mut asks_profile = complete_version(
        spec.pointer_mut("/kubernetes/version"),
        &old["kubernetes"]["version"],
    );
    let old_pools = Counterparts::new(&old["provider"]["workers"]);
    for (index, pool) in pools(spec).enumerate() {
        let old_pool = old_pools.of(index, pool).unwrap_or(&Value::Null);
        asks_profile |= complete_version(
            pool.pointer_mut("/kubernetes/version"),
            &old_pool["kubernetes"]["version"],
        );
        asks_profile |= complete_image(pool, old_pool);
        borrow(pool, old_pool, &["machine", "architecture"]);
        for resource in ["cpu", "memory", "pid"]
            .into_iter()
            .filter(|_| reserves_by_machine)
        {
            asks_profile |= borrow(pool, old_pool, &[&RESERVED[..], &[resource]].concat());
        }
    }
    asks_profile
}

/// The kubelet defaults that depend on other kubelet fields.
pub(super) fn derive_kubelet_defaults(shoot: &mut Value) {
    let Some(spec) = shoot.get_mut("spec") else {
        return;
    };
    let limit_swap = |kubelet: &mut Value| {
        let allows_swap = |kubelet: &Value| {
            kubelet["featureGates"]["NodeSwap"] == true && kubelet["failSwapOn"] == false
        };
        if allows_swap(kubelet) {
            set_absent(
                kubelet,
                &["memorySwap", "swapBehavior"],
                &json!("LimitedSwap"),
            );
        }
    };
    if let Some(kubelet) = kubelet_of(spec) {
        limit_swap(kubelet);
        if kubelet.get("maxParallelImagePulls").and_then(Value::as_u64) >= Some(2) {
            set_absent(kubelet, &["serializeImagePulls"], &json!(false));
        }
    }
    pools(spec).filter_map(kubelet_of).for_each(limit_swap);
}

fn pools(spec: &mut Value) -> impl Iterator<Item = &mut Value> {
    spec.pointer_mut("/provider/workers")
        .and_then(Value::as_array_mut)
        .into_iter()
        .flatten()
}

fn kubelet_of(spec_or_pool: &mut Value) -> Option<&mut Value> {
    spec_or_pool.pointer_mut("/kubernetes/kubelet")
}

/// `1.32` becomes the newest patch on offer, for which the old one is the best guess.
/// Tells whether the version was partial.
fn complete_version(version: Option<&mut Value>, old: &Value) -> bool {
    let Some(Value::String(version)) = version else {
        return false;
    };
    let is_partial = version.split('.').count() < 3;
    if let Some(old) = old
        .as_str()
        .filter(|old| is_partial && old.starts_with(&format!("{version}.")))
    {
        old.clone_into(version);
    }
    is_partial
}

/// An omitted image or image version stays as it was. Tells whether one is still to be chosen.
fn complete_image(pool: &mut Value, old_pool: &Value) -> bool {
    let old_image = &old_pool["machine"]["image"];
    borrow(pool, old_pool, &["machine", "image"]);
    let Some(image) = pool.pointer_mut("/machine/image") else {
        return true;
    };
    let is_same_image = image.get("name") == old_image.get("name");
    let old_version = if is_same_image {
        &old_image["version"]
    } else {
        &Value::Null
    };
    set_absent(image, &["version"], old_version);
    image.get("version").is_none() || complete_version(image.get_mut("version"), old_version)
}
