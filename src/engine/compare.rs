//! Compares the two sides of a write, pool by pool.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::contrast::{Contrasts, Field};
use super::{Certainty, Effect, Entry, Impact, Pool, Timing, Unit};
use crate::json::Json;
use crate::object::Write;
use crate::registry::Describe;

/// One input that differs.
pub struct Change {
    pub impact: Impact,
    pub held: Option<&'static str>,
    pub needs_approval: bool,
    pub fields: Rc<[Field]>,
    pub note: Option<&'static str>,
    pub advice: Option<&'static str>,
}

/// What a write does to one pool.
pub struct Rollout {
    pub pool: Rc<str>,
    pub unit: Unit,
    pub count: Option<u64>,
    /// The strongest of the changes' impacts.
    pub impact: Impact,
    pub changes: Vec<Change>,
    pub notes: Vec<(Effect, &'static str)>,
    upstream: BTreeMap<&'static str, String>,
}

/// The affected pools, matched by name. A pool that is new affects nothing.
pub fn compare<'a>(old: &[Pool<'a>], new: &[Pool<'a>]) -> Vec<Rollout> {
    let mut positions = BTreeMap::new();
    positions.extend(new.iter().map(|pool| &*pool.name).zip(0..));
    let mut contrasts = Contrasts::default();
    let mut rollouts = Vec::new();
    for old in old {
        let position: Option<&usize> = positions.get(&*old.name);
        rollouts.extend(match position.and_then(|at| new.get(*at)) {
            Some(new) => changed(old, new, &mut contrasts),
            None => removed(old),
        });
    }
    rollouts
}

/// The rollouts of a write as it stands.
pub fn of_write(write: Write<'_, '_>, describe: Describe) -> Vec<Rollout> {
    let rollouts = |old| compare(&describe(old, write), &describe(write.new, write));
    write.old.map(rollouts).unwrap_or_default()
}

/// The rollouts from an edit of an object that pools refer to. `describe` gets a stand-in for
/// each side's content, so that the content itself can reach no message.
pub fn referenced_edit(describe: &dyn Fn(&Json<'static>) -> Vec<Pool<'static>>) -> Vec<Rollout> {
    compare(&describe(&Json::Flag(false)), &describe(&Json::Flag(true)))
}

fn changed<'p, 'a>(
    old: &'p Pool<'a>,
    new: &'p Pool<'a>,
    contrasts: &mut Contrasts<'p, 'a>,
) -> Option<Rollout> {
    let pairs = old.inputs.iter().zip(&new.inputs);
    debug_assert!(old.inputs.len() == new.inputs.len());
    debug_assert!(pairs.clone().all(|(old, new)| old.path == new.path));
    let mut changes: Vec<Change> = Vec::new();
    for (position, (before, after)) in pairs.enumerate() {
        let Some(impact) = after.impact else { continue };
        let Some(contrast) = contrasts.of(position, before, after) else {
            continue;
        };
        let certainty = contrast.certainty.unwrap_or(impact.certainty);
        let impact = Impact {
            certainty,
            ..impact
        };
        // Advice is costly, and is worded only if each of an effect's surest changes has some.
        let is_moot = changes.iter().any(|other| {
            other.impact.effect == impact.effect
                && (other.impact > impact || (other.impact == impact && other.advice.is_none()))
        });
        let advise = after.advise.filter(|_| !is_moot);
        changes.push(Change {
            impact,
            held: match after.timing {
                // What never reaches running members is not waiting for anything.
                Timing::WithPool => new.held.filter(|_| impact.effect != Effect::NewOnly),
                Timing::Now => None,
                Timing::Held(reason) => Some(reason),
            },
            needs_approval: after.needs_approval(),
            fields: contrast.fields,
            note: after.note,
            advice: advise.and_then(|advise| advise(before, after)),
        });
    }
    let mut rollout = Rollout::new(new, changes)?;
    // An unknown side could be any size, so the other is no bound.
    rollout.count = old.count.zip(new.count).map(|(old, new)| old.max(new));
    rollout.upstream = new
        .upstream
        .as_ref()
        .map(|compute| compute())
        .unwrap_or_default();
    Some(rollout)
}

fn removed(pool: &Pool<'_>) -> Option<Rollout> {
    let change = Change {
        impact: Impact {
            effect: Effect::Remove,
            certainty: Certainty::Will,
        },
        held: pool.held,
        needs_approval: true,
        fields: Rc::new([Field {
            path: pool.path.as_deref()?.to_owned(),
            values: None,
        }]),
        note: Some(
            "a pool that is removed or renamed loses all its nodes; restore its name to keep them",
        ),
        advice: None,
    };
    Rollout::new(pool, vec![change])
}

impl Rollout {
    fn new(pool: &Pool<'_>, changes: Vec<Change>) -> Option<Self> {
        Some(Rollout {
            impact: changes.iter().map(|change| change.impact).max()?,
            pool: pool.name.clone(),
            unit: pool.unit,
            count: pool.count,
            changes,
            notes: pool.notes.clone(),
            upstream: BTreeMap::new(),
        })
    }

    /// The changes that have exactly this impact.
    pub fn with_impact(&self, impact: Impact) -> impl Iterator<Item = &Change> {
        self.changes
            .iter()
            .filter(move |change| change.impact == impact)
    }

    /// What holds this impact, if none of its changes starts now.
    pub fn held(&self, impact: Impact) -> Option<&'static str> {
        let mut holds = self.with_impact(impact).map(|change| change.held);
        holds.try_fold(None, |_, held| held.map(Some)).flatten()
    }

    /// The fields behind an effect, the surest first, each once.
    pub fn fields(&self, effect: Effect) -> Vec<&Field> {
        let mut seen = BTreeSet::new();
        let mut fields = Vec::new();
        for certainty in [Certainty::Will, Certainty::Likely, Certainty::May] {
            let all = self
                .with_impact(Impact { effect, certainty })
                .flat_map(|change| change.fields.iter());
            fields.extend(all.filter(|field| seen.insert(field.path.as_str())));
        }
        fields
    }

    pub fn needs_approval(&self) -> bool {
        self.changes.iter().any(|change| change.needs_approval)
    }

    /// Whether the pool surely gets this effect or a stronger one.
    pub fn will(&self, effect: Effect) -> bool {
        let mut impacts = self.changes.iter().map(|change| change.impact);
        impacts.any(|impact| impact.effect >= effect && impact.certainty == Certainty::Will)
    }

    pub fn entry(&self) -> Entry {
        let fields = self.fields(self.impact.effect).into_iter();
        Entry {
            pool: self.pool.to_string(),
            effect: self.impact.effect,
            certainty: self.impact.certainty,
            count: self.count,
            deferred: self.held(self.impact).is_some(),
            fields: fields.map(|field| field.path.clone()).collect(),
            upstream: self.upstream.clone(),
        }
    }
}
