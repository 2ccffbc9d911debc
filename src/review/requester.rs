//! What the policy may do to a requester, for one object.

use super::catalog::KnownKind;
use crate::checks::context::Context;
use crate::kube::identity;

#[derive(Clone, Copy)]
pub struct Requester {
    /// One of the system's own controllers, by name.
    pub is_controller: bool,
    /// Never denied.
    pub is_exempt: bool,
    /// A controller owns the object, which then has no pools and is never denied.
    pub is_managed: bool,
    /// The gate looks at the write. If the settings exempt the requester, it only records it.
    pub meets_gate: bool,
    /// Scaling is its job, so it hears nothing of shrinking.
    pub scales_pools: bool,
}

impl Requester {
    pub fn of(context: Context<'_>, kind: KnownKind<'_>) -> Self {
        let Context { write, request, .. } = context;
        let is_controller = kind.is_controller(request.username());
        // On both sides, so that an update gets by neither by claiming an owner nor by dropping one.
        let is_managed =
            kind.described.is_managed(write.stored()) && kind.described.is_managed(write.new);
        Requester {
            is_controller,
            is_exempt: is_controller || context.policy.exempt.include(request),
            is_managed,
            meets_gate: kind.description().is_gated && !is_controller && !is_managed,
            scales_pools: scales_pools(request.username(), kind),
        }
    }
}

pub fn scales_pools(username: &str, kind: KnownKind<'_>) -> bool {
    kind.resembles_controller(username) || identity::is_autoscaler(username)
}

/// Refusing such a requester's DELETE would wedge a deletion that has been admitted already.
pub fn cleans_up(username: &str, kind: KnownKind<'_>) -> bool {
    kind.resembles_controller(username) || identity::is_garbage_collector(username)
}
