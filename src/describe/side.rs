//! Makes the pools of one side. This is the only place where a [`Pool`] is made.

use std::ptr;
use std::rc::Rc;

use super::facts::{Facts, Found};
use super::format::model::{
    Count, Description, Hold, PoolRules, Reading, ReadingId, Row, SizeRules, Source,
};
use super::functions::{Functions, Member, Side};
use super::pool::{Cell, Digests, Origin, Pool, Value};
use super::size::Size;
use crate::base::held::Text;
use crate::json::Json;

/// A value, and the part of the object from which it was read, if it has a path.
type SharedValue<'a> = (Option<&'a Json<'a>>, Rc<Value<'a>>);

pub struct Describer<'a> {
    description: &'a Description,
    functions: &'a Functions,
    facts: Facts<'a>,
    /// For each reading, its values that are not a pool's own. With `else` or `inherit` there can
    /// be several.
    shared: Vec<Vec<SharedValue<'a>>>,
    /// The one value of all rows that have none.
    absent: Rc<Value<'a>>,
    digests: Rc<Digests<'a>>,
    /// For the first reading of each source, the answer of [`Describer::is_unused`].
    unused: Vec<Option<bool>>,
    pub pools: Vec<Pool<'a>>,
}

impl<'a> Describer<'a> {
    pub fn new(description: &'a Description, functions: &'a Functions, side: Side<'a>) -> Self {
        let digests = Rc::default();
        let absent = Value::new(Json::Null, Origin::Own, &[], functions);
        Describer {
            description,
            functions,
            facts: Facts::new(description, functions, side),
            shared: vec![Vec::new(); description.readings.len()],
            absent: Rc::new(absent.shared(&digests)),
            digests,
            unused: vec![None; description.readings.len()],
            pools: Vec::new(),
        }
    }

    /// `path` is that of `item`, if it is an item of a list.
    pub fn add_pool(
        &mut self,
        rules: &'a PoolRules,
        (name, path): (String, Option<String>),
        item: &'a Json<'a>,
        member: Option<&'a Member<'a>>,
    ) {
        self.facts.enter(item, member, &rules.inherit);
        if !self.facts.allow(rules.when) {
            return;
        }
        let mut cells = Vec::with_capacity(rules.rows.len());
        for row in rules.rows.iter() {
            cells.extend(self.cell(row, &name));
        }
        let notes = rules.notes.iter();
        self.pools.push(Pool {
            rules,
            name,
            path,
            count: self.largest(&rules.count).map(|(count, _)| count),
            size: self.size(&rules.size),
            held: self.first_hold(&rules.holds),
            notes: notes.filter(|note| self.facts.allow(note.when)).collect(),
            cells,
        });
    }

    fn cell(&mut self, row: &'a Row, pool: &str) -> Option<Cell<'a>> {
        let reading = self.description.readings.get(row.reading)?;
        // An object sets few of its kind's paths. The others can neither differ nor be hashed.
        if self.is_unused(reading) {
            return Some(Cell::without_effect(row, &reading.source, &self.absent));
        }
        let value = self.value(row.reading, pool)?;
        value.uses.set(value.uses.get() + 1);
        let forecast_value = if row.forecast_reading == row.reading {
            Rc::clone(&value)
        } else {
            self.value(row.forecast_reading, pool)?
        };
        let facts = &self.facts;
        let applies = facts.allow(row.when);
        let cases = || {
            row.cases
                .iter()
                .filter(|case| applies && facts.allow(case.when))
        };
        let case = cases().find(|case| !case.is_forecast_only);
        // A correction only weakens. Otherwise a gated change could be missing from the token.
        let forecast_case = case
            .filter(|_| !row.is_retired && facts.allow(row.forecast.when))
            .and_then(|stored| cases().find(|case| case.impact <= stored.impact));
        let is_hashed_by_default = || case.is_some_and(|case| case.is_hashed_by_default());
        let shown_at = row
            .forecast
            .shown_at
            .iter()
            .find(|(changed, _)| facts.hold(*changed));
        Some(Cell {
            row,
            source: &reading.source,
            value,
            case,
            forecast_value,
            forecast_case,
            is_hashed: applies && row.is_hashed.unwrap_or_else(is_hashed_by_default),
            held: self.first_hold(&row.forecast.holds),
            shown_at: shown_at.map(|(_, path)| path),
        })
    }

    fn value(&mut self, id: ReadingId, pool: &str) -> Option<Rc<Value<'a>>> {
        let reading = self.description.readings.get(id)?;
        // A reading of the object alone has one value for all pools.
        let known = self.shared.get(id)?.first();
        let value = match known.filter(|_| reading.list.is_none()) {
            Some((_, value)) => Rc::clone(value),
            None => self.read(id, reading)?,
        };
        Some(match reading.source {
            Source::CodeByPool(_) => {
                self.own(value.written.get(pool).clone(), Origin::Own, reading)
            }
            _ => value,
        })
    }

