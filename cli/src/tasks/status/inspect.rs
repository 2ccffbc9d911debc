//! One stored object, as rows.

use poolwarden::{KindInfo, Settings};
use serde_json::Value;

use super::audit::Auditor;
use super::rows::{Identity, Row, State, Survey};
use super::{deletion, rollout, signs};
use crate::estimate::fleet::Fleet;
use crate::estimate::object::Object;

pub(super) struct Inspector<'a> {
    pub fleet: &'a Fleet<'a>,
    /// `None` leaves out all that is not about rollouts: faults, credentials and freezes.
    pub auditor: Option<Auditor<'a>>,
}

impl Inspector<'_> {
    pub fn inspect(
        &mut self,
        (identity, mut object): (Identity, Value),
        (kind, settings): (&KindInfo<'_>, &Settings),
        survey: &mut Survey,
    ) {
        let mut reasons = deletion::reasons(&identity, &object);
        if !kind.labels.is_empty() {
            // These are of interest only while they cannot go.
            (survey.objects).extend((!reasons.is_empty()).then(|| Row::of(identity, reasons)));
            return;
        }
        signs::drop_expired_holds(&identity, &mut object, self.fleet.now);
        if let Some(auditor) = self.auditor.as_mut().filter(|_| reasons.is_empty()) {
            reasons = auditor.reasons(&identity, &object, survey);
        }
        let pools = poolwarden::pools(&object.to_string(), settings).unwrap_or_else(|error| {
            if !reasons.iter().any(|reason| reason.state == State::Faulty) {
                reasons
                    .push(State::Faulty.of(&identity, format!("its pools are unknown: {error}")));
            }
            Vec::new()
        });
        if pools.is_empty() {
            (survey.objects).extend((!reasons.is_empty()).then(|| Row::of(identity, reasons)));
            return;
        }
        let freeze = (self.auditor.as_mut()).and_then(|it| it.freeze(&identity, &object));
        let object = Object::new(object, &[]);
        for pool in pools {
            let described = (pool.name.as_str(), pool.hold.as_deref());
            let mut row = rollout::of_pool((&identity, &object), described, self.fleet, survey);
            row.add(reasons.iter().cloned());
            survey.pools.push(Row {
                pool: Some(pool.name),
                count: pool.count,
                hash: Some(pool.hash),
                freeze: freeze.clone(),
                ..row
            });
        }
    }
}
