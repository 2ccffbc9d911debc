//! Where a spec with a pod in it holds quantities.

use super::{Json, Member};

/// How many values of a spec are read as quantities.
pub fn count(value: &Json<'_>) -> usize {
    let of_member = |(key, value): &Member<'_>| match value {
        Json::Map(members) if is_quantity_map(key) => members.len(),
        _ if value.is_container() => count(value),
        _ => usize::from(is_quantity(key)),
    };
    let in_items = value.items().iter().map(count);
    in_items.chain(value.members().iter().map(of_member)).sum()
}

pub fn is_quantity(key: &str) -> bool {
    matches!(
        key,
        "divisor" | "dockerVarRunVolumeSizeLimit" | "sizeLimit" | "volumeSizeLimit"
    )
}

pub fn is_quantity_map(key: &str) -> bool {
    matches!(key, "limits" | "overhead" | "requests")
}
