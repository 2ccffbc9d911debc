//! Compiles what a pool has besides its inputs.

use super::conditions::Reads;
use super::shape::shared;
use super::{Compiled, Compiler, Role, exactly_one};
use crate::base::held::List;
use crate::base::problem::Problem;
use crate::describe::format::model::{
    Count, FactId, Hold, Naming, Place, PoolNote, PoolRules, SizeRules, Unit,
};
use crate::describe::format::spec::{
    ConditionSpec, CountSpec, CountsSpec, HoldSpec, PoolSpec, SizeSpec,
};
use crate::describe::format::written::{Scalar, ShortOrLong};
use crate::json::path::{Path, Step, member_path};
use crate::json::shape::{Shape, is_pool_name};

impl<'s> Compiler<'s> {
    pub(super) fn own_pool(&mut self, spec: &'s PoolSpec, at: &str) -> Compiled<PoolRules> {
        exactly_one(
            &[("name", spec.name.is_some()), ("each", spec.each.is_some())],
            at,
        )?;
        let key = |key| member_path(at, key);
        let naming = match (&spec.name, &spec.each) {
            (_, Some(list)) => {
                let list = self.object_path(list, &key("each"))?;
                if matches!(list.key(0), "metadata" | "status") {
                    return Err(Problem::at(&key("each"), "cannot be in metadata or status"));
                }
                let name_key =
                    self.text(spec.name_at.as_deref().unwrap_or("name"), &key("nameAt"))?;
                let pools = Shape::Pools(name_key.clone(), shared(Shape::MAP));
                self.require_shape(&list.0, pools, &key("each"))?;
                Naming::Each(list, name_key)
            }
            _ if spec.name_at.is_some() || !spec.inherit.is_empty() => {
                return Err(Problem::at(at, "needs each for nameAt and inherit"));
            }
            (Some(name), _) if is_pool_name(name) && !name.contains(char::is_control) => {
                Naming::Single(name.into())
            }
            _ => {
                return Err(Problem::at(
                    &key("name"),
                    "must have 1 to 63 characters, without , and =",
                ));
            }
        };
        let rules = self.pool(spec, naming, at)?;
        if self.reads(rules.when).circumstances {
            let rest = "decides what is hashed, so it cannot read status, of, changed or ownedBy";
            return Err(Problem::at(&key("when"), rest));
        }
        Ok(rules)
    }

    pub(super) fn member_pool(&mut self, spec: &'s PoolSpec, at: &str) -> Compiled<PoolRules> {
        self.pool(spec, Naming::Member(spec.name.as_ref().map(Into::into)), at)
    }

    fn pool(&mut self, spec: &'s PoolSpec, naming: Naming, at: &str) -> Compiled<PoolRules> {
        let key = |key| member_path(at, key);
        let notes = self.each(&spec.notes, &key("notes"), |this, note, at| {
            Ok(PoolNote {
                effect: note.effect,
                when: this.when(&note.when, &naming, at)?,
                text: this.text(&note.text, &member_path(at, "text"))?,
            })
        })?;
        let count = self.each(&spec.count, &key("count"), |this, count, at| {
            let count = this.count(count, &naming, at)?;
            if let Count::At(place, _) = &count
                && let Some(steps) = typed_steps(place, &naming)
            {
                this.require_shape(&steps, Shape::Int, at)?;
            }
            Ok(count)
        })?;
        Ok(PoolRules {
            when: self.when(&spec.when, &naming, at)?,
            inherit: self.inherit(spec, &key("inherit"))?,
            unit: spec.unit.unwrap_or(Unit::Nodes),
            size: match &spec.size {
                Some(size) => self.size(size, &naming, &key("size"))?,
                None => implied_size(&count),
            },
            count,
            holds: self.holds(&spec.holds, &naming, &key("holds"))?,
            notes,
            rows: self.rows(&spec.inputs, &naming, &key("inputs"))?,
            naming,
        })
    }

    /// The `when` of the map at `at`.
    pub(super) fn when(
        &mut self,
        spec: &'s Option<ConditionSpec>,
        naming: &Naming,
        at: &str,
    ) -> Compiled<Option<FactId>> {
        let at = &member_path(at, "when");
        let when = self.optional_condition(spec, at)?;
        self.check_item_use(self.reads(when), naming, at)?;
        Ok(when)
    }

    /// A kind with members shares its facts between them and its own pool, which has no item.
    pub(super) fn check_item_use(&self, reads: Reads, naming: &Naming, at: &str) -> Compiled<()> {
        if reads.item && matches!(naming, Naming::Single(_)) && self.spec.members.is_empty() {
            return Err(Problem::at(
                at,
                "reads a path that starts with a dot, which needs a pool with each",
            ));
        }
        Ok(())
    }

