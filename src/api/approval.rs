//! Who can approve a change, for front ends that give advice of their own.

use crate::kube::request::Request;
use crate::settings::Settings;

/// Who may add a token to one object.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ApprovalTerms {
    /// The users and then the groups of `approval.approvers`. `None` lets anyone approve.
    pub approvers: Option<Vec<String>>,
    /// Whether the token must come from someone other than the requester.
    pub needs_second_person: bool,
    /// Whether a token counts that the requester sends along with the change.
    pub may_approve_own: bool,
    /// The message of a freeze, under which no token counts. It may be empty.
    pub freeze: Option<String>,
}

impl Settings {
    /// The terms for the stored object of a request, whose scope decides.
    pub fn approval_terms(&self, request: &Request<'_>) -> ApprovalTerms {
        let policy = self.policy_for(&request.object("oldObject"));
        let approvers = policy.approvers.as_ref();
        ApprovalTerms {
            approvers: approvers.map(|named| [&named.users[..], &named.groups].concat()),
            needs_second_person: policy.needs_second_person,
            may_approve_own: !policy.needs_second_person && policy.may_approve(request),
            freeze: policy.freeze_message().map(str::to_owned),
        }
    }
}
