//! Writes approval tokens into the files that the author edits.
//!
//! Where an annotation has to be written to reach an object depends on patches and templates. So
//! each object has a list of likely places, and the change is judged again to see which one works.

mod edit;
mod spot;
mod targets;
mod workspace;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::error::Error;
use std::path::Path;

use poolwarden::{Action, Rule};

use crate::report::Report;
use crate::report::Reviewed;
use spot::Spot;
use workspace::Workspace;

/// What became of one object that needed approval.
#[derive(Debug)]
#[non_exhaustive]
pub struct Approval {
    /// Such as `NodePool clusters/shop-a`.
    pub object: String,
    /// The denial's own words on what is approved.
    pub change: String,
    /// The value for `poolwarden.io/approve-rollout`.
    pub value: String,
    /// The file that now holds the value, or why none does.
    pub file: Result<String, String>,
}

/// An object that needs approval, and the places that are left to try.
struct Wish {
    identity: Identity,
    approval: Approval,
    spots: std::vec::IntoIter<Spot>,
    spot: Option<Spot>,
    failure: Option<String>,
}

/// The object's title, how it is rendered, and which of its namesakes from there it is.
type Identity = (String, Vec<String>, usize);

/// Approves what `assess` denies for want of a token. Gives the report after that, too.
/// The files that it names are relative to `root`.
///
/// # Errors
/// Those of `assess`, or a file cannot be put back as it was.
pub fn approve(
    root: &Path,
    mut assess: impl FnMut() -> Result<Report, Box<dyn Error>>,
) -> Result<(Vec<Approval>, Report), Box<dyn Error>> {
    let mut report = assess()?;
    let mut workspace = Workspace::new(root);
    let (mut wishes, in_use) = wishes(&report, &mut workspace);
    let mut is_settled = wishes.is_empty();
    while !is_settled {
        write(&mut wishes, &in_use, &mut workspace)?;
        report = match assess() {
            Ok(report) => report,
            Err(error) => return workspace.restore().and(Err(error)),
        };
        // An object that is missing now was broken by the edit, as by a chart's schema.
        let verdicts = identities(&report).zip(&report.objects);
        let approved = verdicts.filter(|(_, reviewed)| wanted(reviewed).is_none());
        let approved = HashSet::<_>::from_iter(approved.map(|(identity, _)| identity));
        is_settled = true;
        for wish in wishes
            .iter_mut()
            .filter(|wish| !approved.contains(&wish.identity))
        {
            if let Some(spot) = &wish.spot {
                let why = format!(
                    "it is denied even with the token in {}, so that was undone",
                    spot.file
                );
                wish.give_up_spot(why);
                is_settled = false;
            }
        }
    }
    Ok((wishes.into_iter().map(Wish::outcome).collect(), report))
}

/// The objects that need approval, and the places whose tokens other changed objects may rely on.
fn wishes(report: &Report, workspace: &mut Workspace) -> (Vec<Wish>, HashSet<Spot>) {
    let (mut wishes, mut in_use) = (Vec::new(), HashSet::new());
    let objects = &report.objects;
    let mut users: HashMap<&str, usize> = HashMap::new();
    for reviewed in objects {
        *users.entry(&reviewed.object.file).or_default() += 1;
    }
    for (reviewed, identity) in objects.iter().zip(identities(report)) {
        let is_shared = users.get(&*reviewed.object.file) > Some(&1);
        let spots = targets::of(reviewed, reviewed.origin.as_ref(), is_shared, workspace);
        let Some((change, value)) = wanted(reviewed) else {
            in_use.extend(spots.unwrap_or_default());
            continue;
        };
        let failure = spots.as_ref().err().cloned();
        let mut spots = spots.unwrap_or_default().into_iter();
        wishes.push(Wish {
            identity,
            approval: Approval {
                object: reviewed.object.to_string(),
                change: change.into(),
                value: value.into(),
                file: Err(String::new()),
            },
            spot: spots.next(),
            spots,
            failure,
        });
    }
    (wishes, in_use)
}

/// Lines move when a token is written, so they cannot tell objects apart.
fn identities(report: &Report) -> impl Iterator<Item = Identity> {
    let mut counts = HashMap::new();
    let objects = report.objects.iter();
    objects.map(move |reviewed| {
        let origin = reviewed.origin.as_ref();
        let via = origin.map(|origin| origin.via.clone()).unwrap_or_default();
        let title = reviewed.object.to_string();
        let count: &mut usize = counts.entry((title.clone(), via.clone())).or_default();
        *count += 1;
        (title, via, *count)
    })
}

/// The denial for want of a token, and the annotation's value that would lift it.
fn wanted(reviewed: &Reviewed) -> Option<(&str, &str)> {
    let mut findings = reviewed.findings.iter().map(|placed| &placed.finding);
    let denial =
        findings.find(|it| (it.rule, it.action) == (Rule::RolloutApproval, Action::Deny))?;
    Some((&denial.message, &reviewed.approval.as_ref()?.value))
}

/// Makes the files hold each wish at its current place, and nothing from earlier tries.
fn write(
    wishes: &mut [Wish],
    in_use: &HashSet<Spot>,
    workspace: &mut Workspace,
) -> Result<(), Box<dyn Error>> {
    loop {
        // A base that several overlays include gets the tokens of them all.
        let mut tokens: BTreeMap<Spot, Vec<String>> = BTreeMap::new();
        for wish in wishes.iter() {
            if let Some(spot) = &wish.spot {
                let values = wish.approval.value.split(',').map(str::to_owned);
                tokens.entry(spot.clone()).or_default().extend(values);
            }
        }
        let refusals = workspace.write(tokens, in_use)?;
        if refusals.is_empty() {
            return Ok(());
        }
        for wish in wishes.iter_mut() {
            if let Some(why) = wish.spot.as_ref().and_then(|spot| refusals.get(spot)) {
                wish.give_up_spot(why.clone());
            }
        }
    }
}

impl Wish {
    /// The first place is the likeliest, so its failure is the one to tell.
    fn give_up_spot(&mut self, why: String) {
        self.failure.get_or_insert(why);
        self.spot = self.spots.next();
    }

    fn outcome(self) -> Approval {
        let nowhere = || "no file of the repository can take it".into();
        Approval {
            file: (self.spot.map(|spot| spot.file))
                .ok_or_else(|| self.failure.unwrap_or_else(nowhere)),
            ..self.approval
        }
    }
}
