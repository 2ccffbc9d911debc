//! What others wrote to the stored object, which `kubectl apply` leaves in place.

use poolwarden::keys;
use serde_json::{Map, Value};

use super::{borrow, is_live};

const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

/// Labels and annotations that controllers and deployment tools write. A `*` is any rest.
const WRITTEN_BY_OTHERS: &[&str] = &[
    keys::APPROVE_ROLLOUT,
    keys::CREDENTIALS_HASH,
    keys::ROLLOUT_HASH,
    "actions.github.com/change-hash",
    "actions.github.com/enterprise",
    "actions.github.com/integrity-hash",
    "actions.github.com/organization",
    "actions.github.com/repository",
    "actions.github.com/runner-group-name",
    "actions.github.com/runner-scale-set-name",
    "app.kubernetes.io/managed-by",
    "argocd.argoproj.io/instance",
    "argocd.argoproj.io/tracking-id",
    "helm.toolkit.fluxcd.io/*",
    "hypershift.openshift.io/canonical-data-plane-images",
    "hypershift.openshift.io/nodePool*",
    "hypershift.openshift.io/nodepool-supports-kubevirt-topology-spread-constraints",
    "kustomize.toolkit.fluxcd.io/name",
    "kustomize.toolkit.fluxcd.io/namespace",
    "meta.helm.sh/*",
    "referenced-resource.hypershift.openshift.io/*",
    "runner-scale-set-id",
];

/// Adds to `new` what the stored object would keep. Tells whether that went beyond
/// the status and the server's own metadata, which every update keeps.
pub(super) fn carry_over(kind: &str, new: &mut Value, old: &Value) -> bool {
    let has_status = |object: &Value| {
        object["status"]
            .as_object()
            .is_some_and(|status| !status.is_empty())
    };
    // Between two manifests, or in an edited copy, whatever is absent was removed.
    let is_merged = !is_edited_copy(new) && (is_live(old) || (has_status(old) && !has_status(new)));
    if has_status(old) {
        new["status"] = old["status"].clone();
    }
    for key in ["uid", "deletionTimestamp"] {
        borrow(new, old, &["metadata", key]);
    }
    if !is_merged {
        return false;
    }
    let record = last_applied(old);
    let mut has_kept = keep_finalizers(new, old, record.as_ref());
    borrow(new, old, &["metadata", "ownerReferences"]);
    has_kept |= match &record {
        Some(record) => keep_unrecorded(new, old, record),
        None => keep_known_metadata(new, old) | keep_known_fields(kind, new, old),
    };
    has_kept | keep_cluster_tag(new, old)
}

/// `kubectl get`, then an edit: the manifest already has all that should stay.
pub(super) fn is_edited_copy(new: &Value) -> bool {
    !new["metadata"]["resourceVersion"].is_null()
}

pub(super) fn last_applied(old: &Value) -> Option<Value> {
    serde_json::from_str(old["metadata"]["annotations"][LAST_APPLIED].as_str()?)
        .ok()
        .filter(Value::is_object)
}

fn keep_finalizers(new: &mut Value, old: &Value, record: Option<&Value>) -> bool {
    let finalizers = |object: &Value| {
        object["metadata"]["finalizers"]
            .as_array()
            .cloned()
            .unwrap_or_default()
    };
    let (mut wanted, applied) = (finalizers(new), record.map(finalizers).unwrap_or_default());
    let kept: Vec<Value> = finalizers(old)
        .into_iter()
        .filter(|name| !wanted.contains(name) && !applied.contains(name))
        .collect();
    let Some(Value::Object(metadata)) = new.get_mut("metadata").filter(|_| !kept.is_empty()) else {
        return false;
    };
    // `finalizers: []` is how people clear them.
    if wanted.is_empty() && metadata.contains_key("finalizers") {
        return false;
    }
    wanted.extend(kept);
    metadata.insert("finalizers".into(), wanted.into());
    true
}

