//! Checks a kind as it is written, and turns it into a [`Description`].
//!
//! Each function takes `at`, the path of what it compiles, so that a problem names its place.

mod conditions;
mod forms;
mod identity;
mod pools;
mod rows;
mod shape;

use std::collections::BTreeMap;

use super::model::{Description, Fact, FactId, Finalizer, Function, Place, Reading, Source};
use super::spec::{KindSpec, ObjectScope};
use crate::base::held::{List, Text};
use crate::base::limits;
use crate::base::problem::Problem;
use crate::json::path::{Path, Step, item_path, member_path};
use crate::json::shape::Shape;
use conditions::Reads;

#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    /// A file in a system's folder, which may name that system's functions.
    BuiltIn,
    /// The settings, to which the limits apply.
    Declared,
}

/// The types of function that a built-in kind can name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Form,
    Value,
    Condition,
    Count,
    Weigher,
    Adviser,
}

/// The functions that a kind names, in the order of their positions.
pub type FunctionNames = BTreeMap<Role, Vec<String>>;

/// The kind, or the first problem of each of its parts.
pub fn compile(
    spec: &KindSpec,
    origin: Origin,
    at: &str,
) -> Result<(Description, FunctionNames), Vec<Problem>> {
    let mut compiler = Compiler {
        spec,
        origin,
        root: at,
        facts: Vec::new(),
        fact_reads: Vec::new(),
        named_facts: BTreeMap::new(),
        depth: 0,
        readings: Vec::new(),
        rows: 0,
        functions: FunctionNames::new(),
        sections: Shape::MAP,
        metadata_paths: Vec::new(),
        problems: Vec::new(),
    };
    let description = compiler.description().map_err(|problem| {
        compiler.record(problem);
    });
    match description {
        Ok(description) if compiler.problems.is_empty() => Ok((description, compiler.functions)),
        _ => Err(compiler.problems),
    }
}

struct Compiler<'s> {
    spec: &'s KindSpec,
    origin: Origin,
    root: &'s str,
    facts: Vec<Fact>,
    /// For each of `facts`.
    fact_reads: Vec<Reads>,
    /// A fact that is still being compiled has no id yet.
    named_facts: BTreeMap<&'s str, Option<FactId>>,
    depth: usize,
    readings: Vec<Reading>,
    rows: usize,
    functions: FunctionNames,
    sections: Shape,
    metadata_paths: Vec<Path>,
    problems: Vec<Problem>,
}

type Compiled<T> = Result<T, Problem>;

impl<'s> Compiler<'s> {
    fn description(&mut self) -> Compiled<Description> {
        let (spec, root) = (self.spec, self.root);
        let key = |key| member_path(root, key);
        self.problems = identity::problems(spec, self.origin, root);
        self.within_limit(
            spec.facts.len(),
            limits::DECLARED_CONDITIONS,
            "entries",
            &key("facts"),
        )?;
        self.within_entries(spec.effects.len(), &key("effects"))?;
        self.written_shape(&key("shape"))?;
        // What no row uses is checked all the same.
        for name in spec.facts.keys() {
            self.named_fact(name, root)?;
        }
        for name in spec.effects.keys() {
            self.named_cases(name, root)?;
        }
        let managed = self.managed(&key("managed"))?;
        let pools = self.each(&spec.pools, &key("pools"), Self::own_pool)?;
        pools::check_names(&pools, &key("pools"))?;
        let members = self.each(&spec.members, &key("members"), Self::member_pool)?;
        let finalizers = self.each(&spec.finalizers, &key("finalizers"), |this, spec, at| {
            Ok(Finalizer {
                name: this.text(&spec.name, &member_path(at, "name"))?,
                leak: this.text(&spec.leak, &member_path(at, "leak"))?,
            })
        })?;
        let pod_spec = spec
            .pod_spec
            .as_ref()
            .map(|path| self.pod_spec(path, &key("podSpec")));
        let pod_spec = pod_spec.transpose()?;
        let Shape::Fields(sections) = self.sections.clone() else {
            return Err(Problem::at(&key("shape"), "must leave the object a map"));
        };
        Ok(Description {
            group: (&spec.group).into(),
            kind: (&spec.kind).into(),
            plural: (&spec.plural).into(),
            versions: self.texts(&spec.versions, &key("versions"))?,
            is_for_any_version: spec.any_version,
            is_cluster_scoped: spec.scope == Some(ObjectScope::Cluster),
            is_gated: spec.gated.unwrap_or(true) && !pools.is_empty(),
            is_stamped: spec.stamped.unwrap_or(true),
            owns_members: spec.owns_members.unwrap_or(true),
            pod_spec,
            finalizers,
            managed,
            sections,
            reads_top_level: (self.readings.iter()).any(|it| it.source == Source::TopLevel),
            rolling_annotations: self
                .texts(&spec.rolling_annotations, &key("rollingAnnotations"))?,
            rolling_metadata: std::mem::take(&mut self.metadata_paths).into(),
            facts: std::mem::take(&mut self.facts).into(),
            readings: std::mem::take(&mut self.readings).into(),
            pools,
            members,
        })
    }

