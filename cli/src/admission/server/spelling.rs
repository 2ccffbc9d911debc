//! Servers that decode into Go types write quantities and durations back in their own spelling:
//! `0.5` is stored as `"500m"`, `2m` as `"2m0s"`. Sending the first again changes nothing.

use poolwarden::printed_quantity;
use serde_json::Value;

use super::Counterparts;
use super::tables::{self, Respelled};

/// Where `new` spells a stored value differently, takes the stored spelling.
pub(super) fn adopt(new: &mut Value, old: &Value, old_is_live: bool) {
    let is_reencoded = tables::of(new).iter().any(|table| match table.respelled {
        Some(Respelled::Always) => true,
        Some(Respelled::IfLive) => old_is_live,
        None => false,
    });
    if let Some(spec) = new.get_mut("spec").filter(|_| is_reencoded) {
        visit(spec, &old["spec"], "", "spec");
    }
}

fn visit(new: &mut Value, old: &Value, parent: &str, key: &str) {
    match new {
        Value::Object(fields) => {
            // A provider's configuration is stored as written.
            for (name, child) in fields
                .iter_mut()
                .filter(|(name, _)| *name != "providerConfig")
            {
                visit(child, &old[name], key, name);
            }
        }
        Value::Array(items) => {
            let stored = Counterparts::new(old);
            for (index, item) in items.iter_mut().enumerate() {
                if let Some(old) = stored.of(index, item) {
                    visit(item, old, parent, key);
                }
            }
        }
        _ if new != old && is_stored_as(new, old, parent, key) => *new = old.clone(),
        _ => {}
    }
}

fn is_stored_as(new: &Value, old: &Value, parent: &str, key: &str) -> bool {
    let Some(old) = old.as_str() else {
        return false;
    };
    let new = new.as_str().map_or_else(|| new.to_string(), str::to_owned);
    let is_quantity = matches!(
        parent,
        "kubeReserved" | "systemReserved" | "evictionMinimumReclaim" | "limits" | "requests"
    ) || matches!(
        key,
        "containerLogMaxSize" | "sizeLimit" | "volumeSizeLimit" | "dockerVarRunVolumeSizeLimit"
    );
    let is_duration = parent == "evictionSoftGracePeriod"
        || (parent == "kubelet"
            && ["Age", "Period", "Timeout"]
                .iter()
                .any(|end| key.ends_with(end)));
    (is_quantity && printed_quantity(&new) == old)
        || (is_duration && seconds(&new).is_some_and(|length| Some(length) == seconds(old)))
}

/// A Go duration such as `1h30m`.
fn seconds(mut rest: &str) -> Option<f64> {
    let mut total = 0.0;
    while !matches!(rest, "" | "0") {
        let (number, after) = rest.split_at(rest.find(char::is_alphabetic)?);
        let (unit, after) = after.split_at(
            after
                .find(|c: char| !c.is_alphabetic())
                .unwrap_or(after.len()),
        );
        let (_, length) = [("ms", 0.001), ("s", 1.0), ("m", 60.0), ("h", 3600.0)]
            .into_iter()
            .find(|(name, _)| *name == unit)?;
        total += number.parse::<f64>().ok()? * length;
        rest = after;
    }
    Some(total)
}
