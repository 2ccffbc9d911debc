//! The kinds that are judged under some settings: the declared ones, and the built-in ones.

use crate::checks::Checks;
use crate::describe::format::model::Description;
use crate::describe::functions::Functions;
use crate::describe::kind::DescribedKind;
use crate::kube::object::Object;
use crate::kube::request::{GroupKind, Request, kind_covers};
use crate::kube::selector::Label;
use crate::settings::Settings;
use crate::systems::registry::{Kind, SYSTEMS, System};

#[derive(Clone, Copy)]
pub struct KnownKind<'s> {
    pub described: DescribedKind<'s>,
    pub checks: &'static Checks,
    /// `None` for a declared kind.
    pub system: Option<&'static System>,
    pub labels: &'static [Label],
    pub needs_lookups: bool,
}

impl<'s> KnownKind<'s> {
    pub fn built_in(system: &'static System, kind: &Kind) -> Self {
        KnownKind {
            described: DescribedKind {
                description: kind.description,
                functions: kind.functions,
            },
            checks: kind.checks,
            system: Some(system),
            labels: kind.labels,
            needs_lookups: kind.needs_lookups,
        }
    }

    fn declared(description: &'s Description) -> Self {
        KnownKind {
            described: DescribedKind {
                description,
                functions: &Functions::NONE,
            },
            checks: &Checks::NONE,
            system: None,
            labels: &[],
            needs_lookups: false,
        }
    }

    pub fn description(self) -> &'s Description {
        self.described.description
    }

    pub fn controllers(self) -> &'static [&'static str] {
        self.system.map_or(&[], |system| system.controllers)
    }

    pub fn selects(self, object: &Object<'_>) -> bool {
        self.labels.is_empty() || self.labels.iter().any(|label| label.is_on(object))
    }
}

/// A declared kind takes the place of a built-in one. Otherwise a release that adds that kind
/// would change its users' hashes.
pub fn all(settings: &Settings) -> impl Iterator<Item = KnownKind<'_>> {
    let declared = settings.declared_kinds();
    let of_system = |&system: &&'static System| {
        system
            .kinds
            .iter()
            .map(move |kind| KnownKind::built_in(system, kind))
    };
    let built_in = SYSTEMS.iter().flat_map(of_system).filter(|kind| {
        let name = kind.description().group_kind();
        !declared
            .iter()
            .any(|declared| declared.group_kind() == name)
    });
    built_in.chain(declared.iter().map(KnownKind::declared))
}

/// There can be several: a Secret matters to more than one system. A wildcard counts only for a
/// kind that is not described by name.
pub fn named<'s>(
    settings: &'s Settings,
    name: GroupKind<'s>,
) -> impl Iterator<Item = KnownKind<'s>> {
    let covers = |kind: &KnownKind<'_>| {
        let known = kind.description().group_kind();
        known.group == name.group && kind_covers(known.kind, name.kind)
    };
    let mut kinds: Vec<_> = all(settings).filter(covers).collect();
    if kinds.iter().all(|kind| kind.description().is_wildcard()) {
        kinds.truncate(1);
    } else {
        kinds.retain(|kind| !kind.description().is_wildcard());
    }
    kinds.into_iter()
}

/// A wildcard under the request's own kind and resource, which tokens and commands must name.
pub fn filled_in(wildcard: &Description, request: &Request<'_>) -> Description {
    Description {
        kind: request.group_kind().kind.into(),
        plural: (&request.plural()).into(),
        ..wildcard.clone()
    }
}
