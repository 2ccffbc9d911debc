//! Layer 10: the way of a request, from its kind to the verdict.

pub mod catalog;
#[cfg(test)]
mod corpus_reach;
mod deletion;
mod edits;
mod forecast;
mod gate;
mod pipeline;
pub mod report;
mod standing;

use std::cell::RefCell;

use crate::kube::cluster::{Cluster, Question};
use crate::kube::lookups::Lookups;
use crate::kube::request::Request;
use crate::outcome::verdict::Verdict;
use crate::settings::Settings;
use pipeline::Pipeline;

/// Judges one request. The same request, settings and lookup answers give the same verdict.
pub fn review(request: &Request<'_>, settings: &Settings, lookups: &mut dyn Lookups) -> Verdict {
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
    let lookups = RefCell::new(lookups);
    let ask = |question: &Question| question.put_to(*lookups.borrow_mut());
    let cluster = Cluster::new(settings.lookups(), &ask);
    let mut pipeline = Pipeline::new(request, settings, &cluster, first.description());
    kinds.iter().for_each(|kind| pipeline.judge(*kind));
    pipeline.finish()
}
