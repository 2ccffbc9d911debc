//! Argo CD.

mod application;
mod application_set;
mod environment;
mod functions;
mod generators;
mod git_generator;
mod helm;
mod overlay;
mod template;

pub(super) use application::Application;
pub(super) use application_set::ApplicationSet;

/// Whether a revision is a name for the branch that is being changed.
fn is_default_branch(revision: &str) -> bool {
    ["", "HEAD", "main", "master"].contains(&revision)
}
