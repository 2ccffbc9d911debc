//! The sets of parameters that an ApplicationSet's generators give.

use std::collections::{BTreeSet, HashMap};

use k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelector;
use kube::core::{Selector, SelectorExt};
use serde_json::{Map, Value, json};

use super::git_generator;
use super::template::{Style, flattened};
use crate::forms::engine::{Deployment, lay_over};
use crate::render::job::{given, text};
use crate::repository::kustomization::items;

/// A matrix multiplies its generators, so a short file can ask for any number of Applications.
const MOST_SETS: usize = 10_000;

/// What one Application is made from.
#[derive(Clone)]
pub(super) struct Parameters {
    /// A map. For templates in the older style it is flat, with keys such as `path.basename`.
    pub values: Value,
    /// The files of the repository that the values come from.
    pub files: BTreeSet<String>,
    /// Set if further values, or whether the Application exists, cannot be known here.
    pub unknown: Option<Unknown>,
}

#[derive(Clone)]
pub(super) struct Unknown {
    pub reason: String,
    /// The part of the ApplicationSet that it depends on, so that a change shows.
    pub cause: Value,
}

impl Parameters {
    pub fn new(values: Value) -> Self {
        Self {
            values,
            files: BTreeSet::new(),
            unknown: None,
        }
    }

    pub fn unknown(reason: impl Into<String>, cause: &Value) -> Self {
        let (reason, cause) = (reason.into(), cause.clone());
        Self {
            unknown: Some(Unknown { reason, cause }),
            ..Self::new(json!({}))
        }
    }

    /// These, with `upper` winning where both have a value.
    fn below(mut self, upper: &Self) -> Self {
        lay_over(&mut self.values, &upper.values);
        self.files.extend(upper.files.iter().cloned());
        match (&mut self.unknown, &upper.unknown) {
            (Some(own), Some(other)) => own.cause = json!([own.cause, other.cause]),
            (own @ None, other) => own.clone_from(other),
            (Some(_), None) => {}
        }
        self
    }
}

pub(super) struct Generators<'g, 'a> {
    pub style: &'g Style<'a>,
    pub deployment: &'g mut Deployment<'a>,
}

impl Generators<'_, '_> {
    pub fn parameters(&mut self, generator: &Value) -> Vec<Parameters> {
        let mut sets = Vec::new();
        let kinds = generator.as_object().into_iter().flatten();
        for (kind, spec) in kinds.filter(|(key, _)| *key != "selector") {
            let (found, known_keys) = match &**kind {
                "list" => (self.list(spec), "elements elementsYaml template"),
                "git" => (
                    git_generator::parameters(spec, self.style, self.deployment.scope),
                    git_generator::KNOWN_KEYS,
                ),
                "matrix" => (self.matrix(spec), "generators template"),
                "merge" => (self.merge(spec), "generators mergeKeys template"),
                _ => {
                    let reason = format!("only Argo CD knows what its {kind} generator finds");
                    sets.push(Parameters::unknown(reason, generator));
                    continue;
                }
            };
            let owner = format!("a generator of {}", self.deployment.object.title());
            (self.deployment).miss_unknown_keys(&owner, kind, spec, known_keys);
            sets.extend(found.unwrap_or_else(|reason| vec![Parameters::unknown(reason, spec)]));
        }
        let Some(selector) = generator.get("selector") else {
            return sets;
        };
        let written = serde_json::from_value::<LabelSelector>(selector.clone()).ok();
        let Some(terms) = written.and_then(|it| Selector::try_from(it).ok()) else {
            return vec![Parameters::unknown("its selector is not valid", generator)];
        };
        sets.retain_mut(|set| match &mut set.unknown {
            Some(unknown) => {
                unknown.cause = json!([unknown.cause, selector]);
                true
            }
            None => {
                terms.matches(&serde_json::from_value(flattened(&set.values)).unwrap_or_default())
            }
        });
        sets
    }

    fn list(&self, spec: &Value) -> Result<Vec<Parameters>, String> {
        let written = text(&spec["elementsYaml"]);
        let more = self.style.tree.value_in("", written.as_bytes()).ok();
        let more = more.filter(|it| it.is_null() || it.is_array());
        let more = more.ok_or("its elementsYaml is no list")?;
        let elements = items(&spec["elements"]).iter().chain(items(&more));
        let elements = elements.filter(|it| it.is_object());
        Ok(elements
            .map(|it| Parameters::new(self.style.shaped(it)))
            .collect())
    }

    /// The second generator can use the parameters of the first.
    fn matrix(&mut self, spec: &Value) -> Result<Vec<Parameters>, String> {
        let [first, second] = items(&spec["generators"]) else {
            return Err("its matrix does not have exactly two generators".into());
        };
        let mut sets = Vec::new();
        for outer in self.parameters(first) {
            let inner = self.parameters(&self.style.fill_known(second, &outer.values));
            sets.extend(inner.into_iter().map(|inner| inner.below(&outer)));
            if sets.len() > MOST_SETS {
                return Err(format!(
                    "its matrix gives more than {MOST_SETS} Applications"
                ));
            }
        }
        Ok(sets)
    }

    /// The first generator gives the sets. The later ones override those with the same merge keys.
    fn merge(&mut self, spec: &Value) -> Result<Vec<Parameters>, String> {
        let keys = Vec::from_iter(items(&spec["mergeKeys"]).iter().filter_map(given));
        let key_of = |set: &Parameters| {
            let pair = |key: &&str| ((*key).to_owned(), set.values[key].clone());
            Map::from_iter(keys.iter().map(pair))
        };
        let generators = items(&spec["generators"]).split_first();
        let (first, later) = generators.ok_or("its merge has no generator")?;
        let mut sets = self.parameters(first);
        for generator in later {
            let (known, unknown): (Vec<_>, Vec<_>) =
                (self.parameters(generator).into_iter()).partition(|it| it.unknown.is_none());
            let by_key = HashMap::<_, _>::from_iter(known.iter().map(|it| (key_of(it), it)));
            let mut possible = Vec::new();
            for set in &mut sets {
                // Any of the overrides may meet a set whose keys are not known.
                let may_meet = known.iter().filter(|_| set.unknown.is_some());
                possible.extend(
                    may_meet
                        .take(MOST_SETS - possible.len())
                        .map(|it| set.clone().below(it)),
                );
                let overrides = by_key
                    .get(&key_of(set))
                    .copied()
                    .into_iter()
                    .chain(&unknown);
                *set = overrides.fold(set.clone(), Parameters::below);
            }
            sets.extend(possible);
            if sets.len() >= MOST_SETS {
                return Err(format!("its merge gives {MOST_SETS} Applications or more"));
            }
        }
        Ok(sets)
    }
}
