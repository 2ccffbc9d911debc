//! What the policy may do to a requester, for one object.

use super::catalog::KnownKind;
use crate::checks::context::Context;
use crate::kube::identity;

#[derive(Clone, Copy)]
pub struct Standing {
    /// One of the system's own controllers, by name.
    pub is_controller: bool,
    /// Never denied.
    pub is_exempt: bool,
    /// A controller owns the object, which then has no pools and is never denied.
    pub is_managed: bool,
    pub is_gated: bool,
    /// Scaling is its job, so it hears nothing of shrinking.
    pub scales_pools: bool,
}

impl Standing {
    pub fn of(
        Context {
            write,
            request,
            policy,
            ..
        }: Context<'_>,
        kind: KnownKind<'_>,
    ) -> Self {
        let username = request.username();
        let mut controllers = kind.controllers().iter();
        let is_controller = controllers.any(|pattern| identity::matches(pattern, username));
        let is_exempt = is_controller || policy.exempt.include(request);
        // On both sides, so that an update gets by neither by claiming an owner nor by dropping one.
        let is_managed =
            kind.described.is_managed(write.stored()) && kind.described.is_managed(write.new);
        Standing {
            is_controller,
            is_exempt,
            is_managed,
            is_gated: kind.description().is_gated && !is_exempt && !is_managed,
            scales_pools: is_controller || identity::is_autoscaler(username),
        }
    }
}
