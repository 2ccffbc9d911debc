//! Writes approval tokens into the files that the author edits.
//!
//! Where an annotation has to be written to reach an object depends on patches and templates. So
//! each object has a list of candidate places, and the change is judged again with edited copies of
//! the files, called drafts, to see which place works. Only the drafts that worked are saved.

mod candidates;
mod edit;
mod save;
mod splice;
mod target;
mod workspace;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::error::Error;
use std::path::Path;

use poolwarden::{Action, Rule};

use crate::report::{Report, Reviewed, TokenPlace};
use edit::Tokens;
use target::Target;
pub use workspace::Drafts;
use workspace::Workspace;

/// What became of one object that needed approval.
#[derive(Debug)]
pub struct Outcome {
    /// Such as `NodePool clusters/shop-a`.
    pub object: String,
    /// The denial's own words on what is approved.
    pub change: String,
    /// The value for `poolwarden.io/approve-rollout`.
    pub value: String,
    /// Where the value is now, or what is left to do.
    pub state: State,
}

/// Whether a token was written.
#[derive(Debug)]
pub enum State {
    /// The file of this name holds it.
    Written(String),
    /// No file could take it, for this reason.
    Failed(String),
    /// It counts only on the object in the cluster.
    NeedsStoredObject {
        /// Otherwise the requester may not approve the change.
        is_deletion: bool,
        /// The command that puts it there.
        command: String,
    },
}

/// An object that needs approval, and the places that are left to try.
struct Pending {
    identity: Identity,
    outcome: Outcome,
    /// The one that is being tried comes last.
    targets: Vec<Target>,
    /// The first place is the likeliest, so its failure is the one to tell.
    first_failure: Option<String>,
}

/// The object's title, how it is rendered, and which of the objects alike in both it is.
type Identity = (String, Vec<String>, usize);

/// Approves what `assess` denies for want of a token, and gives the report after that.
/// With a `repository`, the report's files are named from there and no file outside it is written.
///
/// # Errors
/// Those of `assess`.
pub fn approve(
    repository: Option<&Path>,
    mut assess: impl FnMut(&Drafts) -> Result<Report, Box<dyn Error>>,
) -> Result<(Vec<Outcome>, Report), Box<dyn Error>> {
    let mut drafts = Drafts::new();
    let mut report = assess(&drafts)?;
    let mut workspace = Workspace::new(repository);
    let (mut pending, in_use) = pending(&report, &mut workspace);
    loop {
        let next = draft(&mut pending, &in_use, &workspace);
        if next != drafts {
            drafts = next;
            report = assess(&drafts)?;
        }
        if !abandon_useless_targets(&mut pending, &report, &workspace) {
            break;
        }
    }
    let failures = workspace.save(&drafts);
    if !failures.is_empty() {
        drafts.retain(|file, _| !failures.contains_key(file));
        report = assess(&drafts)?;
    }
    let outcomes = pending.into_iter().map(|mut pending| {
        if let Some(target) = pending.targets.last() {
            let name = workspace.name(&target.file);
            pending.outcome.state = match failures.get(&target.file) {
                Some(why) => State::Failed(format!("{name} {why}")),
                None => State::Written(name.into()),
            };
        } else if let Some(why) = pending.first_failure {
            pending.outcome.state = State::Failed(why);
        }
        pending.outcome
    });
    Ok((outcomes.collect(), report))
}

