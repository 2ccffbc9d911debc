//! Renders what a change can reach in both revisions, whatever its form.

mod account;
mod controller;
mod deployment;
mod evidence;
mod job;
mod object;
mod scope;
mod selection;
mod suppliers;
mod walk;

use std::sync::Arc;

use crate::render::Renderer;
use crate::report::secrets::Secrets;
pub(crate) use account::{Gap, Subject, omissions_worth_saying};
pub(super) use deployment::{Deployment, is_set, lay_over};
pub(super) use evidence::Evidence;
pub(crate) use job::{Job, Task};
pub(super) use job::{Named, is_extra_values, is_part_of_chart};
pub(crate) use object::{Rendered, Role};
pub(crate) use scope::{GivenValues, Options, Scope};
pub(crate) use selection::Selection;

/// What the change can reach, rendered.
pub(crate) struct Comparison {
    pub old: Vec<Arc<Rendered>>,
    pub new: Vec<Arc<Rendered>>,
    /// What changed and was not rendered, or only in part.
    pub gaps: Vec<Gap>,
    /// The values that came from Secrets. The report must not show them.
    pub secrets: Secrets,
}

/// Compares the working tree, which `scope` is about, with the base.
pub(crate) fn compare(scope: Scope<'_>, renderer: &Renderer) -> Comparison {
    account::close(scope, walk::run(scope, renderer))
}
