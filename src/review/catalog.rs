//! The kinds that are judged under some settings: the declared ones, and the built-in ones.

use crate::checks::Checks;
use crate::describe::format::model::Description;
use crate::describe::functions::Functions;
use crate::describe::kind::DescribedKind;
use crate::json::Json;
use crate::kube::cluster::Cluster;
use crate::kube::identity;
use crate::kube::lookups::{Failure, Query};
use crate::kube::object::Object;
use crate::kube::request::{GroupKind, Request, kind_covers};
use crate::kube::resource::Resource;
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

    pub fn declared(description: &'s Description) -> Self {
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

    pub fn is_controller(self, username: &str) -> bool {
        let mut patterns = self.system.iter().flat_map(|system| system.controllers);
        patterns.any(|pattern| identity::matches(pattern, username))
    }

    /// Whether it is a controller, perhaps in another namespace or of another Helm release.
    pub fn resembles_controller(self, username: &str) -> bool {
        let mut endings = self.system.iter().flat_map(|it| it.controller_accounts);
        let name = identity::account_name(username).unwrap_or_default();
        self.is_controller(username) || endings.any(|ending| name.ends_with(ending))
    }

    /// Its word in `lookups`, if it has a built-in one.
    pub fn resource(self) -> Option<Resource> {
        let name = self.description().group_kind();
        let mut resources = Resource::ALL.iter().copied();
        resources.find(|it| it.kind() == name.kind && it.group() == name.group)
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

pub fn of_resource(settings: &Settings, resource: Resource) -> Option<KnownKind<'_>> {
    all(settings).find(|kind| kind.resource() == Some(resource))
}

/// The kind with pools whose subresource a request is for.
pub fn parent_of<'s>(settings: &'s Settings, request: &Request<'_>) -> Option<KnownKind<'s>> {
    let resource = request.at("resource").opened();
    let [group, plural] = ["group", "resource"].map(|key| resource.get(key).opened());
    all(settings).find(|kind| {
        let kind = kind.description();
        *kind.group == *group.text() && *kind.plural == *plural.text() && !kind.pools.is_empty()
    })
}

type Listing<'c> = Option<Result<Vec<Object<'c>>, Failure>>;

/// The objects of a kind. `None` if the settings forbid the lookup.
pub fn list<'c>(
    settings: &Settings,
    cluster: &'c Cluster<'_>,
    kind: KnownKind<'_>,
    query: &Query,
) -> Listing<'c> {
    let built_in = || cluster.select(kind.resource()?, query);
    list_declared(settings, cluster, kind, query).or_else(built_in)
}

/// The same for a declared kind alone, whose objects come with all their fields.
pub fn list_declared<'c>(
    settings: &Settings,
    cluster: &'c Cluster<'_>,
    kind: KnownKind<'_>,
    query: &Query,
) -> Listing<'c> {
    let kind = Some(kind.description()).filter(|kind| settings.may_list(kind))?;
    let api_version = format!("{}/{}", kind.group, kind.versions.first()?);
    cluster.select_declared((api_version, kind.kind.to_string()), query)
}

/// The text of the same request by the same user, about an object of another kind.
pub fn restated(request: &Request<'_>, kind: KnownKind<'_>, [old, new]: [&Json<'_>; 2]) -> String {
    let kind = kind.description();
    let api_version = old.get("apiVersion").opened();
    let version = api_version
        .text()
        .split_once('/')
        .map(|(_, version)| version);
    let version = version.or(kind.versions.first().map(|version| &**version));
    let kind = Json::single("group", &*kind.group)
        .with(&["kind"], Json::from(&*kind.kind))
        .with(&["version"], version.unwrap_or_default().into());
    let restated = (request.json().without(&["subResource"]))
        .with(&["kind"], kind)
        .with(&["oldObject"], old.clone())
        .with(&["object"], new.when(request.is_update()));
    restated.to_json()
}