/// kubectl's three-way merge: only what it applied last time can be removed. Lists go as a whole.
fn keep_unrecorded(new: &mut Value, old: &Value, record: &Value) -> bool {
    let mut has_kept = false;
    for section in ["labels", "annotations"] {
        let (stored, applied) = (&old["metadata"][section], &record["metadata"][section]);
        let keys = stored.as_object().into_iter().flat_map(Map::keys);
        for key in keys.filter(|key| *key != LAST_APPLIED && applied.get(key).is_none()) {
            has_kept |= borrow(new, old, &["metadata", section, key]);
        }
    }
    for section in ["spec", "data"] {
        if let Some(wanted) = new.get_mut(section) {
            has_kept |= merge(wanted, &old[section], &record[section]);
        }
    }
    has_kept
}

fn merge(new: &mut Value, old: &Value, record: &Value) -> bool {
    let (Value::Object(new), Value::Object(old)) = (new, old) else {
        return false;
    };
    let mut has_kept = false;
    for (key, stored) in old {
        if let Some(wanted) = new.get_mut(key) {
            has_kept |= merge(wanted, stored, &record[key]);
        } else if record.get(key).is_none() {
            new.insert(key.clone(), stored.clone());
            has_kept = true;
        }
    }
    has_kept
}

fn keep_known_metadata(new: &mut Value, old: &Value) -> bool {
    let is_known = |key: &&String| {
        WRITTEN_BY_OTHERS.iter().any(|known| {
            known
                .strip_suffix('*')
                .map_or(key == known, |prefix| key.starts_with(prefix))
        })
    };
    let mut has_kept = false;
    for section in ["labels", "annotations"] {
        for key in old["metadata"][section]
            .as_object()
            .into_iter()
            .flat_map(Map::keys)
            .filter(is_known)
        {
            has_kept |= borrow(new, old, &["metadata", section, key]);
        }
    }
    has_kept
}

/// The spec fields that controllers write.
fn keep_known_fields(kind: &str, new: &mut Value, old: &Value) -> bool {
    let spec = &new["spec"];
    let azure_image = &spec["platform"]["azure"]["image"];
    let paths: &[&str] = match kind {
        "RunnerDeployment" | "RunnerSet" => &["spec.replicas", "spec.effectiveTime"],
        "AutoscalingRunnerSet" if old["spec"]["runnerScaleSetName"] == old["metadata"]["name"] => {
            &["spec.runnerScaleSetName"]
        }
        "HostedCluster" => &[
            "spec.clusterID",
            "spec.infraID",
            "spec.platform.kubevirt.generateID",
        ],
        "NodePool" if spec["platform"]["azure"].is_object() && azure_image["imageID"].is_null() => {
            &[
                "spec.platform.azure.image.type",
                "spec.platform.azure.image.azureMarketplace.publisher",
                "spec.platform.azure.image.azureMarketplace.offer",
                "spec.platform.azure.image.azureMarketplace.sku",
                "spec.platform.azure.image.azureMarketplace.version",
            ]
        }
        "Shoot" if spec["hibernation"]["schedules"].is_array() => &["spec.hibernation.enabled"],
        _ => &[],
    };
    let mut has_kept = false;
    for path in paths {
        has_kept |= borrow(new, old, &path.split('.').collect::<Vec<_>>());
    }
    if kind == "NodePool" {
        // HyperShift's optional webhook puts in the cluster's release.
        has_kept |= borrow(new, old, &["spec", "release", "image"]);
    }
    has_kept
}

/// The HyperShift operator puts its own tag back into a HostedCluster's list.
fn keep_cluster_tag(new: &mut Value, old: &Value) -> bool {
    let Some(Value::Object(aws)) = new
        .pointer_mut("/spec/platform/aws")
        .filter(|_| old["kind"] == "HostedCluster")
    else {
        return false;
    };
    let is_cluster_tag = |tag: &Value| {
        tag["key"]
            .as_str()
            .is_some_and(|key| key.starts_with("kubernetes.io/cluster/"))
    };
    let stored = old["spec"]["platform"]["aws"]["resourceTags"]
        .as_array()
        .into_iter()
        .flatten();
    let Some((index, tag)) = stored.enumerate().find(|(_, tag)| is_cluster_tag(tag)) else {
        return false;
    };
    match aws
        .entry("resourceTags")
        .or_insert(Value::Array(Vec::new()))
    {
        Value::Array(tags) if !tags.iter().any(is_cluster_tag) => {
            tags.insert(index.min(tags.len()), tag.clone())
        }
        _ => return false,
    }
    true
}
