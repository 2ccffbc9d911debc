//! Values that SOPS has encrypted, and that Flux decrypts before it applies an object.

use serde_json::Value;

use crate::render::job::{Omission, Omissions};

/// What stands for each encrypted value. SOPS writes another ciphertext each time, so comparing
/// those would forecast changes that do not happen.
const PLACEHOLDER: &str = "encrypted";

pub(super) fn is_encrypted(value: &str) -> bool {
    value.contains("ENC[AES256_GCM,")
}

/// Takes the ciphertexts out of an object, and says what that leaves unknown.
pub(crate) fn mask(object: &mut Value) -> Omissions {
    if (object.as_object_mut().and_then(|it| it.remove("sops"))).is_none() {
        return Omissions::new();
    }
    let (mut fingerprint, mut pending) = (String::new(), vec![object]);
    while let Some(value) = pending.pop() {
        match value {
            Value::Object(fields) => pending.extend(fields.values_mut()),
            Value::Array(items) => pending.extend(items),
            Value::String(text) if is_encrypted(text) => {
                fingerprint += &std::mem::replace(text, PLACEHOLDER.into());
            }
            _ => {}
        }
    }
    let omission = Omission::Unresolved {
        may_be_size: fingerprint.contains("type:int"),
        fingerprint,
    };
    Omissions::from([("some of its values are encrypted".into(), omission)])
}
