//! What Karpenter's own hash tells apart. It hashes typed Go values, with lists as sets.

use std::collections::BTreeMap;

use crate::describe::format::model::Form;
use crate::describe::forms::normalise;
use crate::describe::pool::Value;
use crate::json::Json;
use crate::kube::quantity;

/// Order does not count, and two equal items cancel out. Empty and zero values stay, except in
/// the few fields that are no pointers in Go. Not for maps with free keys, such as tags.
pub fn karpenter_hashed<'a>(value: &Json<'a>) -> Json<'a> {
    if let Json::List(items) = value {
        let mut unpaired = BTreeMap::new();
        for item in items.iter().map(karpenter_hashed) {
            let text = item.to_json();
            if unpaired.remove(&text).is_none() {
                unpaired.insert(text, item);
            }
        }
        return Json::list(unpaired.into_values());
    }
    value.rewrite(|key, member| match key {
        "rootVolume" => member.when(member.is_true()),
        "value" => member.pruned(),
        "volumeSize" if member.is_set() => quantity::printed(member),
        "cacheDuration" | "cpuCFSQuotaPeriod" | "serveStaleDuration" => duration(member),
        "evictionSoftGracePeriod" => member.rewrite(|_, period| duration(period)),
        _ => karpenter_hashed(member),
    })
}

/// A Go duration in nanoseconds. Anything else, such as `Never`, stays as it is.
pub fn duration<'a>(value: &Json<'a>) -> Json<'a> {
    nanoseconds(value.text()).map_or_else(|| value.clone(), Json::Int)
}

fn nanoseconds(text: &str) -> Option<i64> {
    let is_numeric = |letter: char| letter.is_ascii_digit() || letter == '.';
    let mut total = (!text.is_empty()).then_some(0_i64)?;
    let mut rest = if text == "0" { "" } else { text };
    while !rest.is_empty() {
        let (number, after) = rest.split_at_checked(rest.find(|it| !is_numeric(it))?)?;
        let (unit, after) =
            after.split_at_checked(after.find(is_numeric).unwrap_or(after.len()))?;
        let mut scale: i64 = match unit {
            "ns" => 1,
            "us" | "µs" => 1_000,
            "ms" => 1_000_000,
            "s" => 1_000_000_000,
            "m" => 60_000_000_000,
            "h" => 3_600_000_000_000,
            _ => return None,
        };
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        total = total.checked_add(whole.parse::<i64>().ok()?.checked_mul(scale)?)?;
        for digit in fraction.chars() {
            scale /= 10;
            total = total.checked_add(scale * i64::from(digit.to_digit(10)?))?;
        }
        rest = after;
    }
    Some(total)
}

pub fn only_zero_values<'a>(old: &Value<'a>, new: &Value<'a>) -> Option<&'static str> {
    let [old, new] =
        [old, new].map(|it| normalise(it.normal(), &[Form::ZeroIsAbsent], it.functions));
    (old == new).then_some(
        "this looks like no change, but Karpenter tells an empty, zero or false value from an absent one; keep the old spelling to keep the nodes",
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_are_read_as_go_reads_them() {
        for (text, seconds) in [
            ("0", 0),
            ("0s", 0),
            ("1h30m", 5400),
            ("1.5h", 5400),
            ("2000ms", 2),
        ] {
            assert_eq!(nanoseconds(text), Some(seconds * 1_000_000_000), "{text}");
        }
        for text in ["", "Never", "5", "h", "1d", "1.2.3s", "99999999999h"] {
            assert_eq!(nanoseconds(text), None, "{text}");
        }
    }
}
