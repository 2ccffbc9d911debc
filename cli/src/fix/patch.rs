//! Separates what the policy changed from what was filled in for it.

use serde_json::Value;

/// Does to `written` what turned `sent` into `stored`, and nothing else.
pub(super) fn apply(written: &mut Value, sent: &Value, stored: &Value) {
    match (sent, stored) {
        _ if sent == stored => {}
        (Value::Object(before), Value::Object(after))
            if written.is_object() || written.is_null() =>
        {
            for (key, value) in after {
                match before.get(key) {
                    Some(earlier) if earlier == value => {}
                    Some(earlier) => apply(&mut written[key], earlier, value),
                    None => written[key] = value.clone(),
                }
            }
            if let Value::Object(fields) = written {
                fields.retain(|key, _| after.contains_key(key) || !before.contains_key(key));
            }
        }
        (Value::Array(before), Value::Array(after)) => match written {
            Value::Array(items) if items.len() == before.len() && before.len() == after.len() => {
                for (item, (earlier, value)) in items.iter_mut().zip(before.iter().zip(after)) {
                    apply(item, earlier, value);
                }
            }
            _ => {
                let own = written.as_array().map(Vec::as_slice).unwrap_or_default();
                *written = after
                    .iter()
                    .filter(|item| own.contains(item) || !before.contains(item))
                    .cloned()
                    .collect();
            }
        },
        _ => *written = stored.clone(),
    }
}
