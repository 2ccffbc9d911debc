//! Requests to the `scale` subresource, which `kubectl scale` and autoscalers write.
//!
//! A Scale has only the parent's name and size. Its tokens, labels and owners take a lookup.

use super::catalog::{self, KnownKind};
use super::gate;
use super::pipeline::{self, Pipeline};
use super::requester::scales_pools;
use crate::base::text::shell_word;
use crate::checks::gate::CONTROL_PLANE;
use crate::describe::format::model::{Count, Description, Naming, PoolRules};
use crate::json::Json;
use crate::json::path::{Path, Step};
use crate::json::shape::ShapeError;
use crate::kube::cluster::Cluster;
use crate::kube::identity::is_controller_manager;
use crate::kube::lookups::{Failure, Query};
use crate::kube::object::Object;
use crate::kube::request::{Request, Route};
use crate::outcome::note::Note;
use crate::outcome::rules::{Action, Rule};
use crate::outcome::verdict::Verdict;
use crate::rollout::loss::Loss;
use crate::settings::Settings;

/// The numbers of a request.
#[derive(Clone, Copy)]
struct Sizes {
    /// `None` if the parent's size is 0 or not set: a Scale does not tell those apart.
    old: Option<u64>,
    running: u64,
    new: u64,
}

pub fn review(request: &Request<'_>, settings: &Settings, cluster: &Cluster<'_>) -> Verdict {
    let user = request.username();
    let kind = catalog::parent_of(settings, request);
    let Some(kind) = kind.filter(|kind| !scales_pools(user, *kind) && !is_controller_manager(user))
    else {
        return Verdict::default();
    };
    let (old, new) = pipeline::sides(request, kind.description());
    let sizes = old.as_ref().map(|old| sizes(old, &new));
    let sizes = sizes.unwrap_or(Err(ShapeError::new("oldObject", "is missing")));
    if sizes.as_ref().is_ok_and(|it| it.new >= it.before()) {
        return Verdict::default();
    }
    let mut failure = None;
    if let (Ok(sizes), Some(stored)) = (&sizes, &old) {
        match parent(settings, cluster, kind, stored) {
            Some(Ok(parent)) => {
                let verdict = as_update(request, (settings, cluster), kind, &parent, *sizes);
                if let Some(verdict) = verdict {
                    return verdict;
                }
            }
            unknown => failure = unknown.and_then(Result::err),
        }
    }

    let policy = settings.policy_in(Some(new.namespace()));
    let command = sizes
        .as_ref()
        .ok()
        .map(|sizes| command(kind.description(), &new, sizes.new));
    let loss = sizes.map(|sizes| loss(kind.description(), sizes));
    let mut pipeline = Pipeline::new(request, (settings, &policy), cluster, (old, new));
    let demand = (kind.description().is_gated)
        .then(|| gate::of_scale(pipeline.context(kind), loss.as_ref(), command));
    pipeline.report.is_lenient = policy.exempt.include(request);
    pipeline.demand(demand.unwrap_or_default());
    match loss {
        Ok(loss) => pipeline.announce(&[], &[loss]),
        Err(ShapeError { path, problem }) => {
            let text = format!("{problem}, so poolwarden did not check this request");
            let note = Note::at(Rule::MalformedObject, &path, &text);
            pipeline.report.add(note);
        }
    }
    pipeline.report.add_all(failure.map(|failure| {
        let text = format!("could not get the object itself: {}", failure.cause());
        Note::new(Rule::Rollout, "", text)
    }));
    pipeline.finish()
}

impl Sizes {
    fn before(self) -> u64 {
        self.old.unwrap_or(self.running)
    }
}

fn sizes(old: &Object<'_>, new: &Object<'_>) -> Result<Sizes, ShapeError> {
    let replicas = |scale: &Object<'_>, section: &str| {
        let not_read = ShapeError::new(&format!("{section}.replicas"), "is no number of members");
        let members = scale.stored(section).opened();
        match members.get("replicas").opened() {
            _ if !matches!(scale.as_sent(), Json::Map(_)) => Err(not_read),
            _ if !matches!(members, Json::Map(_) | Json::Null) => Err(not_read),
            Json::Null => Ok(None),
            value => value.to_json().parse().map(Some).map_err(|_| not_read),
        }
    };
    let sizes = Sizes {
        old: replicas(old, "spec")?,
        running: replicas(old, "status")?.unwrap_or(0),
        new: replicas(new, "spec")?.unwrap_or(0),
    };
    // From 0 to 0 is no change, even while members are still leaving.
    Ok(match sizes {
        Sizes {
            old: None, new: 0, ..
        } => Sizes {
            running: 0,
            ..sizes
        },
        _ => sizes,
    })
}

