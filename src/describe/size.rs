//! How large a pool is meant to be, and which paths only say that.

use super::format::model::{Count, Description, Naming, Place, PoolRules, Source};
use crate::json::path::Step;
use crate::outcome::forecast::Cover;

#[derive(Clone, Copy, Default)]
pub struct Size<'a> {
    /// The most members that the configuration allows, and where it says so.
    pub upper: Option<(u64, &'a Count)>,
    /// How many there are for certain: the configuration demands them, or the status shows them.
    pub certain: Option<u64>,
    /// How many the status shows.
    pub current: Option<u64>,
}

impl Description {
    /// The paths that scale or hibernate pools and do nothing else, with what covers each.
    pub fn resizing_paths(&self) -> Vec<(Vec<Step>, Cover)> {
        let mut paths = Vec::new();
        for pool in self.pools.iter() {
            let sizes = [&pool.size.exact, &pool.size.max, &pool.size.min];
            let mut rolling = Vec::new();
            for count in sizes.into_iter().flat_map(|counts| counts.iter()) {
                if let Count::At(place, _) = count {
                    paths.push((from_root(pool, place), Cover::ScaleDown));
                }
            }
            for row in pool.rows.iter() {
                let source = self.readings.get(row.reading).map(|it| &it.source);
                match (source, row.cover) {
                    (Some(Source::Place(place, _)), Some(cover)) => {
                        paths.push((from_root(pool, place), cover))
                    }
                    (Some(Source::Place(place, _)), _) if row.can_need(Cover::Rollout) => {
                        rolling.push(from_root(pool, place));
                    }
                    _ => {}
                }
            }
            paths.retain(|(path, _)| !rolling.contains(path));
        }
        paths
    }
}

fn from_root(pool: &PoolRules, place: &Place) -> Vec<Step> {
    match &pool.naming {
        Naming::Each(list, _) if place.is_in_item => {
            [&list.0, &[Step::EachItem][..], &place.path.0].concat()
        }
        _ => place.path.0.to_vec(),
    }
}
