//! When ARC takes two specs for equal. Both of its APIs hash the decoded Go value, in which
//! the zero of a plain field equals absence, and the zero of a pointer does not.

use crate::describe::pool::Value;
use crate::json::Json;
use crate::json::rewrite::Amendment;
use crate::kube::quantity::{self, is_quantity_map};

const RESPELLED: &str = "only the spelling differs (an empty list or map, or a quantity), which ARC can take for a change; restore the old spelling to avoid it";

/// The value as Go reads it. **Hashes are made of this form.**
pub fn arc_decoded<'a>(value: &Json<'a>) -> Json<'a> {
    normal(value, Spelling::Ignored)
}

/// The same with its spellings, which roll some ARC versions only. **Tokens are made of it.**
pub fn arc_spelled<'a>(value: &Json<'a>) -> Json<'a> {
    normal(value, Spelling::Kept)
}

/// Only the empty strings that Go keeps behind a pointer and [`arc_decoded`] drops all the same.
/// With nothing else in it, this form leaves the token of every other edit as it is.
pub fn arc_empty_pointers<'a>(value: &Json<'a>) -> Json<'a> {
    // Few pods have an empty string at all, and that is quicker to tell.
    empty_pointers("", &value.when(value.has_empty_text()))
}

/// Whether a pod's own `resources`, which is a pointer unlike a container's, is there and empty.
pub fn arc_empty_resources<'a>(value: &Json<'a>) -> Json<'a> {
    Json::Flag(true).when(value.is_set() && value.pruned().is_null())
}

fn empty_pointers<'a>(parent: &str, value: &Json<'a>) -> Json<'a> {
    let mut items = Vec::new();
    for item in value.items() {
        let found = empty_pointers(parent, item);
        if found.is_set() {
            items.push(found.with(&["name"], item.get("name").clone()));
        }
    }
    let mut members = Vec::new();
    for (key, member) in value.members() {
        let found = match member {
            Json::Text(text) => member.when(text.is_empty() && is_dropped_pointer(parent, key)),
            _ if is_go_map(key) => Json::Null,
            _ => empty_pointers(key, member),
        };
        if found.is_set() {
            members.push((key.clone(), found));
        }
    }
    match (items.is_empty(), members.is_empty()) {
        (false, _) => Json::list(items),
        (_, false) => Json::map(members),
        _ => Json::Null,
    }
}

pub fn only_respelled<'a>(old: &Value<'a>, new: &Value<'a>) -> Option<&'static str> {
    (arc_decoded(&old.written) == arc_decoded(&new.written)).then_some(RESPELLED)
}

/// Whether an empty list or map, and the way a quantity is written, count.
#[derive(Clone, Copy, PartialEq)]
enum Spelling {
    Ignored,
    Kept,
}

fn normal<'a>(value: &Json<'a>, spelling: Spelling) -> Json<'a> {
    value.amended(amend("", "", value, spelling))
}

fn amend<'a>(parent: &str, key: &str, value: &Json<'a>, spelling: Spelling) -> Amendment<'a> {
    let absent_if = |condition: bool| condition.then_some(Json::Null);
    let quantity = |value: &Json<'a>| match spelling {
        Spelling::Ignored => quantity::amount(value),
        Spelling::Kept => quantity::written(value),
    };
    let fields =
        |map: &Json<'a>| map.amend_members(&mut |field, value| amend(key, field, value, spelling));
    match value {
        Json::List(items) if items.is_empty() => absent_if(spelling == Spelling::Ignored),
        Json::List(_) => value.amend_items(&fields),
        Json::Map(members) if is_go_map(key) => match members.is_empty() {
            true => absent_if(spelling == Spelling::Ignored),
            false => is_quantity_map(key).then(|| value.rewrite(|_, value| quantity(value))),
        },
        Json::Map(_) => {
            let amendment = fields(value);
            let is_empty = amendment.as_ref().unwrap_or(value).members().is_empty();
            absent_if(is_empty && is_plain_struct(key)).or(amendment)
        }
        _ if is_quantity(key) => Some(quantity(value)),
        Json::Text(text) => absent_if(text.is_empty() && !is_text_pointer(key)),
        Json::Flag(false) => absent_if(is_plain_flag(parent, key)),
        Json::Int(0) => absent_if(is_plain_number(key)),
        _ => None,
    }
}

fn is_quantity(key: &str) -> bool {
    matches!(
        key,
        "divisor" | "dockerVarRunVolumeSizeLimit" | "sizeLimit" | "volumeSizeLimit"
    )
}

fn is_go_map(key: &str) -> bool {
    is_quantity_map(key)
        || matches!(
            key,
            "annotations"
                | "counters"
                | "gauges"
                | "histograms"
                | "labels"
                | "matchLabels"
                | "nodeSelector"
                | "volumeAttributes"
        )
}

fn is_plain_struct(key: &str) -> bool {
    matches!(
        key,
        "dockerdContainerResources" | "metadata" | "resources" | "secretRef" | "spec"
    )
}

fn is_text_pointer(key: &str) -> bool {
    matches!(
        key,
        "dockerRegistryMirror"
            | "runtimeClassName"
            | "storageClassName"
            | "volumeAttributesClassName"
            | "volumeStorageMedium"
    )
}

/// The pointers to strings of a pod that [`is_text_pointer`], being stored, cannot take in.
fn is_dropped_pointer(parent: &str, key: &str) -> bool {
    match key {
        "restartPolicy" => parent != "spec",
        "fsType" => matches!(parent, "azureDisk" | "csi"),
        "kind" | "cachingMode" => parent == "azureDisk",
        "name" | "signerName" => parent == "clusterTrustBundle",
        "namespace" => parent == "dataSourceRef",
        "type" => parent == "hostPath",
        "value" => parent == "options",
        _ => matches!(
            key,
            "apiGroup"
                | "fsGroupChangePolicy"
                | "gmsaCredentialSpec"
                | "gmsaCredentialSpecName"
                | "hostnameOverride"
                | "initiatorName"
                | "localhostProfile"
                | "mountPropagation"
                | "nodeAffinityPolicy"
                | "nodeTaintsPolicy"
                | "preemptionPolicy"
                | "procMount"
                | "recursiveReadOnly"
                | "resourceClaimName"
                | "resourceClaimTemplateName"
                | "runAsUserName"
                | "seLinuxChangePolicy"
                | "stopSignal"
                | "supplementalGroupsPolicy"
                | "volumeMode"
        ),
    }
}

fn is_plain_flag(parent: &str, key: &str) -> bool {
    match key {
        "readOnly" => !matches!(parent, "azureDisk" | "csi"),
        _ => matches!(
            key,
            "hostIPC" | "hostNetwork" | "hostPID" | "stdin" | "stdinOnce" | "tty"
        ),
    }
}

fn is_plain_number(key: &str) -> bool {
    matches!(
        key,
        "failureThreshold"
            | "hostPort"
            | "initialDelaySeconds"
            | "periodSeconds"
            | "successThreshold"
            | "timeoutSeconds"
    )
}
