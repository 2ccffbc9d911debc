//! Compiles conditions into one table of facts, and keeps track of what each one reads.

use super::{Compiled, Compiler, Role, exactly_one, position_in};
use crate::base::limits;
use crate::base::problem::Problem;
use crate::base::unknown_name::UnknownName;
use crate::describe::format::model::{Expectation, Fact, FactId, Place, Subject, Test};
use crate::describe::format::spec::{ConditionSpec, TestSpec};
use crate::describe::format::written::ShortOrLong;
use crate::json::path::member_path;
use crate::kube::version::Version;

/// What a condition or a value depends on.
#[derive(Clone, Copy, Default)]
pub struct Reads {
    pub item: bool,
    /// Something outside the metadata.
    pub sections: bool,
    /// The status, the owner or the other side of the write, on none of which a hash may depend.
    pub circumstances: bool,
    /// How deep the facts behind it go.
    levels: usize,
}

impl Reads {
    pub fn of(place: &Place) -> Self {
        let section = if place.is_in_item {
            ""
        } else {
            place.path.key(0)
        };
        Reads {
            item: place.is_in_item,
            sections: section != "metadata",
            circumstances: section == "status",
            levels: 0,
        }
    }

    pub fn and(self, other: Reads) -> Self {
        Reads {
            item: self.item || other.item,
            sections: self.sections || other.sections,
            circumstances: self.circumstances || other.circumstances,
            levels: self.levels.max(other.levels),
        }
    }
}

impl<'s> Compiler<'s> {
    pub(super) fn reads(&self, fact: Option<FactId>) -> Reads {
        let reads = fact.and_then(|fact| self.fact_reads.get(fact));
        reads.copied().unwrap_or_default()
    }

    pub(super) fn optional_condition(
        &mut self,
        spec: &'s Option<ConditionSpec>,
        at: &str,
    ) -> Compiled<Option<FactId>> {
        spec.as_ref()
            .map(|spec| self.condition(spec, at))
            .transpose()
    }

    fn condition(&mut self, spec: &'s ConditionSpec, at: &str) -> Compiled<FactId> {
        self.nested(at, |this| match spec {
            ShortOrLong::Short(name) => this.named_fact(name, at),
            ShortOrLong::Long(spec) => this.test(spec, at),
        })
    }

    pub(super) fn named_fact(&mut self, name: &str, at: &str) -> Compiled<FactId> {
        let Some((name, spec)) = self.spec.facts.get_key_value(name) else {
            let valid: Vec<_> = self.spec.facts.keys().map(String::as_str).collect();
            return Err(Problem::within(
                at,
                at,
                UnknownName::of_value("fact", name, &valid),
            ));
        };
        if let Some(known) = self.named_facts.get(name.as_str()) {
            return known.ok_or_else(|| Problem::at(at, "makes a fact depend on itself"));
        }
        self.named_facts.insert(name, None);
        let id = self.condition(spec, &member_path(&member_path(self.root, "facts"), name))?;
        self.named_facts.insert(name, Some(id));
        if let Some(fact) = self.facts.get_mut(id) {
            fact.name.get_or_insert_with(|| name.into());
        }
        Ok(id)
    }

