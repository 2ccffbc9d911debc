//! Compares the two sides of a write, pool by pool.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::{Certainty, Effect, Entry, Impact, Input, Pool, Timing, Unit};
use crate::json::{Json, diff};
use crate::object::Write;
use crate::registry::Describe;
use crate::text::clip;

const VALUE_CHARS: usize = 72;

pub struct Field {
    pub path: String,
    /// `old -> new`, for a printable input.
    pub values: Option<String>,
}

/// One input that differs.
pub struct Change {
    pub impact: Impact,
    pub held: Option<&'static str>,
    pub needs_approval: bool,
    pub fields: Vec<Field>,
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
    let rollout = |old: &Pool<'a>| match positions
        .get(&*old.name)
        .and_then(|at: &usize| new.get(*at))
    {
        Some(new) => changed(old, new),
        None => removed(old),
    };
    old.iter().filter_map(rollout).collect()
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

fn changed<'a>(old: &Pool<'a>, new: &Pool<'a>) -> Option<Rollout> {
    let pairs = old.inputs.iter().zip(&new.inputs);
    debug_assert!(old.inputs.len() == new.inputs.len());
    debug_assert!(pairs.clone().all(|(old, new)| old.path == new.path));
    let changes = pairs.filter_map(|(before, after)| change(before, after, new.held));
    let mut rollout = Rollout::new(new, changes.collect())?;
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
        fields: vec![Field {
            path: pool.path.as_deref()?.to_owned(),
            values: None,
        }],
        note: Some(
            "a pool that is removed or renamed loses all its nodes; restore its name to keep them",
        ),
        advice: None,
    };
    Rollout::new(pool, vec![change])
}

fn change<'a>(old: &Input<'a>, new: &Input<'a>, held: Option<&'static str>) -> Option<Change> {
    let mut impact = new.impact.filter(|_| old.value != new.value)?;
    let (before, after) = (old.normal(), new.normal());
    if before == after {
        return None;
    }
    if let Some(weigh) = new.weigh {
        impact.certainty = weigh(&before, &after)?;
    }
    // Of an inherited value and the pool's own, the latter is the one that was edited.
    let scope = [old, new]
        .into_iter()
        .flat_map(|input| &input.scope)
        .max_by_key(|scope| scope.len());
    let path = match (scope, new.source) {
        (_, Some(source)) => source.to_owned(),
        (Some(scope), _) => format!("{scope}.{}", new.path),
        (None, _) => new.path.to_owned(),
    };
    let field = |path: String, before: &Json<'_>, after: &Json<'_>| {
        let is_printable = new.printable.iter().any(|ending| path.ends_with(ending));
        let values = is_printable.then(|| Some(format!("{} -> {}", show(before)?, show(after)?)));
        let values = values.flatten();
        Field { path, values }
    };
    let fields = if before.is_container() || after.is_container() {
        let differences = diff(&path, &before, &after).into_iter();
        differences
            .map(|found| field(found.path, &found.old, &found.new))
            .collect()
    } else {
        // People know the value as they wrote it: 1.33.1, of which only 1.33 is compared.
        vec![field(path, &old.value, &new.value)]
    };
    Some(Change {
        impact,
        held: match new.timing {
            // What never reaches running members is not waiting for anything.
            Timing::WithPool => held.filter(|_| impact.effect != Effect::NewOnly),
            Timing::Now => None,
            Timing::Held(reason) => Some(reason),
        },
        needs_approval: new.needs_approval(),
        fields,
        note: new.note,
        advice: new.advise.and_then(|advise| advise(old, new)),
    })
}

fn show(value: &Json<'_>) -> Option<String> {
    match value {
        Json::Null => Some("(unset)".to_owned()),
        Json::Text(text) if text.is_empty() => Some("(empty)".to_owned()),
        Json::Text(text) => Some(clip(text, VALUE_CHARS).into_owned()),
        Json::Flag(_) | Json::Int(_) | Json::Float(_) => Some(value.to_json()),
        _ => None,
    }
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
                .flat_map(|change| &change.fields);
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
