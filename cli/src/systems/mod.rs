//! What a client must know of each system, in a folder that is named after the system's id.

#[cfg(feature = "cluster")]
mod arc_runner_deployments;
pub(crate) mod arc_scale_sets;
#[cfg(feature = "cluster")]
mod cluster_api;
#[cfg(feature = "cluster")]
mod gardener_shoots;
#[cfg(feature = "cluster")]
mod hypershift;
#[cfg(feature = "cluster")]
mod karpenter;
#[cfg(feature = "cluster")]
mod rancher;

#[cfg(feature = "cluster")]
use crate::estimate::group::{Answer, Question};

/// The path and the text of each YAML file in those folders, as `build.rs` found them.
const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/system_tables.rs"));

/// The path and the text of every system's file with this name, such as `server.yaml`.
pub(crate) fn tables(name: &str) -> impl Iterator<Item = (&'static str, &'static str)> {
    let has_name = move |(path, _): &(&str, &str)| path.rsplit('/').next() == Some(name);
    FILES.iter().copied().filter(has_name)
}

/// The members of a pool, from the system that it belongs to. `None` if no system can list them.
#[cfg(feature = "cluster")]
pub(crate) fn groups(question: Question<'_>) -> Option<Answer> {
    let systems: [fn(Question<'_>) -> Option<Answer>; 7] = [
        arc_runner_deployments::answer,
        arc_scale_sets::members::answer,
        cluster_api::answer,
        gardener_shoots::answer,
        hypershift::answer,
        karpenter::answer,
        rancher::answer,
    ];
    systems.iter().find_map(|answer| answer(question))
}