    fn test(&mut self, spec: &'s TestSpec, at: &str) -> Compiled<FactId> {
        let keys = [
            ("all", spec.all.is_some()),
            ("any", spec.any.is_some()),
            ("not", spec.not.is_some()),
            ("changed", spec.changed.is_some()),
            ("ownedBy", spec.owned_by.is_some()),
            ("path", spec.path.is_some()),
            ("code", spec.code.is_some()),
        ];
        exactly_one(&keys, at)?;
        if let Some(path) = &spec.path {
            return self.value_test(spec, path, at);
        }
        let tests_a_value = spec.form.is_some() || expectation_keys(spec).iter().any(|key| key.1);
        if tests_a_value || (spec.of.is_some() && spec.code.is_none()) {
            return Err(Problem::at(
                at,
                "needs a path for of, form, is, set, above or versionBelow",
            ));
        }
        let key = |key| member_path(at, key);
        let (test, parts) = match spec {
            TestSpec {
                all: Some(parts), ..
            } => {
                let parts = self.each(parts, &key("all"), Self::condition)?;
                (Test::All(parts.clone()), parts.to_vec())
            }
            TestSpec {
                any: Some(parts), ..
            } => {
                let parts = self.each(parts, &key("any"), Self::condition)?;
                (Test::Any(parts.clone()), parts.to_vec())
            }
            TestSpec {
                not: Some(part), ..
            } => {
                let part = self.condition(part, &key("not"))?;
                (Test::Not(part), vec![part])
            }
            TestSpec {
                changed: Some(paths),
                ..
            } => {
                return self.changed(paths.as_slice(), &key("changed"));
            }
            TestSpec {
                owned_by: Some(group),
                ..
            } => {
                let test = Test::OwnedBy(self.text(group, &key("ownedBy"))?);
                let reads = Reads {
                    circumstances: true,
                    ..Reads::default()
                };
                return self.fact(test, reads, at);
            }
            TestSpec { code, of, .. } => {
                let name = code.as_deref().unwrap_or_default();
                let test = Test::Code(self.function(Role::Condition, name, &key("code"))?);
                // The compiler cannot see into a function, so `of` says what it reads.
                let reads = Reads {
                    item: *of == Some(Subject::Member),
                    circumstances: matches!(of, Some(Subject::Old | Subject::New)),
                    ..Reads::default()
                };
                return self.fact(test, reads, at);
            }
        };
        let reads = parts.into_iter().map(|part| self.reads(Some(part)));
        self.fact(test, reads.fold(Reads::default(), Reads::and), at)
    }

    pub(super) fn changed(&mut self, paths: &'s [String], at: &str) -> Compiled<FactId> {
        let paths = self.each(paths, at, |this, path, at| this.object_path(path, at))?;
        let reads = Reads {
            sections: paths.iter().any(|path| path.key(0) != "metadata"),
            circumstances: true,
            ..Reads::default()
        };
        self.fact(Test::Changed(paths), reads, at)
    }

    fn value_test(&mut self, spec: &'s TestSpec, path: &str, at: &str) -> Compiled<FactId> {
        exactly_one(&expectation_keys(spec), at)?;
        let key = |key| member_path(at, key);
        let (side, place) = match spec.of {
            None => (None, self.place(path, &key("path"))?),
            Some(Subject::Member) => {
                let in_item = format!(".{}", path.trim_start_matches('.'));
                (None, self.place(&in_item, &key("path"))?)
            }
            side => {
                let path = self.object_path(path, &key("path"))?;
                (
                    side,
                    Place {
                        is_in_item: false,
                        path,
                    },
                )
            }
        };
        let expectation = match spec {
            TestSpec {
                is: Some(values), ..
            } => Expectation::Is(self.literals(values, &key("is"))?),
            TestSpec {
                set: Some(is_set), ..
            } => Expectation::Set(*is_set),
            TestSpec {
                above: Some(bound), ..
            } => Expectation::Above(*bound),
            TestSpec { version_below, .. } => {
                let bound = version_below.as_deref().and_then(Version::parse);
                let Version(major, minor, patch) = bound.ok_or_else(|| {
                    Problem::at(&key("versionBelow"), "must be a version, such as \"1.34\"")
                })?;
                Expectation::VersionBelow(major, minor, patch)
            }
        };
        let form = self.form(spec.form.as_deref().unwrap_or_default(), &key("form"))?;
        let mut reads = Reads::of(&place);
        reads.circumstances |= side.is_some();
        self.fact(Test::Value(side, place, form, expectation), reads, at)
    }

    /// Equal conditions become one fact, which a request decides once.
    fn fact(&mut self, test: Test, mut reads: Reads, at: &str) -> Compiled<FactId> {
        if let Some(known) = self.facts.iter().position(|fact| fact.test == test) {
            return Ok(known);
        }
        reads.levels += 1;
        self.within_limit(reads.levels, limits::DECLARED_DEPTH, "levels", at)?;
        self.within_limit(
            self.facts.len() + 1,
            limits::DECLARED_CONDITIONS,
            "conditions",
            at,
        )?;
        self.fact_reads.push(reads);
        let fact = Fact {
            name: None,
            test,
            is_per_pool: reads.item,
        };
        Ok(position_in(&mut self.facts, fact))
    }
}

fn expectation_keys(spec: &TestSpec) -> [(&'static str, bool); 4] {
    [
        ("is", spec.is.is_some()),
        ("set", spec.set.is_some()),
        ("above", spec.above.is_some()),
        ("versionBelow", spec.version_below.is_some()),
    ]
}