fn parent<'a>(
    settings: &Settings,
    cluster: &'a Cluster<'a>,
    kind: KnownKind<'_>,
    scale: &Object<'_>,
) -> Option<Result<Object<'a>, Failure>> {
    if let Some(resource) = kind.resource().filter(|resource| resource.is_fetched()) {
        return cluster.get(resource, scale, scale.name());
    }
    let query = Query::in_namespace(scale.namespace()).having("metadata.name", scale.name());
    // A list of a built-in kind has only a few of its fields.
    let listed = catalog::list_declared(settings, cluster, kind, &query.with_terminating())?;
    Some(listed.and_then(|mut found| found.pop().ok_or(Failure::NotFound)))
}

/// The first pool that has an exact size, and the path of that.
pub fn scaled_pool(kind: &Description) -> Option<(&PoolRules, &Path)> {
    let is_key = |step: &Step| matches!(step, Step::Key(_));
    kind.pools.iter().find_map(|pool| {
        let Naming::Single(_) = pool.naming else {
            return None;
        };
        pool.size.exact.iter().find_map(|count| match count {
            Count::At(place, _) if place.path.0.iter().all(is_key) => Some((pool, &place.path)),
            _ => None,
        })
    })
}

fn keys(path: &Path) -> Vec<&str> {
    (0..path.0.len()).map(|step| path.key(step)).collect()
}

/// The verdict on the same change to the parent. `None` if it is not known where its size is.
fn as_update(
    request: &Request<'_>,
    (settings, cluster): (&Settings, &Cluster<'_>),
    kind: KnownKind<'_>,
    parent: &Object<'_>,
    sizes: Sizes,
) -> Option<Verdict> {
    let (_, path) = scaled_pool(kind.description())?;
    let number = |size| i64::try_from(size).map_or(Json::Null, Json::Int);
    let with_size = |size| parent.as_sent().with(&keys(path), number(size));
    let old = sizes.old.map_or(parent.as_sent().clone(), with_size);
    let text = catalog::restated(request, kind, [&old, &with_size(sizes.new)]);
    let request = Request::parse(&text).ok()?.by_route(Route::Scale);
    let mut verdict = super::review_object(&request, settings, cluster);
    // Nothing but the size can be written this way.
    verdict.mutated = None;
    verdict.findings.retain(|it| it.action != Action::Fix);
    Some(verdict)
}

fn loss(kind: &Description, sizes: Sizes) -> Loss {
    let scaled = scaled_pool(kind);
    let path = scaled.map_or("spec.replicas".to_owned(), |(_, path)| path.to_string());
    let rules = scaled.map(|(pool, _)| pool).or(kind.pools.first());
    let mut loss = Loss::of_scale(path, (sizes.old, sizes.before()), sizes.new);
    if let Some(rules) = rules {
        loss.unit = rules.unit;
        loss.pool = match &rules.naming {
            Naming::Single(name) => name.to_string(),
            _ => kind.plural.to_string(),
        };
    }
    loss.is_control_plane = loss.pool == CONTROL_PLANE;
    loss
}

/// The command that makes the same change on the object.
fn command(kind: &Description, scale: &Object<'_>, size: u64) -> String {
    let mut target = format!(
        "{}.{} {}",
        kind.plural,
        kind.group,
        shell_word(scale.name())
    );
    if !scale.namespace().is_empty() {
        target += &format!(" -n {}", shell_word(scale.namespace()));
    }
    let Some(((_, path), size)) = scaled_pool(kind).zip(i64::try_from(size).ok()) else {
        return format!("kubectl edit {target}");
    };
    let patch = Json::Null.with(&keys(path), Json::Int(size)).to_json();
    format!(
        "kubectl patch {target} --type merge -p {}",
        shell_word(&patch)
    )
}
