//! Lists the files of the base and of the working tree. What cannot be read is listed as such, so
//! that nothing takes it for absent.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use super::git::{Entry, Git, GitPath, Mode};
use super::tree::{Content, NOT_FETCHED, SUBMODULE};

/// The version of something unreadable in the working tree. It equals no version of the base.
const WORKING: &str = "working tree";

/// One revision's entries by path, before links are followed.
pub(super) type Listing = BTreeMap<String, Item>;

#[derive(Clone, PartialEq)]
pub(super) enum Item {
    File(Content),
    /// The text that the link holds.
    Link(String),
}

/// The listings of the base and of the working tree.
pub(super) fn list(git: &Git, base: &str) -> Result<[Listing; 2], String> {
    let ((committed, staged), touched) = rayon::join(
        || (git.committed(base), git.staged()),
        || git.touched_since(base),
    );
    let (committed, staged) = (committed?, staged?);
    let mut touched = BTreeSet::from_iter(touched?);
    touched.extend(unwatched(git, &staged));
    let mut old = Listing::from_iter(committed.iter().map(|it| (it.path.name(), stored(git, it))));
    let mut new = old.clone();
    let staged = HashMap::<_, _>::from_iter(staged.iter().map(|entry| (&entry.path, entry)));
    for path in &touched {
        let (name, entry) = (path.name(), staged.get(path).copied());
        let id = match old.get(&name) {
            Some(Item::File(Content::Shared { id, .. })) => Some(id.clone()),
            _ => None,
        };
        let found = look_at(git, path, entry);
        if let Some(id) = id {
            let is_same = matches!(found, Some(Item::File(Content::Edited { .. })))
                && (fs::read(git.root.join(path.on_disk())))
                    .is_ok_and(|bytes| Some(bytes) == git.blob(&id));
            if is_same {
                continue;
            }
            old.insert(name.clone(), Item::File(Content::Committed { id }));
        }
        match found {
            Some(item) => new.insert(name, item),
            None => new.remove(&name),
        };
    }
    let paths = committed.iter().map(|entry| &entry.path).chain(&touched);
    hide_filtered(git, git.filters(paths)?, [&mut old, &mut new]);
    Ok([old, new])
}

fn unreadable(reason: impl Into<String>, version: &str) -> Item {
    Item::File(Content::Unreadable {
        reason: reason.into(),
        version: version.into(),
    })
}

fn stored(git: &Git, entry: &Entry) -> Item {
    let (path, id) = (entry.path.clone(), entry.id.clone());
    match entry.mode {
        Mode::File => Item::File(Content::Shared { path, id }),
        Mode::Submodule => unreadable(SUBMODULE, &id),
        Mode::Link => match git.blob(&id) {
            Some(target) => Item::Link(String::from_utf8_lossy(&target).into()),
            None => unreadable(NOT_FETCHED, &id),
        },
    }
}

/// The files that Git does not compare with the working tree: it was told not to, or it may not
/// enter their directory.
fn unwatched(git: &Git, staged: &[Entry]) -> Vec<GitPath> {
    let mut is_closed = HashMap::new();
    let mut is_unwatched = |entry: &&Entry| {
        let directory = git.root.join(entry.path.on_disk()).with_file_name(".");
        let is_closed = is_closed.entry(directory).or_insert_with_key(|directory| {
            fs::metadata(directory).is_err_and(|it| it.kind() == ErrorKind::PermissionDenied)
        });
        *is_closed || entry.is_sparse || entry.is_assumed_unchanged
    };
    let files = staged.iter().filter(|entry| entry.mode != Mode::Submodule);
    let files = files.filter(&mut is_unwatched);
    files.map(|entry| entry.path.clone()).collect()
}

/// What the working tree has at a path.
fn look_at(git: &Git, path: &GitPath, staged: Option<&Entry>) -> Option<Item> {
    let on_disk = git.root.join(path.on_disk());
    // What lies behind a link belongs to the link's target, which may be outside the repository.
    let is_behind_link = (path.on_disk().ancestors().skip(1))
        .any(|directory| directory != Path::new("") && git.root.join(directory).is_symlink());
    let kind = match on_disk.symlink_metadata() {
        _ if is_behind_link => return None,
        Ok(metadata) => metadata.file_type(),
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            return staged.filter(|it| it.is_sparse).map(|it| match it.mode {
                Mode::File => Item::File(Content::Committed { id: it.id.clone() }),
                _ => stored(git, it),
            });
        }
        Err(error) => return Some(unreadable(error.to_string(), WORKING)),
    };
    if kind.is_file() {
        Some(Item::File(Content::Edited { path: path.clone() }))
    } else if kind.is_dir() {
        if let Err(error) = fs::read_dir(&on_disk) {
            return Some(unreadable(error.to_string(), WORKING));
        }
        let is_submodule = staged.is_some_and(|entry| entry.mode == Mode::Submodule);
        (is_submodule || path.is_nested_repository()).then(|| unreadable(SUBMODULE, WORKING))
    } else if let Ok(target) = fs::read_link(&on_disk) {
        Some(Item::Link(super::slashed(&target)))
    } else {
        // Opening a FIFO, for one, could wait for ever.
        Some(unreadable("it is no regular file", WORKING))
    }
}

/// Git stores a filtered file in another form, such as encrypted. No filter is run here, so only a
/// copy that Git has checked out through the filter can be read.
fn hide_filtered(git: &Git, filters: HashMap<String, String>, mut listings: [&mut Listing; 2]) {
    if filters.is_empty() {
        return;
    }
    let drivers = git.settings(r"^filter\.");
    for (name, filter) in filters {
        let prefix = format!("filter.{filter}.");
        let is_set_up = drivers.iter().any(|(key, _)| key.starts_with(&prefix));
        for item in listings.iter_mut().filter_map(|it| it.get_mut(&name)) {
            let version = match &*item {
                Item::File(Content::Committed { id }) => id.clone(),
                Item::File(Content::Shared { id, .. }) if !is_set_up => id.clone(),
                Item::File(Content::Edited { .. }) if !is_set_up => WORKING.into(),
                _ => continue,
            };
            let reason = format!("Git stores it through the filter {filter}, which is not run");
            *item = unreadable(reason, &version);
        }
    }
}
