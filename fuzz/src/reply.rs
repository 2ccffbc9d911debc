//! The reply to `validate`, as strictly as Kubewarden and the API server read it.

use std::collections::BTreeMap;

use poolwarden::lookup::Lookups;
use poolwarden::{Verdict, limits, protocol};
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Reply {
    pub accepted: bool,
    pub message: Option<String>,
    #[serde(default)]
    pub warnings: Vec<String>,
    #[serde(default)]
    pub audit_annotations: BTreeMap<String, String>,
    pub mutated_object: Option<Box<RawValue>>,
}

impl Reply {
    /// Asks the policy, and panics unless the reply is well formed.
    pub fn to(payload: &[u8], lookups: &mut dyn Lookups) -> Self {
        let bytes = protocol::validate(payload, lookups);
        let reply: Reply = serde_json::from_slice(&bytes).expect("a well-formed reply");
        if !reply.accepted {
            assert!(reply.message.is_some(), "a denial without a reason");
            assert!(reply.mutated_object.is_none(), "a denial with a mutation");
        }
        for warning in &reply.warnings {
            let is_command = warning.contains("] kubectl ");
            assert!(is_command || warning.chars().count() <= limits::WARNING_CHARS);
            assert!(!warning.contains(char::is_control), "{warning:?}");
        }
        reply
    }

    pub fn assert_tells(&self, verdict: &Verdict) {
        assert_eq!(self.accepted, verdict.allowed());
        assert_eq!(self.warnings, verdict.warnings());
        if !self.accepted {
            assert_eq!(self.message, verdict.denial());
        }
        let mutated = self.mutated_object.as_deref().map(RawValue::get);
        assert_eq!(mutated, verdict.mutated.as_deref());
        let forecast = self.audit_annotations.get("forecast");
        let forecast: Value = serde_json::from_str(forecast.map_or("[]", |json| json)).unwrap();
        assert_eq!(forecast, serde_json::to_value(&verdict.forecast).unwrap());
    }
}
