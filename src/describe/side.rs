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

pub struct Describer<'a> {
    description: &'a Description,
    functions: &'a Functions,
    facts: Facts<'a>,
    /// For each reading of the object alone, the one value that all pools have.
    of_object: Vec<Option<Rc<Value<'a>>>>,
    /// For each reading of an item, the values that it found outside the item, through `else` or
    /// `inherit`, each with its place in the object. It is empty until there is one.
    outside_items: Vec<Vec<(&'a Json<'a>, Rc<Value<'a>>)>>,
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
            of_object: vec![None; description.readings.len()],
            outside_items: Vec::new(),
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
            if let Some(cell) = self.cell(row, &name) {
                cells.push(cell);
            }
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
        let value = match (reading.list, self.of_object.get(id)?) {
            (Some(_), _) => self.of_item(id, reading)?,
            (None, Some(value)) => Rc::clone(value),
            (None, None) => {
                let value = self.shared(self.read(reading), reading);
                Rc::clone(self.of_object.get_mut(id)?.insert(value))
            }
        };
        Some(match reading.source {
            Source::CodeByPool(_) => {
                self.own((value.written.get(pool).clone(), Origin::Own), reading)
            }
            _ => value,
        })
    }

    fn of_item(&mut self, id: ReadingId, reading: &'a Reading) -> Option<Rc<Value<'a>>> {
        let Source::Place(place, fallback) = &reading.source else {
            return Some(self.own(self.read(reading), reading));
        };
        let found = self.facts.read_or(place, fallback);
        let written = (found.value.clone(), found.origin);
        if !found.is_shared {
            return Some(self.own(written, reading));
        }
        (self.outside_items).resize_with(self.description.readings.len(), Vec::new);
        let mut known = self.outside_items.get(id)?.iter();
        if let Some((_, value)) = known
            .find(|(place, value)| ptr::eq(*place, found.value) && value.origin == found.origin)
        {
            return Some(Rc::clone(value));
        }
        let value = self.shared(written, reading);
        (self.outside_items.get_mut(id)?).push((found.value, Rc::clone(&value)));
        Some(value)
    }

    fn read(&self, reading: &'a Reading) -> (Json<'a>, Origin) {
        let computed = match &reading.source {
            Source::Place(place, fallback) => {
                let Found { value, origin, .. } = self.facts.read_or(place, fallback);
                return (value.clone(), origin);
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
        (computed, Origin::Own)
    }

    fn shared(&self, (written, origin): (Json<'a>, Origin), reading: &'a Reading) -> Rc<Value<'a>> {
        let value = Value::new(written, origin, &reading.form, self.functions);
        Rc::new(value.shared(&self.digests))
    }

    fn own(&self, (written, origin): (Json<'a>, Origin), reading: &'a Reading) -> Rc<Value<'a>> {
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
