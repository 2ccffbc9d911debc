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
        Json::Map(members) if is_go_map(key) && members.is_empty() => {
            absent_if(spelling == Spelling::Ignored)
        }
        Json::Map(_) if is_quantity_map(key) => Some(value.rewrite(|_, value| quantity(value))),
        Json::Map(_) if is_go_map(key) => None,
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
