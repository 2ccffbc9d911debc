//! From the guest's reply to what the API server is told.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use json_patch::Patch;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Call, HostCall};

/// Kubewarden's answer to one request.
#[derive(Debug, Default)]
pub struct Outcome {
    pub allowed: bool,
    pub message: Option<String>,
    pub code: Option<u16>,
    pub warnings: Vec<String>,
    pub audit_annotations: BTreeMap<String, String>,
    /// Empty if nothing changes.
    pub patch: Patch,
    /// The whole object, if the guest returned one.
    pub mutated_object: Option<Value>,
    /// The guest's own bytes; empty after a guest error.
    pub reply: Vec<u8>,
    pub host_calls: Vec<HostCall>,
}

#[derive(Deserialize)]
struct Reply {
    accepted: bool,
    message: Option<String>,
    code: Option<u16>,
    mutated_object: Option<Value>,
    audit_annotations: Option<BTreeMap<String, String>>,
    warnings: Option<Vec<String>>,
}

impl Outcome {
    /// Reads the reply to a request that carried `object`.
    pub fn new(object: Option<&Value>, call: Call) -> Self {
        let parsed = call
            .reply
            .as_ref()
            .map_err(String::clone)
            .and_then(|bytes| {
                serde_json::from_slice(bytes).map_err(|error| format!("invalid response: {error}"))
            });
        let outcome = match parsed {
            Ok(reply) => Self::from_reply(object, reply),
            Err(error) => Self {
                message: Some(format!("internal server error: {error}")),
                code: Some(500),
                ..Self::default()
            },
        };
        Self {
            reply: call.reply.unwrap_or_default(),
            host_calls: call.host_calls,
            ..outcome
        }
    }

    fn from_reply(object: Option<&Value>, reply: Reply) -> Self {
        let patch = match (object, &reply.mutated_object) {
            (_, None) => Patch::default(),
            (Some(before), Some(after)) => json_patch::diff(before, after),
            (None, Some(_)) => {
                return Self {
                    message: Some("the policy mutates a request that has no object".to_owned()),
                    ..Self::default()
                };
            }
        };
        Self {
            allowed: reply.accepted,
            message: reply.message,
            code: reply.code,
            warnings: reply.warnings.unwrap_or_default(),
            audit_annotations: reply.audit_annotations.unwrap_or_default(),
            patch,
            mutated_object: reply.mutated_object,
            ..Self::default()
        }
    }

    /// What is left under `mode: monitor`: the warnings and audit annotations.
    pub fn monitored(self) -> Self {
        Self {
            allowed: true,
            message: None,
            code: None,
            ..self.without_mutation()
        }
    }

    /// Under `mutating: false`, a patch turns into a denial.
    pub fn forbidding_mutation(self) -> Self {
        if self.patch.is_empty() {
            return self;
        }
        Self {
            allowed: false,
            message: Some("the policy is configured to not allow mutations".to_owned()),
            code: None,
            ..self.without_mutation()
        }
    }

    fn without_mutation(self) -> Self {
        Self {
            patch: Patch::default(),
            mutated_object: None,
            ..self
        }
    }

    /// The `response` of an AdmissionReview.
    pub fn admission_response(&self, uid: &Value) -> Value {
        let mut response = json!({"uid": uid, "allowed": self.allowed});
        if !self.patch.is_empty() {
            response["patchType"] = json!("JSONPatch");
            response["patch"] = json!(BASE64_STANDARD.encode(json!(self.patch).to_string()));
        }
        if let Some(message) = &self.message {
            response["status"]["message"] = json!(message);
        }
        if let Some(code) = self.code {
            response["status"]["code"] = json!(code);
        }
        if !self.warnings.is_empty() {
            response["warnings"] = json!(self.warnings);
        }
        if !self.audit_annotations.is_empty() {
            response["auditAnnotations"] = json!(self.audit_annotations);
        }
        response
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outcome(object: Option<Value>, reply: Result<Value, &str>) -> Outcome {
        let call = Call {
            reply: reply
                .map(|reply| reply.to_string().into_bytes())
                .map_err(str::to_owned),
            host_calls: Vec::new(),
        };
        Outcome::new(object.as_ref(), call)
    }

    fn mutation() -> Result<Value, &'static str> {
        Ok(json!({"accepted": true, "mutated_object": {"b": 2}, "warnings": ["w"]}))
    }

    #[test]
    fn a_key_left_out_is_removed() {
        let outcome = outcome(Some(json!({"a": 1, "b": 2})), mutation());
        assert_eq!(
            json!(outcome.patch),
            json!([{"op": "remove", "path": "/a"}])
        );
    }

    #[test]
    fn an_equal_object_gives_no_patch() {
        let outcome = outcome(Some(json!({"b": 2})), mutation()).forbidding_mutation();
        assert_eq!(
            outcome.admission_response(&json!("1")),
            json!({"uid": "1", "allowed": true, "warnings": ["w"]})
        );
    }

    #[test]
    fn a_mutation_is_denied_without_an_object_or_permission() {
        assert!(!outcome(None, mutation()).allowed);
        let forbidden = outcome(Some(json!({})), mutation()).forbidding_mutation();
        assert!(!forbidden.allowed && forbidden.patch.is_empty());
    }

    #[test]
    fn a_guest_error_is_a_denial_that_only_monitor_mode_lifts() {
        for reply in [Err("trap"), Ok(json!({"warnings": []}))] {
            let outcome = outcome(None, reply);
            assert_eq!((outcome.allowed, outcome.code), (false, Some(500)));
            assert!(outcome.monitored().allowed);
        }
    }
}
