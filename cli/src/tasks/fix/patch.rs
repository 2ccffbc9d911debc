//! Separates what the policy changed from what was filled in for it.

use std::collections::HashSet;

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
                let own: HashSet<_> = written.as_array().into_iter().flatten().collect();
                let before: HashSet<_> = before.iter().collect();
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
