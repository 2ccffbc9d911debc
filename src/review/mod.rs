//! Layer 10: the way of a request, from its kind to the verdict.

pub mod catalog;
#[cfg(test)]
mod corpus_reach;
mod deletion;
mod dependents;
mod edits;
mod forecast;
mod gate;
mod namespace;
mod pipeline;
pub mod report;
mod requester;
pub mod scale;

use std::cell::RefCell;

use crate::kube::cluster::{Cluster, Question};
use crate::kube::lookups::Lookups;
use crate::kube::request::Request;
use crate::outcome::verdict::Verdict;
use crate::settings::Settings;
use pipeline::Pipeline;

/// Judges one request. The same request, settings and lookup answers give the same verdict.
pub fn review(request: &Request<'_>, settings: &Settings, lookups: &mut dyn Lookups) -> Verdict {
    let lookups = RefCell::new(lookups);
    let ask = |question: &Question| question.put_to(*lookups.borrow_mut());
    let cluster = Cluster::new(settings.lookups(), &ask);
    if request.is_scale() {
        scale::review(request, settings, &cluster)
    } else if request.deletes_namespace() {
        namespace::review(request, settings, &cluster)
    } else {
        review_object(request, settings, &cluster)
    }
}

fn review_object(request: &Request<'_>, settings: &Settings, cluster: &Cluster<'_>) -> Verdict {
    let filled_in;
    let mut kinds: Vec<_> = catalog::named(settings, request.group_kind()).collect();
    if let Some(kind) = kinds
        .first_mut()
        .filter(|it| it.description().is_wildcard())
    {
        filled_in = catalog::filled_in(kind.description(), request);
        kind.described.description = &filled_in;
    }
    let Some(first) = kinds.first().filter(|_| request.is_judged()) else {
        return Verdict::default();
    };
    let (old, new) = pipeline::sides(request, first.description());
    // The stored side decides, so that one write cannot both leave its scope and change.
    let policy = settings.policy_for(old.as_ref().unwrap_or(&new));
    let mut pipeline = Pipeline::new(request, (settings, &policy), cluster, (old, new));
    kinds.iter().for_each(|kind| pipeline.judge(*kind));
    pipeline.finish()
}
