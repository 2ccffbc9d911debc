//! Arguments to the inputs of a review.

use std::path::PathBuf;
use std::{panic, thread};

use poolwarden_cli::repository::files::{self, Excluded, Files, LeftOut};
use poolwarden_cli::{Inputs, Report, Source};

use crate::Fallible;
use crate::arguments::{Change, Policy};

/// The files that the directories held besides manifests.
pub struct Skipped {
    new: LeftOut,
    old: LeftOut,
    context: LeftOut,
}

impl Skipped {
    pub fn tell(self, report: &mut Report) {
        self.new.tell(report);
        self.old.tell_unusable(report);
        self.context.tell_unusable(report);
    }
}

/// Reads everything that the arguments name. The reader comes back for commands that read more.
pub fn load(
    manifests: &[PathBuf],
    change: Change,
    policy: &Policy,
    exclude: &[String],
) -> Fallible<(Inputs, Skipped, Files)> {
    load_with(None, manifests, change, policy, exclude)
}

/// As [`load`], with the settings of a cluster in place of `--settings`.
pub fn load_with(
    installed: Option<Source>,
    manifests: &[PathBuf],
    change: Change,
    policy: &Policy,
    exclude: &[String],
) -> Fallible<(Inputs, Skipped, Files)> {
    let paths = [
        manifests,
        &change.old,
        &policy.context,
        policy.settings.as_slice(),
    ];
    files::refuse_second_stdin(paths.into_iter().flatten())?;
    let (mut files, mut settings) =
        Files::new(policy.settings.as_deref(), Excluded::new(exclude)?)?;
    if installed.is_some() {
        files.learn_kinds(installed.as_ref())?;
        settings = installed;
    }
    // Parsing is half the work, and the two sides need nothing of each other.
    let (new, old) = thread::scope(|scope| {
        let old = scope.spawn(|| files.read(&change.old));
        let new = files.read(manifests);
        (
            new,
            old.join()
                .unwrap_or_else(|payload| panic::resume_unwind(payload)),
        )
    });
    let (new, old, context) = (new?, old?, files.read(&policy.context)?);
    let inputs = Inputs {
        new: new.sources,
        old: (!change.old.is_empty()).then_some(old.sources),
        settings,
        context: (!policy.context.is_empty()).then_some(context.sources),
        namespace: change.requester.namespace,
        user: change.requester.user,
        groups: change.requester.groups,
    };
    let skipped = Skipped {
        new: new.left_out,
        old: old.left_out,
        context: context.left_out,
    };
    Ok((inputs, skipped, files))
}
