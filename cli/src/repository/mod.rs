//! The two revisions, and what differs between them.

mod exclude;
pub mod files;
mod git;
mod index;
pub(crate) mod kustomization;
mod links;
mod listing;
mod mentions;
pub(crate) mod path;
mod tree;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use crate::repository::files::Files;
use git::Git;
pub(crate) use index::{Facts, Index, Reach, Reads};
pub(crate) use mentions::{Mentions, with_wildcards};
pub(crate) use tree::{Content, Tree, write};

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
    pub notes: Vec<String>,
    git: Arc<Git>,
    remote_urls: OnceLock<Vec<String>>,
}

impl Repository {
    /// `drafts` has, by path, bytes that stand in for files of the working tree.
    pub fn open(
        base: &str,
        files: &Files,
        drafts: &BTreeMap<String, Vec<u8>>,
        reads: Reads,
    ) -> Result<Self, String> {
        let git = Arc::new(Git::open()?);
        let id = git.resolve(base)?;
        let (listings, has_diverged) =
            rayon::join(|| listing::list(&git, &id), || git.has_diverged(&id));
        let [old, mut new] = listings?;
        for (file, bytes) in drafts {
            let draft = Content::Draft(bytes.as_slice().into());
            new.insert(file.clone(), listing::Item::File(draft));
        }
        let [old, new] = [old, new].map(|listing| Tree {
            git: git.clone(),
            reserve: files.reserve.clone(),
            files: links::follow(listing),
        });
        let changed: BTreeSet<String> = (old.within("").chain(new.within("")))
            .filter(|file| old.content(file) != new.content(file))
            .map(str::to_owned)
            .collect();
        let new_index = Index::new(&new, &files.kinds, reads, None);
        let old_index = Index::new(&old, &files.kinds, reads, Some((&new, &new_index)));
        let note = has_diverged.then(|| {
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
            remote_urls: OnceLock::new(),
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

    /// Whether a URL is plainly that of another repository.
    pub fn is_foreign(&self, url: &str) -> bool {
        let remotes = self.remote_urls.get_or_init(|| {
            let urls = self.git.settings(r"^remote\..*\.url$").into_iter();
            urls.map(|(_, url)| url)
                .filter(|url| url.contains(':'))
                .collect()
        });
        !url.is_empty()
            && !remotes.is_empty()
            && remotes
                .iter()
                .all(|remote| name_in_url(remote) != name_in_url(url))
    }
}

/// The last part of a repository's URL, which its forks and mirrors keep.
pub(crate) fn name_in_url(url: &str) -> String {
    let url = url.trim_end_matches('/').trim_end_matches(".git");
    url.rsplit(['/', ':']).next().unwrap_or(url).to_lowercase()
}

pub(crate) fn root() -> Result<PathBuf, String> {
    Git::open().map(|git| git.root.clone())
}

fn slashed(path: &Path) -> String {
    path.to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/")
}
