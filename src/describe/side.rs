//! Makes the pools of one side. This is the only place where a [`Pool`] is made.

use std::rc::Rc;

use super::facts::Facts;
use super::format::model::{
    Count, Description, Hold, PoolRules, Reading, ReadingId, Row, SizeRules, Source,
};
use super::functions::{Functions, Member, Side};
use super::pool::{Cell, Origin, Pool, Value};
use super::size::Size;
use crate::base::held::Text;
use crate::json::Json;

pub struct Describer<'a> {
    description: &'a Description,
    functions: &'a Functions,
    facts: Facts<'a>,
    /// By reading: the values that are the same for every pool.
    shared: Vec<Option<Rc<Value<'a>>>>,
    pub pools: Vec<Pool<'a>>,
}

impl<'a> Describer<'a> {
    pub fn new(description: &'a Description, functions: &'a Functions, side: Side<'a>) -> Self {
        Describer {
            description,
            functions,
            facts: Facts::new(description, functions, side),
            shared: vec![None; description.readings.len()],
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
        let value = self.value(row.reading, pool)?;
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
            .filter(|_| !row.is_retired && facts.allow(row.forecast_if))
            .and_then(|stored| cases().find(|case| case.impact <= stored.impact));
        let is_hashed_by_default = || case.is_some_and(|case| case.is_hashed_by_default());
        let shown_at = row
            .shown_at
            .iter()
            .find(|(changed, _)| facts.hold(*changed));
        Some(Cell {
            row,
            value,
            case,
            forecast_value,
            forecast_case,
            is_hashed: applies && row.is_hashed.unwrap_or_else(is_hashed_by_default),
            held: self.first_hold(&row.holds),
            shown_at: shown_at.map(|(_, path)| path),
        })
    }

    fn value(&mut self, id: ReadingId, pool: &str) -> Option<Rc<Value<'a>>> {
        let reading = self.description.readings.get(id)?;
        let functions = self.functions;
        // Of an item's readings, only reading them tells whether the value is inherited.
        let of_item = reading.list.map(|_| self.read(reading));
        if let Some(own @ (_, Origin::Own | Origin::Fallback)) = of_item {
            return Some(Value::new(own, false, reading, functions));
        }
        let shared = match self.shared.get(id)? {
            Some(shared) => Rc::clone(shared),
            None => {
                let found = of_item.unwrap_or_else(|| self.read(reading));
                let shared = Value::new(found, true, reading, functions);
                Rc::clone(self.shared.get_mut(id)?.insert(shared))
            }
        };
        Some(match reading.source {
            Source::CodeByPool(_) => {
                let own = (shared.written.get(pool).clone(), Origin::Own);
                Value::new(own, false, reading, functions)
            }
            _ => shared,
        })
    }

    fn read(&self, reading: &Reading) -> (Json<'a>, Origin) {
        match &reading.source {
            Source::Place(place, fallback) => match (self.facts.read(place), fallback) {
                ((value, _), Some(fallback)) if value.text().is_empty() => {
                    (self.facts.read(fallback).0.clone(), Origin::Fallback)
                }
                ((value, origin), _) => (value.clone(), origin),
            },
            Source::TopLevel => (self.facts.side.object.top_level(), Origin::Own),
            Source::Fact(fact) => (Json::Flag(true).when(self.facts.hold(*fact)), Origin::Own),
            Source::Code(function) | Source::CodeByPool(function) => {
                let side = match reading.list {
                    Some(_) => self.facts.side,
                    None => Side::new(self.facts.side.object, self.facts.side.write),
                };
                let value = function.among(self.functions.values);
                let value = value.map(|value| value(side));
                (value.unwrap_or_default(), Origin::Own)
            }
        }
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

    fn count(&self, count: &Count) -> Option<u64> {
        match count {
            Count::Fixed(number) => Some(*number),
            Count::At(place, default) => self.facts.read(place).0.count().or(*default),
            Count::Code(function) => function.among(self.functions.counts)?(self.facts.side),
        }
    }

    fn first_hold(&self, holds: &'a [Hold]) -> Option<&'a Text> {
        let hold = holds.iter().find(|hold| self.facts.allow(hold.when));
        hold.map(|hold| &hold.text)
    }
}
