//! Lets a front end report what admission cannot see, such as a controller's upgrade.

use crate::outcome::forecast::{Certainty, Effect, ForecastEntry, UpstreamValues};
use crate::outcome::rules::{Action, Rule};
use crate::outcome::verdict::Finding;

impl Finding {
    /// A warning about a field, with one line of help.
    pub fn warning(rule: Rule, path: String, message: String, help: &str) -> Self {
        Self {
            rule,
            action: Action::Warn,
            path,
            message,
            help: vec![help.into()],
            size_words: Default::default(),
        }
    }
}

impl ForecastEntry {
    /// A whole pool goes away because of this field.
    pub fn removal(pool: &str, count: Option<u64>, certainty: Certainty, field: &str) -> Self {
        Self {
            pool: pool.into(),
            effect: Effect::Remove,
            certainty,
            count,
            deferred: false,
            fields: vec![field.into()],
            upstream: UpstreamValues::new(),
        }
    }
}
