//! The tokens on an object, and who added each. **The record is a stored format.**
//!
//! The record is made anew on every write, from the stored one and from the tokens that the
//! write adds, so what a requester puts there never counts. It names the object's uid, so it
//! cannot be carried over to another object, nor planted by a CREATE that the policy missed.

use std::collections::BTreeSet;

use crate::base::keys::{APPROVE_ROLLOUT, APPROVED_BY, OPERATIONS};
use crate::base::text::clip;
use crate::checks::Proposal;
use crate::checks::context::Context;
use crate::json::{self, Json, Plan};
use crate::kube::object::Object;
use crate::outcome::note::{Level, Note};
use crate::outcome::rules::Rule;
use crate::rollout::stored::history::{self, Step};
use crate::rollout::stored::state::is_token;

const PATH: &str = "metadata.annotations";
/// Stands in the record for someone who was no approver, or is not known.
const NOBODY: &str = "";

pub struct Approvals<'a> {
    /// In the order of their annotations.
    stored: Vec<&'a str>,
    submitted: Vec<&'a str>,
    /// Those that approve this requester's write.
    usable: BTreeSet<&'a str>,
    /// Who added the stored ones. It is kept, and so can be trusted, only where that matters.
    record: Json<'a>,
    requester: &'a str,
}

fn tokens_on<'a>(object: &'a Object<'a>) -> Vec<&'a str> {
    let words = object.annotation(APPROVE_ROLLOUT).text().split(',');
    words.map(str::trim).filter(|word| is_token(word)).collect()
}

/// Usernames by token. All are nobody in a record that was made for another object.
fn record_on<'a>(object: &'a Object<'a>, stored: &Object<'_>) -> Json<'a> {
    let record = json::parse(object.annotation(APPROVED_BY).text(), Plan::Tree).unwrap_or_default();
    let is_own = record.get("uid").text() == stored.at("metadata.uid").text();
    record
        .get("by")
        .rewrite(|_, user| if is_own { user.clone() } else { NOBODY.into() })
}

