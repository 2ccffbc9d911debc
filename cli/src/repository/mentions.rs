//! The paths that a text of Flux's or Argo CD's may mean.
//!
//! This only decides what is worth rendering, so it errs towards too many. It reads words and not
//! fields, because a path can also come from a patch or from a chart's values.

use std::collections::BTreeSet;

use super::{Tree, path};

const PATH_KEYS: [&str; 3] = ["path:", "chart:", "value:"];

/// Files and directories of `tree`. A directory with a kustomization is given as that file.
pub(crate) fn mentions(text: &str, tree: &Tree) -> BTreeSet<String> {
    let text = text.replace("\\n", " ").replace("\":", ": ");
    let words = text
        .split(|c: char| c.is_whitespace() || "\"',[]\\".contains(c))
        .map(|word| word.trim_start_matches('{').trim_end_matches('}'))
        .filter(|word| !word.is_empty() && !word.starts_with('&'));
    let (mut found, mut upward) = (BTreeSet::new(), Vec::new());
    let mut previous = "";
    for word in words {
        let follows_key = PATH_KEYS.contains(&std::mem::replace(&mut previous, word));
        if word.starts_with("../") {
            upward.push(word);
        } else if follows_key && matches!(word, "." | "./") {
            found.insert(String::new());
        } else if follows_key || word.contains('/') {
            found.extend(existing("", word, tree));
        }
    }
    // Values files and components are named from the source's own directory.
    let from_each = |directory: &String| {
        Vec::from_iter((upward.iter()).filter_map(|word| existing(directory, word, tree)))
    };
    found.extend(Vec::from_iter(found.iter().flat_map(from_each)));
    let entry = |path: String| tree.kustomization_in(&path).unwrap_or(path);
    found.into_iter().map(entry).collect()
}

fn existing(directory: &str, word: &str, tree: &Tree) -> Option<String> {
    // Argo CD calls another source's root `$name`.
    let word = match word.split_once('/') {
        Some((first, rest)) if first.starts_with('$') => rest,
        _ => word,
    };
    // A variable, a template or a glob can mean anything in the directory before it.
    let fixed = (word.find(['$', '{', '*'])).map_or(word, |at| path::parent(&word[..at]));
    path::join(directory, fixed).filter(|path| !path.is_empty() && tree.exists(path))
}
