//! Deleting a Namespace counts as deleting the pools in it, as far as lookups show them.

use std::collections::BTreeSet;

use super::catalog::{self, KnownKind};
use super::deletion::protection;
use super::dependents::Dependents;
use super::pipeline::{self, Pipeline};
use super::requester::cleans_up;
use crate::checks::context::Context;
use crate::kube::cluster::Cluster;
use crate::kube::lookups::{Failure, Query};
use crate::kube::object::Object;
use crate::kube::request::Request;
use crate::outcome::note::Note;
use crate::outcome::rules::Rule;
use crate::outcome::verdict::Verdict;
use crate::rollout::loss::Loss;
use crate::settings::{Settings, undescribed_kind};

type Listed<'a> = (KnownKind<'a>, Vec<Object<'a>>);

pub fn review(request: &Request<'_>, settings: &Settings, cluster: &Cluster<'_>) -> Verdict {
    let description = undescribed_kind("", "Namespace", "namespaces", true);
    let kind = KnownKind::declared(&description);
    let (old, new) = pipeline::sides(request, &description);
    if new.is_terminating() || cleans_up(request.username(), kind) {
        return Verdict::default();
    }
    let policy = settings.policy_in(Some(new.name()));
    let mut pipeline = Pipeline::new(request, (settings, &policy), cluster, (old, new));
    let context = pipeline.context(kind);
    let dependents = dependents(context, settings);
    let protection = protection(context, "this namespace");
    let losses = dependents.losses();
    let judgement = dependents.judge(context, None);

    pipeline.report.is_lenient = policy.exempt.include(request);
    pipeline.report.add_all(protection);
    pipeline.add_for_dependents(judgement);
    pipeline.announce_deletion(losses);
    pipeline.finish()
}

fn dependents<'a>(context: Context<'a>, settings: &'a Settings) -> Dependents {
    let query = Query::in_namespace(context.write.new.name());
    let (mut dependents, mut listed) = (Dependents::default(), Vec::new());
    for kind in catalog::all(settings) {
        let description = kind.description();
        let holds_members = description.owns_members && !description.pools.is_empty();
        if !holds_members
            || description.is_cluster_scoped
            || cleans_up(context.request.username(), kind)
        {
            continue;
        }
        match catalog::list(settings, context.cluster, kind, &query) {
            Some(Ok(objects)) => listed.push((kind, objects)),
            None | Some(Err(Failure::NotServed)) => {}
            Some(Err(failure)) => {
                let (plural, cause) = (&description.plural, failure.cause());
                let text = format!("could not list the {plural} in this namespace: {cause}");
                let loss = Loss::of_deleted(plural, None, context.request);
                dependents.add_unknown(context.policy, loss, Note::new(Rule::Rollout, "", text));
            }
        }
    }
    for (kind, objects) in &listed {
        let owned = names_of_owners(*kind, &listed);
        for object in objects {
            let mut links = owned.iter();
            let counts_members = !links.any(|(path, names)| names.contains(object.at(path).text()));
            dependents.add(context, settings, (*kind, object.clone()), counts_members);
        }
    }
    dependents
}

/// For each path by which objects of this kind own others, the texts that listed objects refer to.
fn names_of_owners<'l>(
    kind: KnownKind<'_>,
    listed: &'l [Listed<'_>],
) -> Vec<(&'static str, BTreeSet<&'l str>)> {
    let links = kind.checks.gate.dependents.iter();
    let names = links.map(|link| {
        let of_kind = listed.iter();
        let of_kind = of_kind.filter(|(other, _)| other.resource() == Some(link.resource));
        let objects = of_kind.flat_map(|(_, objects)| objects);
        let mut names = BTreeSet::new();
        names.extend(objects.map(|object| object.at(link.in_dependent).text()));
        (link.in_owner, names)
    });
    names.collect()
}
