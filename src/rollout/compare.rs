//! Compares the two sides of a write, pool by pool.

use std::collections::{BTreeMap, BTreeSet};

use super::contrast::{Contrasts, Field};
use crate::base::held::Text;
use crate::describe::format::model::{PoolNote, Unit};
use crate::describe::pool::{Cell, Pool};
use crate::outcome::forecast::{Certainty, Cover, Effect, ForecastEntry, Impact, UpstreamValues};

/// One input that differs.
pub struct Change {
    pub impact: Impact,
    pub held: Option<Text>,
    /// The word of `approval.covers` under which it needs approval.
    pub cover: Option<Cover>,
    pub removes_pool: bool,
    pub fields: Vec<Field>,
    pub note: Option<Text>,
    pub advice: Option<&'static str>,
}

/// What a write does to one pool.
pub struct Rollout {
    pub pool: String,
    pub unit: Unit,
    pub count: Option<u64>,
    /// The strongest of the changes' impacts.
    pub impact: Impact,
    pub changes: Vec<Change>,
    pub notes: Vec<PoolNote>,
    pub upstream: UpstreamValues,
}

/// The affected pools, matched by name. A pool that is new affects nothing.
pub fn compare<'a>(old: &[Pool<'a>], new: &[Pool<'a>]) -> Vec<Rollout> {
    let mut by_identity = BTreeMap::new();
    by_identity.extend(new.iter().map(|pool| (pool.identity(), pool)));
    let mut contrasts = Contrasts::default();
    let rollout = |old: &Pool<'a>| match by_identity.get(&old.identity()) {
        Some(new) => changed(old, new, &mut contrasts),
        None => removed(old),
    };
    one_for_each_name(old.iter().filter_map(rollout))
}

/// Names are unique only within a list, so two lists can each have a pool of one name.
fn one_for_each_name(all: impl Iterator<Item = Rollout>) -> Vec<Rollout> {
    let mut rollouts: Vec<Rollout> = Vec::new();
    let mut positions = BTreeMap::new();
    for rollout in all {
        let next = rollouts.len();
        match rollouts.get_mut(*positions.entry(rollout.pool.clone()).or_insert(next)) {
            Some(namesake) => namesake.absorb(rollout),
            None => rollouts.push(rollout),
        }
    }
    rollouts
}

fn changed<'a>(old: &Pool<'a>, new: &Pool<'a>, contrasts: &mut Contrasts<'a>) -> Option<Rollout> {
    let mut changes: Vec<Change> = Vec::new();
    for (before, after) in old.cells.iter().zip(&new.cells) {
        let Some(case) = after.forecast_case else {
            continue;
        };
        let Some((certainty, fields)) = contrasts.of(new, before, after) else {
            continue;
        };
        let impact = Impact {
            certainty: certainty.min(case.impact.certainty),
            ..case.impact
        };
        // What never reaches running members is not waiting for anything.
        let waits_with_pool = !after.row.forecast.is_immediate && impact.effect != Effect::NewOnly;
        changes.push(Change {
            impact,
            held: after.held.or(new.held.filter(|_| waits_with_pool)).cloned(),
            // What only the forecast knows to be a rollout is in no token.
            cover: after
                .row
                .cover_in(case)
                .filter(|cover| *cover != Cover::Rollout || after.needs_approval()),
            removes_pool: false,
            fields,
            note: case.note.clone(),
            advice: advice(before, after, impact, &changes),
        });
    }
    let mut rollout = Rollout::new(new, changes)?;
    // An unknown side could be any size, so the other is no bound.
    rollout.count = old.count.zip(new.count).map(|(old, new)| old.max(new));
    Some(rollout)
}

/// Advice is costly, and is worded only if each of an effect's surest changes has some.
fn advice<'a>(
    old: &Cell<'a>,
    new: &Cell<'a>,
    impact: Impact,
    earlier: &[Change],
) -> Option<&'static str> {
    let advise = new
        .row
        .forecast
        .adviser
        .as_ref()?
        .among(new.value.functions.advisers)?;
    let is_moot = earlier.iter().any(|other| {
        other.impact.effect == impact.effect
            && (other.impact > impact || (other.impact == impact && other.advice.is_none()))
    });
    if is_moot {
        None
    } else {
        advise(&old.value, &new.value)
    }
}

fn removed(pool: &Pool<'_>) -> Option<Rollout> {
    let members = pool.rules.unit.plural();
    let note = format!(
        "a pool that is removed or renamed loses all its {members}; restore its name to keep them"
    );
    let change = Change {
        impact: Impact {
            effect: Effect::Remove,
            certainty: Certainty::Will,
        },
        held: pool.held.cloned(),
        cover: Some(Cover::Rollout),
        removes_pool: true,
        fields: vec![Field {
            path: pool.path.clone()?,
            values: None,
        }],
        note: Some((&note).into()),
        advice: None,
    };
    Rollout::new(pool, vec![change])
}

impl Rollout {
    fn new(pool: &Pool<'_>, changes: Vec<Change>) -> Option<Self> {
        Some(Rollout {
            impact: changes.iter().map(|change| change.impact).max()?,
            pool: pool.name.clone(),
            unit: pool.rules.unit,
            count: pool.count,
            changes,
            notes: pool.notes.iter().copied().cloned().collect(),
            upstream: BTreeMap::new(),
        })
    }

    fn absorb(&mut self, other: Rollout) {
        let counts = self.count.zip(other.count);
        self.count = counts.map(|(own, other)| own.saturating_add(other));
        self.impact = self.impact.max(other.impact);
        self.changes.extend(other.changes);
        self.notes.extend(other.notes);
    }

    /// The changes that have exactly this impact.
    pub fn with_impact(&self, impact: Impact) -> impl Iterator<Item = &Change> {
        self.changes
            .iter()
            .filter(move |change| change.impact == impact)
    }

    /// What holds this impact, if none of its changes starts now.
    pub fn held(&self, impact: Impact) -> Option<&str> {
        let mut holds = self
            .with_impact(impact)
            .map(|change| change.held.as_deref());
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

    /// Whether the pool surely gets this effect or a stronger one.
    pub fn will(&self, effect: Effect) -> bool {
        let mut impacts = self.changes.iter().map(|change| change.impact);
        impacts.any(|impact| impact.effect >= effect && impact.certainty == Certainty::Will)
    }

    pub fn entry(&self) -> ForecastEntry {
        let fields = self.fields(self.impact.effect).into_iter();
        ForecastEntry {
            pool: self.pool.clone(),
            effect: self.impact.effect,
            certainty: self.impact.certainty,
            count: self.count,
            deferred: self.held(self.impact).is_some(),
            fields: fields.map(|field| field.path.clone()).collect(),
            upstream: self.upstream.clone(),
        }
    }
}