impl<'a> Approvals<'a> {
    pub fn of(context: Context<'a>) -> Self {
        let Context {
            write,
            policy,
            request,
            ..
        } = context;
        let stored = write.old.map(tokens_on).unwrap_or_default();
        let submitted = tokens_on(write.new);
        let record = write.old.map(|old| record_on(old, old)).unwrap_or_default();
        let mut usable = BTreeSet::new();
        usable.extend(stored.iter().filter(|token| match record.get(token) {
            _ if !policy.restricts_tokens() => true,
            Json::Text(user) if policy.needs_second_person => {
                user != NOBODY && user != request.username()
            }
            Json::Text(user) => user != NOBODY,
            // It is from before the policy kept a record.
            _ => !policy.needs_second_person,
        }));
        if !policy.needs_second_person && policy.may_approve(request) {
            usable.extend(&submitted);
        }
        Approvals {
            stored,
            submitted,
            usable,
            record: record.when(policy.restricts_tokens()),
            requester: request.username(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.usable.is_empty()
    }

    pub fn has(&self, token: &str) -> bool {
        self.usable.contains(token)
    }

    /// Adding such a token again changes nothing, so it has to be taken away first.
    pub fn has_unusable(&self, token: &str) -> bool {
        self.stored.contains(&token) && !self.has(token)
    }

    pub fn added_by(&self, token: &str) -> Option<String> {
        let user = if self.stored.contains(&token) {
            self.record.get(token).text()
        } else {
            self.requester
        };
        (user != NOBODY).then(|| user.to_owned())
    }

    /// What the stored and the submitted annotation say about a change of state. Each is a
    /// history of its own: a stale manifest knows nothing of the state that it would leave.
    pub fn step(&self, before: &str, after: &str) -> Step {
        let steps = [&self.stored, &self.submitted].map(|it| history::step(it, before, after));
        let may_use = self.has(after) && (self.has(before) || !self.is_present(before));
        if steps.contains(&Step::Approved) {
            if may_use {
                Step::Approved
            } else {
                Step::Unknown
            }
        } else if steps.contains(&Step::TooFarBack) {
            Step::TooFarBack
        } else {
            Step::Unknown
        }
    }

    fn is_present(&self, token: &str) -> bool {
        self.stored.contains(&token) || self.submitted.contains(&token)
    }

    /// The annotation's next value: these tokens, and then the most recent of the earlier ones.
    pub fn annotation_with(&self, tokens: &[String]) -> String {
        let stored = BTreeSet::from_iter(self.stored.iter().copied());
        // Whoever pastes it must not be made to add a token that only the requester chose.
        let mut earlier = self.submitted.clone();
        earlier.retain(|token| self.has(token) || stored.contains(token));
        if earlier.iter().all(|token| stored.contains(token)) {
            earlier.clear();
        }
        let submitted = BTreeSet::from_iter(earlier.iter().copied());
        earlier.extend(self.stored.iter().filter(|it| !submitted.contains(*it)));
        history::with_approval(&earlier, tokens)
    }
}

/// Writes the count of each one-off operation's approved runs.
pub fn record_runs(value: String) -> Proposal {
    let message = format!("counted the approved runs of operations in {OPERATIONS}");
    Proposal::Annotate {
        rule: Rule::RolloutApproval,
        key: OPERATIONS,
        value,
        notes: vec![Note::new(Rule::RolloutApproval, PATH, message).with_level(Level::Fixed)],
    }
}

/// Keeps the record, and refuses a token from someone who may not add one.
pub fn keep_record(context: Context<'_>, is_exempt: bool) -> Vec<Proposal> {
    let Context {
        write,
        policy,
        request,
        ..
    } = context;
    let has_any = |key| write.new.annotation(key).is_set();
    if !policy.restricts_tokens()
        || !(has_any(APPROVE_ROLLOUT) || has_any(APPROVED_BY))
        || request.is_audit()
    {
        return Vec::new();
    }
    let may_approve = is_exempt || policy.may_approve(request);
    let stored = BTreeSet::from_iter(write.old.map(tokens_on).unwrap_or_default());
    let earlier = write.old.map(|old| record_on(old, old)).unwrap_or_default();
    let (kept, added): (Vec<_>, Vec<_>) = tokens_on(write.new)
        .into_iter()
        .partition(|token| stored.contains(token));
    let adder = if may_approve {
        request.username()
    } else {
        NOBODY
    };
    let kept = kept
        .into_iter()
        .map(|token| (token.into(), earlier.get(token).clone()));
    let record = Json::map(kept.chain(added.iter().map(|token| ((*token).into(), adder.into()))));
    let record = record.rewrite(|_, user| user.clone());

    let mut proposals = Vec::new();
    if !may_approve && !added.is_empty() {
        let user = clip(request.username(), 80);
        let message = format!(
            "\"{user}\" is not among approval.approvers, and so cannot add a token to {APPROVE_ROLLOUT}"
        );
        let note = Note::new(Rule::RolloutApproval, PATH, message);
        // A restore or a new installation brings old tokens along, which then count for nothing.
        proposals.push(Proposal::Say(if write.old.is_some() {
            note
        } else {
            note.warning()
        }));
    }
    // The API server gives a new object its uid only after admission.
    let uid = write.old.map_or("", |old| old.at("metadata.uid").text());
    let value = Json::single("by", record.clone())
        .with(&["uid"], uid.into())
        .to_json();
    let takes_record = write.new.is_kept_whole() && write.new.has_room_for(APPROVED_BY, &value);
    if policy.is_gate || !takes_record {
        let claimed = record_on(write.new, write.stored());
        let is_forged =
            |(token, user): &json::Member<'_>| user.text() != NOBODY && user != record.get(token);
        let message = format!(
            "{APPROVED_BY} says that someone added a token who did not; leave that annotation to poolwarden"
        );
        let note = Note::new(Rule::RolloutApproval, PATH, message);
        proposals.extend(
            claimed
                .members()
                .iter()
                .any(is_forged)
                .then_some(Proposal::Say(note)),
        );
    } else {
        let message = format!("recorded who added each token in {APPROVED_BY}");
        proposals.push(Proposal::Annotate {
            rule: Rule::RolloutApproval,
            key: APPROVED_BY,
            value,
            notes: vec![Note::new(Rule::RolloutApproval, PATH, message).with_level(Level::Fixed)],
        });
    }
    proposals
}
