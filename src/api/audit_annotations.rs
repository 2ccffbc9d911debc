//! The forecast, and how a write got past the gate, as the API server's audit log gets it.

use std::cmp::Reverse;

use serde::Serialize;

use crate::base::limits::AUDIT_ANNOTATION_BYTES;
use crate::outcome::forecast::ForecastEntry;
use crate::outcome::verdict::Passage;

#[derive(Serialize)]
#[serde(rename_all = "kebab-case")]
pub struct AuditAnnotations {
    /// The token that approved the write.
    #[serde(skip_serializing_if = "Option::is_none")]
    approved: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    approved_by: Option<String>,
    /// The ids of the rules that would have refused someone who is not exempt.
    #[serde(skip_serializing_if = "String::is_empty")]
    bypassed: String,
    /// JSON, as a string.
    #[serde(skip_serializing_if = "String::is_empty")]
    forecast: String,
    /// How many entries it had no room for.
    #[serde(skip_serializing_if = "Option::is_none")]
    forecast_omitted: Option<String>,
}

impl AuditAnnotations {
    /// `None` if there is nothing to record.
    pub fn of(entries: &[ForecastEntry], passage: Option<&Passage>) -> Option<Self> {
        let mut entries = Vec::from_iter(entries);
        let mut fitting = first_that_fit(&entries);
        if fitting.len() < entries.len() {
            entries.sort_by_key(|entry| Reverse((entry.effect, entry.count.unwrap_or(u64::MAX))));
            fitting = first_that_fit(&entries);
        }
        let omitted = entries.len() - fitting.len();
        let forecast = (!entries.is_empty()).then(|| format!("[{}]", fitting.join(",")));
        let bypassed = passage.iter().flat_map(|it| &it.bypassed);
        (forecast.is_some() || passage.is_some()).then(|| AuditAnnotations {
            approved: passage.and_then(|it| it.token.clone()),
            approved_by: passage.and_then(|it| it.approver.clone()),
            bypassed: Vec::from_iter(bypassed.map(|rule| rule.id())).join(","),
            forecast: forecast.unwrap_or_default(),
            forecast_omitted: (omitted > 0).then(|| omitted.to_string()),
        })
    }
}

/// Each as JSON.
fn first_that_fit(entries: &[&ForecastEntry]) -> Vec<String> {
    // The opening bracket, and after each entry a comma or the closing one.
    let mut bytes = 1;
    let texts = entries
        .iter()
        .filter_map(|entry| serde_json::to_string(entry).ok());
    let fitting = texts.take_while(|text| {
        bytes += text.len() + 1;
        bytes <= AUDIT_ANNOTATION_BYTES
    });
    fitting.collect()
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;
    use crate::outcome::forecast::{Certainty, Effect};

    fn entry(effect: Effect, count: u64) -> ForecastEntry {
        ForecastEntry {
            pool: format!("pool-{count}"),
            effect,
            certainty: Certainty::Will,
            count: Some(count),
            deferred: false,
            fields: vec!["data".to_owned()],
            upstream: Default::default(),
        }
    }

    #[test]
    fn past_the_limit_the_strongest_and_largest_stay_and_the_rest_are_counted() {
        let mut entries = Vec::from_iter((1..10_000).map(|count| entry(Effect::NewOnly, count)));
        entries.push(entry(Effect::Replace, 0));
        let annotations = AuditAnnotations::of(&entries, None).unwrap();
        assert!(annotations.forecast.len() <= AUDIT_ANNOTATION_BYTES);
        let kept: Vec<Value> = serde_json::from_str(&annotations.forecast).unwrap();
        assert_eq!([&kept[0]["count"], &kept[1]["count"]], [0, 9_999]);
        assert_eq!(
            annotations.forecast_omitted,
            Some((10_000 - kept.len()).to_string())
        );

        let few = AuditAnnotations::of(&entries[..3], None).unwrap();
        assert_eq!(few.forecast, serde_json::to_string(&entries[..3]).unwrap());
        assert_eq!(few.forecast_omitted, None);
    }
}