    fn read(&mut self, id: ReadingId, reading: &'a Reading) -> Option<Rc<Value<'a>>> {
        let computed = match &reading.source {
            Source::Place(place, fallback) => {
                return self.found_value(id, reading, self.facts.read_or(place, fallback));
            }
            Source::TopLevel => self.facts.side.object.top_level(),
            Source::Fact(fact) => Json::Flag(true).when(self.facts.hold(*fact)),
            Source::Code(function) | Source::CodeByPool(function) => {
                let side = match reading.list {
                    Some(_) => self.facts.side,
                    None => Side::new(self.facts.side.object, self.facts.side.write),
                };
                let value = function.among(self.functions.values);
                value.map(|value| value(side)).unwrap_or_default()
            }
        };
        if reading.list.is_some() {
            return Some(self.own(computed, Origin::Own, reading));
        }
        let value = Value::new(computed, Origin::Own, &reading.form, self.functions);
        self.share(id, None, value)
    }

    fn found_value(
        &mut self,
        id: ReadingId,
        reading: &'a Reading,
        found: Found<'a>,
    ) -> Option<Rc<Value<'a>>> {
        if !found.is_shared {
            return Some(self.own(found.value.clone(), found.origin, reading));
        }
        let is_this = |(place, value): &&SharedValue<'a>| {
            place.is_some_and(|place| ptr::eq(place, found.value)) && value.origin == found.origin
        };
        if let Some((_, value)) = self.shared.get(id)?.iter().find(is_this) {
            return Some(Rc::clone(value));
        }
        let value = Value::new(
            found.value.clone(),
            found.origin,
            &reading.form,
            self.functions,
        );
        self.share(id, Some(found.value), value)
    }

    fn share(
        &mut self,
        id: ReadingId,
        place: Option<&'a Json<'a>>,
        value: Value<'a>,
    ) -> Option<Rc<Value<'a>>> {
        let value = Rc::new(value.shared(&self.digests));
        self.shared.get_mut(id)?.push((place, Rc::clone(&value)));
        Some(value)
    }

    fn own(&self, written: Json<'a>, origin: Origin, reading: &'a Reading) -> Rc<Value<'a>> {
        if written.is_null() && origin == Origin::Own {
            return Rc::clone(&self.absent);
        }
        Rc::new(Value::new(written, origin, &reading.form, self.functions))
    }

    /// Whether it reads a path of the object that neither side of the write has.
    fn is_unused(&mut self, reading: &Reading) -> bool {
        let (Source::Place(place, None), None) = (&reading.source, reading.list) else {
            return false;
        };
        let write = self.facts.side.write;
        let decide = || !write.any(|side| side.view().follow(&place.path.0).is_set());
        let decided = self.unused.get_mut(reading.first_of_source);
        decided.is_some_and(|decided| *decided.get_or_insert_with(decide))
    }

    fn size(&self, rules: &'a SizeRules) -> Size<'a> {
        let number = |counts| self.largest(counts).map(|(number, _)| number);
        let (exact, current) = (self.largest(&rules.exact), number(&rules.current));
        let demanded = exact
            .map(|(number, _)| number)
            .or_else(|| number(&rules.min));
        Size {
            upper: exact.or_else(|| self.largest(&rules.max)),
            certain: demanded.max(current),
            current,
        }
    }

    fn largest(&self, counts: &'a [Count]) -> Option<(u64, &'a Count)> {
        let known = counts
            .iter()
            .filter_map(|count| Some((self.count(count)?, count)));
        known.max_by_key(|(number, _)| *number)
    }

    fn count(&self, count: &'a Count) -> Option<u64> {
        match count {
            Count::Fixed(number) => Some(*number),
            Count::At(place, default) => self.facts.read(place).value.count().or(*default),
            Count::Code(function) => function.among(self.functions.counts)?(self.facts.side),
        }
    }

    fn first_hold(&self, holds: &'a [Hold]) -> Option<&'a Text> {
        let hold = holds.iter().find(|hold| self.facts.allow(hold.when));
        hold.map(|hold| &hold.text)
    }
}