/// The objects that need approval, and the places whose tokens other changed objects may rely on.
fn pending(report: &Report, workspace: &mut Workspace) -> (Vec<Pending>, HashSet<Target>) {
    let (mut pending, mut in_use) = (Vec::new(), HashSet::new());
    let mut objects_in_file: HashMap<&str, usize> = HashMap::new();
    for reviewed in &report.objects {
        *objects_in_file.entry(&reviewed.object.file).or_default() += 1;
    }
    for (reviewed, identity) in report.objects.iter().zip(identities(report)) {
        let is_shared = objects_in_file.get(&*reviewed.object.file) > Some(&1);
        let mut candidates = || candidates::of(reviewed, is_shared, workspace);
        let Some(approval) = reviewed.approval.as_ref().filter(|it| it.is_missing) else {
            if !reviewed.is_deletion() {
                in_use.extend(candidates().unwrap_or_default());
            }
            continue;
        };
        let (mut targets, state) = match approval.place {
            TokenPlace::Manifest => match candidates() {
                Ok(targets) => (targets, State::Failed("no file can take it".into())),
                Err(why) => (Vec::new(), State::Failed(why)),
            },
            TokenPlace::Stored => (
                Vec::new(),
                State::NeedsStoredObject {
                    is_deletion: reviewed.is_deletion(),
                    command: approval.command.clone(),
                },
            ),
        };
        targets.reverse();
        pending.push(Pending {
            identity,
            outcome: Outcome {
                object: reviewed.object.to_string(),
                change: refusal(reviewed).unwrap_or_default().into(),
                value: approval.value.clone(),
                state,
            },
            targets,
            first_failure: None,
        });
    }
    (pending, in_use)
}

/// Lines move when a token is written, so they cannot tell objects apart.
fn identities(report: &Report) -> impl Iterator<Item = Identity> {
    let mut counts = HashMap::new();
    report.objects.iter().map(move |reviewed| {
        let origin = reviewed.origin.as_ref();
        let via = origin.map(|origin| origin.via.clone()).unwrap_or_default();
        let title = reviewed.object.to_string();
        let count: &mut usize = counts.entry((title.clone(), via.clone())).or_default();
        *count += 1;
        (title, via, *count)
    })
}

/// The message of the denial for want of a token.
fn refusal(reviewed: &Reviewed) -> Option<&str> {
    let mut findings = reviewed.findings.iter().map(|placed| &placed.finding);
    let denial = findings.find(|it| (it.rule, it.action) == (Rule::RolloutApproval, Action::Deny));
    denial.map(|finding| &*finding.message)
}

/// The files with each token at the first of its places that can be edited.
fn draft(pending: &mut [Pending], in_use: &HashSet<Target>, workspace: &Workspace) -> Drafts {
    loop {
        // A base that several overlays include gets the tokens of them all.
        let mut tokens: BTreeMap<Target, Tokens> = BTreeMap::new();
        for pending in pending.iter() {
            if let Some(target) = pending.targets.last() {
                let tokens = tokens.entry(target.clone()).or_default();
                tokens.keeps_others = in_use.contains(target);
                tokens.values.push(pending.outcome.value.clone());
            }
        }
        let (drafts, refusals) = workspace.draft(tokens);
        if refusals.is_empty() {
            return drafts;
        }
        for pending in pending.iter_mut() {
            if let Some(why) = pending.targets.last().and_then(|it| refusals.get(it)) {
                pending.abandon_target(why.clone());
            }
        }
    }
}

/// Moves on from each place whose token did not reach its object. Says whether there was one.
fn abandon_useless_targets(
    pending: &mut [Pending],
    report: &Report,
    workspace: &Workspace,
) -> bool {
    // An object that is missing now was broken by the edit, as by a chart's schema.
    let verdicts = identities(report).zip(&report.objects);
    let approved = verdicts.filter(|(_, reviewed)| refusal(reviewed).is_none());
    let approved = HashSet::<_>::from_iter(approved.map(|(identity, _)| identity));
    let mut has_abandoned = false;
    for pending in pending.iter_mut() {
        if let Some(target) = pending.targets.last()
            && !approved.contains(&pending.identity)
        {
            let file = workspace.name(&target.file);
            pending.abandon_target(format!("it is denied even with the token in {file}"));
            has_abandoned = true;
        }
    }
    has_abandoned
}

impl Pending {
    fn abandon_target(&mut self, why: String) {
        self.first_failure.get_or_insert(why);
        self.targets.pop();
    }
}