    fn managed(&mut self, at: &str) -> Compiled<Option<FactId>> {
        let managed = self.optional_condition(&self.spec.managed, at)?;
        if self.reads(managed).sections || self.reads(managed).item {
            let rest = "may read only metadata, since it must hold for an object whose spec cannot be read";
            return Err(Problem::at(at, rest));
        }
        Ok(managed)
    }

    fn pod_spec(&mut self, text: &str, at: &str) -> Compiled<Path> {
        let path = self.object_path(text, at)?;
        let has_only_keys = path.0.iter().all(|step| matches!(step, Step::Key(_)));
        if !has_only_keys || matches!(path.key(0), "metadata" | "status") {
            return Err(Problem::at(
                at,
                "must lead through maps only, outside metadata and status",
            ));
        }
        Ok(path)
    }

    fn record(&mut self, problem: Problem) {
        if !self.problems.contains(&problem) {
            self.problems.push(problem);
        }
    }

    fn each<S, T>(
        &mut self,
        items: &'s [S],
        at: &str,
        compile: impl Fn(&mut Self, &'s S, &str) -> Compiled<T>,
    ) -> Compiled<List<T>> {
        self.within_entries(items.len(), at)?;
        let mut compiled = Vec::new();
        for (position, item) in items.iter().enumerate() {
            compiled.push(compile(self, item, &item_path(at, position))?);
        }
        Ok(compiled.into())
    }

    /// Bounds the recursion here, and with it that of every request.
    fn nested<T>(
        &mut self,
        at: &str,
        compile: impl FnOnce(&mut Self) -> Compiled<T>,
    ) -> Compiled<T> {
        self.within_limit(self.depth + 1, limits::DECLARED_DEPTH, "levels", at)?;
        self.depth += 1;
        let result = compile(self);
        self.depth -= 1;
        result
    }

    fn within_limit(&self, count: usize, limit: usize, unit: &str, at: &str) -> Compiled<()> {
        if self.origin == Origin::Declared && count > limit {
            return Err(Problem::at(
                at,
                format!("is past the limit of {limit} {unit}"),
            ));
        }
        Ok(())
    }

    fn within_entries(&self, count: usize, at: &str) -> Compiled<()> {
        self.within_limit(count, limits::DECLARED_ENTRIES, "entries", at)
    }

    fn within_length(&self, text: &str, at: &str) -> Compiled<()> {
        let length = text.chars().count();
        self.within_limit(length, limits::DECLARED_TEXT_CHARS, "characters", at)
    }

    fn text(&self, text: &str, at: &str) -> Compiled<Text> {
        self.within_length(text, at)?;
        if text.trim().is_empty() {
            return Err(Problem::at(at, "must not be empty"));
        }
        // A block scalar in YAML ends in a line break.
        Ok(text.trim().into())
    }

    fn optional_text(&self, text: &Option<String>, at: &str) -> Compiled<Option<Text>> {
        text.as_ref().map(|text| self.text(text, at)).transpose()
    }

    fn texts(&mut self, texts: &'s [String], at: &str) -> Compiled<List<Text>> {
        self.each(texts, at, |this, text, at| this.text(text, at))
    }

    fn function(&mut self, role: Role, name: &str, at: &str) -> Compiled<Function> {
        if self.origin == Origin::Declared {
            return Err(Problem::at(at, "is only for built-in kinds"));
        }
        let names = self.functions.entry(role).or_default();
        Ok(Function {
            name: name.into(),
            position: position_in(names, name.to_owned()),
        })
    }

    /// A path as it is written, in which a leading dot stands for the pool's item.
    fn parse_place(&self, text: &str, at: &str) -> Compiled<Place> {
        let text = self.text(text, at)?;
        let in_item = text.strip_prefix('.');
        let path = Path::parse(in_item.unwrap_or(&text)).map_err(|rest| Problem::at(at, rest))?;
        self.within_limit(path.0.len(), limits::DECLARED_DEPTH, "steps", at)?;
        Ok(Place {
            is_in_item: in_item.is_some(),
            path,
        })
    }

    /// The same, for a value that requests will read.
    fn place(&mut self, text: &str, at: &str) -> Compiled<Place> {
        let place = self.parse_place(text, at)?;
        if place.path.0.contains(&Step::EachItem) {
            let rest = "cannot go through every item: name the list, and use the form {items: […]}";
            return Err(Problem::at(at, rest));
        }
        if !place.is_in_item {
            self.read_from_object(&place.path, at)?;
        }
        Ok(place)
    }

    fn object_path(&mut self, text: &str, at: &str) -> Compiled<Path> {
        let place = self.place(text, at)?;
        if place.is_in_item {
            return Err(Problem::at(at, "must start at the object, without a dot"));
        }
        Ok(place.path)
    }

    fn read_from_object(&mut self, path: &Path, at: &str) -> Compiled<()> {
        let refusal = match (path.key(0), path.key(1), path.key(2)) {
            ("", ..) => "must start with a key, such as spec",
            // What poolwarden writes must not count, or its own annotation would be a rollout.
            ("metadata", "annotations", key)
                if key.is_empty() || key.starts_with("poolwarden.io/") =>
            {
                "must name one annotation, and none of poolwarden's"
            }
            ("metadata", "annotations" | "labels", _) => {
                if self.origin == Origin::Declared {
                    position_in(&mut self.metadata_paths, path.clone());
                }
                return Ok(());
            }
            ("metadata", ..) => "can read only the labels and annotations of metadata",
            (section, ..) => {
                return self.require_shape(&[Step::Key(section.into())], Shape::Any, at);
            }
        };
        Err(Problem::at(at, refusal))
    }
}

/// The position of an equal entry, which is added if there is none.
fn position_in<T: PartialEq>(table: &mut Vec<T>, entry: T) -> usize {
    table
        .iter()
        .position(|known| *known == entry)
        .unwrap_or_else(|| {
            table.push(entry);
            table.len() - 1
        })
}

/// Refuses a map that does not have exactly one of some keys.
fn exactly_one(keys: &[(&str, bool)], at: &str) -> Compiled<()> {
    if keys.iter().filter(|(_, is_given)| *is_given).count() == 1 {
        return Ok(());
    }
    // `code` is not for users, so it is not advertised.
    let names: Vec<_> = keys
        .iter()
        .map(|(name, _)| *name)
        .filter(|name| *name != "code")
        .collect();
    Err(Problem::at(
        at,
        format!("needs exactly one of {}", names.join(", ")),
    ))
}