    pub(super) fn holds(
        &mut self,
        holds: &'s [HoldSpec],
        naming: &Naming,
        at: &str,
    ) -> Compiled<List<Hold>> {
        self.each(holds, at, |this, hold, at| {
            Ok(Hold {
                when: this.when(&hold.when, naming, at)?,
                text: this.text(&hold.text, &member_path(at, "text"))?,
            })
        })
    }

    fn inherit(&mut self, spec: &PoolSpec, at: &str) -> Compiled<List<(Path, Path)>> {
        self.within_entries(spec.inherit.len(), at)?;
        let mut pairs = Vec::new();
        for (own, block) in &spec.inherit {
            let at = &member_path(at, own);
            let (own, block) = (self.place(own, at)?, self.object_path(block, at)?);
            if !own.is_in_item || matches!(block.key(0), "metadata" | "status") {
                let rest = "must lead from a path that starts with a dot to one outside metadata and status";
                return Err(Problem::at(at, rest));
            }
            self.require_shape(&block.0, Shape::Inherited(shared(Shape::Any)), at)?;
            pairs.push((own.path, block));
        }
        Ok(pairs.into())
    }

    /// Unlike a count, a size implies no type: a stricter shape would change released tokens.
    fn size(&mut self, spec: &'s SizeSpec, naming: &Naming, at: &str) -> Compiled<SizeRules> {
        let mut counts = |counts: &'s CountsSpec, key| {
            self.each(counts, &member_path(at, key), |this, count, at| {
                this.count(count, naming, at)
            })
        };
        Ok(SizeRules {
            exact: counts(&spec.exact, "exact")?,
            max: counts(&spec.max, "max")?,
            min: counts(&spec.min, "min")?,
            current: counts(&spec.current, "current")?,
        })
    }

    fn count(
        &mut self,
        spec: &ShortOrLong<Scalar, CountSpec>,
        naming: &Naming,
        at: &str,
    ) -> Compiled<Count> {
        let (path, default) = match spec {
            ShortOrLong::Short(Scalar::Int(number @ 0..)) => {
                return Ok(Count::Fixed(number.unsigned_abs()));
            }
            ShortOrLong::Long(CountSpec {
                code: Some(name), ..
            }) => {
                return self
                    .function(Role::Count, name, &member_path(at, "code"))
                    .map(Count::Code);
            }
            ShortOrLong::Short(Scalar::Text(path)) => (path, None),
            ShortOrLong::Long(CountSpec {
                path: Some(path),
                default,
                ..
            }) => (path, *default),
            _ => {
                return Err(Problem::at(
                    at,
                    "must be a path, a number of 0 or more, or {path, default}",
                ));
            }
        };
        let place = self.place(path, at)?;
        self.check_item_use(Reads::of(&place), naming, at)?;
        Ok(Count::At(place, default))
    }
}

/// By Kubernetes' convention `replicas` is a number that is kept. Any other could be a mere bound.
fn implied_size(counts: &[Count]) -> SizeRules {
    let (mut exact, mut max, mut current) = (Vec::new(), Vec::new(), Vec::new());
    for count in counts {
        let Count::At(Place { path, .. }, _) = count else {
            continue;
        };
        match (path.key(0), path.key(path.0.len() - 1)) {
            ("status", _) => current.push(count.clone()),
            (_, "replicas") => exact.push(count.clone()),
            _ => max.push(count.clone()),
        }
    }
    SizeRules {
        exact: exact.into(),
        max: max.into(),
        min: List::default(),
        current: current.into(),
    }
}

/// Where a count must be an integer. The status is not the requester's to mend.
fn typed_steps(place: &Place, naming: &Naming) -> Option<Vec<Step>> {
    let has_keys_only = place.path.0.iter().all(|step| matches!(step, Step::Key(_)));
    let is_typed = if place.is_in_item {
        matches!(naming, Naming::Each(..))
    } else {
        !matches!(place.path.key(0), "metadata" | "status")
    };
    (has_keys_only && is_typed).then(|| naming.steps_from_root(place))
}

pub fn check_names(pools: &[PoolRules], at: &str) -> Compiled<()> {
    let mut rest = pools;
    while let [pool, others @ ..] = rest {
        if others.iter().any(|other| other.naming == pool.naming) {
            return Err(Problem::at(at, "has two pools with the same name or list"));
        }
        rest = others;
    }
    Ok(())
}
