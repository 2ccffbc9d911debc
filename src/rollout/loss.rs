//! Members that a pool loses because it shrinks, or because its object is deleted.

use std::collections::{BTreeMap, BTreeSet};

use crate::base::held::Text;
use crate::describe::format::model::{Count, Unit};
use crate::describe::pool::Pool;
use crate::json::path::joined_path;
use crate::kube::request::Request;
use crate::outcome::forecast::{Certainty, Effect, ForecastEntry};
use crate::outcome::note::Note;
use crate::outcome::rules::Rule;

#[derive(Clone)]
pub struct Loss {
    pub pool: String,
    pub unit: Unit,
    /// At most this many go.
    pub count: Option<u64>,
    pub is_control_plane: bool,
    certainty: Certainty,
    held: Option<Text>,
    /// Empty for a deletion.
    path: String,
    /// What was changed or done, in words.
    pub cause: String,
}

/// The pools whose size or upper bound is lowered.
pub fn shrinkage(old: &[Pool<'_>], new: &[Pool<'_>]) -> Vec<Loss> {
    // Two lists can each have a pool of one name.
    let mut by_place = BTreeMap::new();
    by_place.extend(old.iter().map(|pool| ((&pool.name, &pool.path), pool)));
    let shrunk = |new: &Pool<'_>| shrunk(by_place.get(&(&new.name, &new.path))?, new);
    new.iter().filter_map(shrunk).collect()
}

fn shrunk(old: &Pool<'_>, new: &Pool<'_>) -> Option<Loss> {
    let (bound, source) = new.size.upper?;
    let before = old.size.upper.map(|(before, _)| before);
    // A first bound takes away what the pool has grown to, if that is more.
    let from = before.or(old.size.current);
    if from.is_some_and(|from| from <= bound) {
        return None;
    }
    // When a size gives way to a bound or the reverse, the old field is the one that was edited.
    let old_source = old.size.upper.map_or(source, |(_, source)| source);
    let path = match old_source {
        Count::At(place, _) => {
            let item = new.path.as_deref().filter(|_| place.is_in_item);
            joined_path(item.unwrap_or_default(), &place.path.0)
        }
        _ => "spec".to_owned(),
    };
    let before = before.map_or("(unset)".to_owned(), |before| before.to_string());
    Some(Loss {
        pool: new.name.clone(),
        unit: new.rules.unit,
        count: from.map(|from| from - bound),
        is_control_plane: false,
        certainty: if old.size.certain > Some(bound) {
            Certainty::Will
        } else {
            Certainty::May
        },
        held: new.held.cloned(),
        cause: if old_source == source {
            format!("{path} {before} -> {bound}")
        } else {
            format!("{path} {before} -> (unset), which leaves at most {bound}")
        },
        path,
    })
}

pub fn deletion(
    pools: &[Pool<'_>],
    request: &Request<'_>,
    control_planes: &BTreeSet<&str>,
) -> Vec<Loss> {
    let loss = |pool: &Pool<'_>| Loss {
        unit: pool.rules.unit,
        is_control_plane: control_planes.contains(pool.name.as_str()),
        ..Loss::of_deleted(&pool.name, pool.count, request)
    };
    pools.iter().map(loss).collect()
}

impl Loss {
    /// The nodes of a pool that this DELETE takes along.
    pub fn of_deleted(pool: &str, count: Option<u64>, request: &Request<'_>) -> Self {
        // Everything in a namespace goes, whatever owns it.
        let may_stay = request.orphans_dependents() && !request.deletes_namespace();
        Loss {
            pool: pool.to_owned(),
            unit: Unit::Nodes,
            count,
            is_control_plane: false,
            certainty: if may_stay {
                Certainty::May
            } else {
                Certainty::Will
            },
            held: None,
            path: String::new(),
            cause: "the object is deleted".to_owned(),
        }
    }

    /// A scale-down through `/scale`. Without an old size, `members` is what the status shows.
    pub fn of_scale(path: String, (old, members): (Option<u64>, u64), new: u64) -> Self {
        let before = old.map_or("(unset)".to_owned(), |old| old.to_string());
        Loss {
            pool: String::new(),
            unit: Unit::Nodes,
            count: Some(members.saturating_sub(new)),
            is_control_plane: false,
            certainty: old.map_or(Certainty::May, |_| Certainty::Will),
            held: None,
            cause: format!("{path} {before} -> {new}"),
            path,
        }
    }

    /// `held` completes "deferred …".
    pub fn defer(&mut self, held: Option<&'static str>) {
        self.held = held.map(Text::Static);
    }

    pub fn note(&self) -> Note {
        let members = match self.count {
            Some(count) => format!("up to {}", self.unit.counted(count)),
            None => format!("an unknown number of {}", self.unit.plural()),
        };
        let held = self
            .held
            .as_ref()
            .map(|reason| format!(", deferred {reason}"));
        let (pool, modal, held) = (
            &self.pool,
            self.certainty.as_str(),
            held.unwrap_or_default(),
        );
        let message = format!(
            "pool \"{pool}\" {modal} lose {members}{held}: {}",
            self.cause
        );
        Note::new(Rule::Rollout, &self.path, message)
    }

    pub fn entry(&self) -> ForecastEntry {
        ForecastEntry {
            pool: self.pool.clone(),
            effect: Effect::Remove,
            certainty: self.certainty,
            count: self.count,
            deferred: self.held.is_some(),
            fields: Vec::from_iter(Some(self.path.clone()).filter(|path| !path.is_empty())),
            upstream: BTreeMap::new(),
        }
    }
}
