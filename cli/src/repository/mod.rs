//! The two revisions, and what differs between them.

mod exclude;
pub mod files;
mod git;
mod index;
pub(crate) mod kustomization;
mod mentions;
pub(crate) mod path;
mod tree;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::repository::files::Files;
use git::Git;
pub(crate) use index::{Index, Reach};
pub(crate) use mentions::mentions;
pub(crate) use tree::{Content, Tree, write};

const LINK_MODE: &str = "120000";
const SUBMODULE_MODE: &str = "160000";

/// The base or the working tree.
pub(crate) struct Revision {
    pub is_base: bool,
    pub tree: Tree,
    pub index: Index,
}

pub(crate) struct Repository {
    pub old: Revision,
    pub new: Revision,
    /// The files that were added, edited or removed.
    pub changed: BTreeSet<String>,
    pub changed_submodules: Vec<String>,
    pub notes: Vec<String>,
    git: Arc<Git>,
}

/// A revision's files and links, before the links are followed.
#[derive(Clone, Default)]
struct Listing {
    files: BTreeMap<String, Content>,
    links: BTreeMap<String, String>,
}

impl Repository {
    pub fn open(base: &str, files: &Files) -> Result<Self, String> {
        let git = Arc::new(Git::open()?);
        let id = git.resolve(base)?;
        let (mut old, mut submodules) = committed(&git, &id)?;
        let touched = BTreeSet::from_iter(git.touched_since(&id)?);
        submodules.retain(|submodule| touched.contains(submodule));
        let mut new = old.clone();
        for path in touched {
            look_at(&git, path, &mut old, &mut new);
        }
        let tree = |listing: Listing| {
            let reserve = files.reserve.clone();
            Tree::new(git.clone(), reserve, listing.files, &listing.links)
        };
        let (old, new) = (tree(old), tree(new));
        let changed: BTreeSet<String> = (old.within("").chain(new.within("")))
            .filter(|file| old.content(file) != new.content(file))
            .map(str::to_owned)
            .collect();
        let new_index = Index::new(&new, &files.kinds, None);
        let old_index = Index::new(&old, &files.kinds, Some((&new, &new_index)));
        let note = git.has_diverged(&id).then(|| {
            format!("{base} has commits that HEAD lacks, and their changes count as undone here. To leave them out, give the result of git merge-base as --base.")
        });
        let revision = |is_base, tree, index| Revision {
            is_base,
            tree,
            index,
        };
        Ok(Self {
            old: revision(true, old, old_index),
            new: revision(false, new, new_index),
            changed,
            changed_submodules: submodules,
            notes: note.into_iter().collect(),
            git,
        })
    }

    pub fn other(&self, revision: &Revision) -> &Revision {
        if revision.is_base {
            &self.new
        } else {
            &self.old
        }
    }

    /// An argument's path from the root, if either revision has something there.
    pub fn find(&self, argument: &Path) -> Option<String> {
        let found = match argument.strip_prefix(&self.git.root) {
            Ok(relative) => path::join("", &slashed(relative)),
            Err(_) if argument.is_absolute() => None,
            Err(_) => path::join(&self.git.prefix, &slashed(argument)),
        };
        found.filter(|path| self.old.tree.exists(path) || self.new.tree.exists(path))
    }

    /// Whether a URL is plainly that of another repository. Forks and mirrors keep the last part.
    pub fn is_foreign(&self, url: &str) -> bool {
        let name = |url: &str| {
            let url = url.trim_end_matches('/').trim_end_matches(".git");
            url.rsplit(['/', ':']).next().map(str::to_lowercase)
        };
        let mut remotes = self.git.remote_urls();
        remotes.retain(|remote| remote.contains(':'));
        !url.is_empty()
            && !remotes.is_empty()
            && remotes.iter().all(|remote| name(remote) != name(url))
    }
}

pub(crate) fn root() -> Result<PathBuf, String> {
    Git::open().map(|git| git.root.clone())
}

fn slashed(path: &Path) -> String {
    path.to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/")
}

/// The base's files, as if nothing had changed, and its submodules.
fn committed(git: &Git, base: &str) -> Result<(Listing, Vec<String>), String> {
    let (mut listing, mut submodules) = (Listing::default(), Vec::new());
    for git::Listed { path, mode, id } in git.files_of(base)? {
        if mode == SUBMODULE_MODE {
            submodules.push(path);
        } else if mode == LINK_MODE {
            let target = git.blob(&id).unwrap_or_default();
            (listing.links).insert(path, String::from_utf8_lossy(&target).into_owned());
        } else {
            (listing.files).insert(path.clone(), Content::Shared { path, id });
        }
    }
    Ok((listing, submodules))
}

/// Records what the working tree has at a path that may have changed.
fn look_at(git: &Git, path: String, old: &mut Listing, new: &mut Listing) {
    let on_disk = git.root.join(&path);
    // Opening anything else, such as a FIFO, could wait for ever.
    let is_file = on_disk.symlink_metadata().is_ok_and(|it| it.is_file());
    if let Some(Content::Shared { id, .. }) = old.files.get(&path) {
        if is_file && fs::read(&on_disk).ok() == git.blob(id) {
            return;
        }
        let id = id.clone();
        old.files.insert(path.clone(), Content::Committed { id });
    }
    new.files.remove(&path);
    new.links.remove(&path);
    if is_file {
        new.files.insert(path.clone(), Content::Edited { path });
    } else if let Ok(target) = fs::read_link(&on_disk) {
        new.links.insert(path, slashed(&target));
    }
}
