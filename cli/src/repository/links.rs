//! Lets each symbolic link stand for what it leads to in the repository.

use std::collections::{BTreeMap, BTreeSet};

use super::listing::{Item, Listing};
use super::path;
use super::tree::{Content, Files, within};

/// Links to directories of links multiply. Past this many copies, a link counts as unreadable.
const MOST_COPIES: usize = 100_000;

/// The files of a listing, with a copy of each link's target in the link's place.
pub(super) fn follow(listing: Listing) -> Files {
    let (mut files, mut pending) = (Files::new(), BTreeMap::new());
    for (name, item) in listing {
        match item {
            Item::File(content) => drop(files.insert(name, content)),
            Item::Link(text) => match path::join(path::parent(&name), &text) {
                Some(target) if !text.starts_with('/') => drop(pending.insert(name, target)),
                _ => refuse(
                    &mut files,
                    name,
                    "it is a link that leaves the repository",
                    text,
                ),
            },
        }
    }
    // A link to a directory above itself shows nothing new.
    pending.retain(|link, target| path::below(target, link).is_none());
    let limit = files.len() + MOST_COPIES;
    while !pending.is_empty() {
        let waits = |target: &str| {
            within(&pending, target).next().is_some()
                || path::ancestors(target).any(|it| pending.contains_key(it))
        };
        let ready = pending.iter().filter(|(_, target)| !waits(target));
        let mut ready = BTreeSet::from_iter(ready.map(|(link, _)| link.clone()));
        if ready.is_empty() {
            // The rest lead to each other. Each gets the files that its target has by now.
            ready.extend(pending.keys().cloned());
        }
        let mut copies = Files::new();
        for (link, target) in ready.iter().filter_map(|it| pending.remove_entry(it)) {
            if files.len() + copies.len() > limit {
                refuse(&mut copies, link, "too many links lead to links", target);
            } else if within(&files, &target).next().is_none() {
                refuse(
                    &mut copies,
                    link,
                    "it is a link to nothing that Git has",
                    target,
                );
            } else {
                copies
                    .extend(within(&files, &target).map(|(file, content)| {
                        (file.replacen(&target, &link, 1), content.clone())
                    }));
            }
        }
        files.extend(copies);
    }
    files
}

fn refuse(files: &mut Files, link: String, reason: &str, version: String) {
    let reason = reason.into();
    files.insert(link, Content::Unreadable { reason, version });
}
