//! Which paths of a kind only scale or hibernate its pools.

use std::collections::BTreeSet;

use super::format::model::{Count, Description, Form, Naming, Reading, Source, Test};
use super::forms::normalise;
use super::kind::DescribedKind;
use crate::json::Json;
use crate::json::path::Step;
use crate::outcome::forecast::Cover;

impl DescribedKind<'_> {
    /// The paths that scale or hibernate pools and do nothing else, with what covers each.
    pub fn resizing_paths(self) -> Vec<(Vec<Step>, Cover)> {
        let (mut paths, mut rolling) = (Vec::new(), Vec::new());
        for pool in self.description.pools.iter() {
            let naming = &pool.naming;
            let sizes = [&pool.size.exact, &pool.size.max, &pool.size.min];
            for count in sizes.into_iter().flat_map(|counts| counts.iter()) {
                if let Count::At(place, _) = count {
                    paths.push((naming.steps_from_root(place), Cover::ScaleDown));
                }
            }
            for row in pool.rows.iter() {
                let Some(reading) = self.description.readings.get(row.reading) else {
                    continue;
                };
                if row.can_need(Cover::Rollout) {
                    rolling.extend(self.description.paths_of(reading, naming));
                } else if let (Source::Place(place, _), Some(cover)) = (&reading.source, row.cover)
                {
                    paths.push((naming.steps_from_root(place), cover));
                }
            }
        }
        paths.retain(|(path, _)| {
            !rolling.iter().any(|(read, form)| {
                let within = path.strip_prefix(&**read);
                within.is_some_and(|steps| steps.is_empty() || self.form_keeps(form, steps))
            })
        });
        paths
    }

    /// Whether two values that differ only at these steps still differ in this form.
    fn form_keeps(self, form: &[Form], steps: &[Step]) -> bool {
        let [one, other] = [1, 2].map(|number| {
            let outwards = steps.iter().rev();
            let value = outwards.fold(Json::Int(number), |inner, step| match step {
                Step::Key(key) => Json::single(key, inner),
                _ => Json::list([inner]),
            });
            normalise(&value, form, self.functions)
        });
        one != other
    }
}

impl Description {
    /// The paths that a value is made of, each with the form in which it counts.
    fn paths_of<'d>(
        &'d self,
        reading: &'d Reading,
        naming: &Naming,
    ) -> Vec<(Vec<Step>, &'d [Form])> {
        let mut pending = match &reading.source {
            Source::Place(place, _) => return vec![(naming.steps_from_root(place), &reading.form)],
            Source::TopLevel => return vec![(Vec::new(), &reading.form)],
            Source::Code(_) | Source::CodeByPool(_) => return Vec::new(),
            Source::Fact(fact) => vec![*fact],
        };
        let (mut paths, mut seen) = (Vec::new(), BTreeSet::new());
        while let Some(id) = pending.pop() {
            let fact = self.facts.get(id).filter(|_| seen.insert(id));
            match fact.map(|fact| &fact.test) {
                Some(Test::All(parts) | Test::Any(parts)) => pending.extend(parts.iter()),
                Some(Test::Not(part)) => pending.push(*part),
                Some(Test::Value(_, place, form, _)) => {
                    paths.push((naming.steps_from_root(place), &**form))
                }
                Some(Test::Changed(changed)) => {
                    paths.extend(changed.iter().map(|path| (path.0.to_vec(), &[][..])));
                }
                Some(Test::OwnedBy(_) | Test::Code(_)) | None => {}
            }
        }
        paths
    }
}
