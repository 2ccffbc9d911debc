//! The paths that a text may mean.
//!
//! This reads words and not fields, because a path can also come from a patch, from a chart's
//! values or from a template that does not parse. It errs towards too many paths.

use std::collections::BTreeSet;

use globset::Glob;

use super::{Tree, path};

const PATH_KEYS: [&str; 4] = ["path:", "paths:", "chart:", "value:"];

/// Paths from the root. A `*` in one stands for a variable, a template's action or a glob.
#[derive(Default)]
pub(crate) struct Mentions(BTreeSet<String>);

impl Mentions {
    /// For an object of Flux or Argo CD, whose paths start at the root.
    pub fn of_deployer(text: &str, tree: &Tree) -> Self {
        let (mut found, mut upward) = (Self::default(), Vec::new());
        for (previous, word) in words(text) {
            let follows_key = PATH_KEYS.contains(&&*previous);
            if word.starts_with("../") {
                upward.push(word);
            } else if word == "*" && previous != "path:" {
                continue;
            } else if follows_key || (word.contains('/') && !is_root(&word)) {
                found.add("", &word, tree);
            }
        }
        // Values files and components are named from the source's own directory.
        for directory in found.0.clone() {
            upward.iter().for_each(|it| found.add(&directory, it, tree));
        }
        found
    }

    /// For a file of another tool, whose paths start at one of these directories.
    pub fn from(directories: &[&str], text: &str, tree: &Tree) -> Self {
        let mut found = Self::default();
        for (previous, word) in words(text) {
            let has_name = word.contains(char::is_alphanumeric);
            let is_path = match PATH_KEYS.contains(&&*previous) {
                true => has_name || !word.contains('*'),
                false => has_name && word.contains(['/', '.']),
            };
            for directory in directories.iter().filter(|_| is_path) {
                found.add(directory, &word, tree);
            }
        }
        found
    }

    fn add(&mut self, directory: &str, word: &str, tree: &Tree) {
        let Some(pattern) = path::join(directory, word) else {
            return;
        };
        let fixed = fixed_part(&pattern);
        match tree.unreadable_at(fixed) {
            Some(submodule) => drop(self.0.insert(submodule.into())),
            None if tree.exists(fixed) => drop(self.0.insert(pattern)),
            None => {}
        }
    }

    /// Whether a path begins with a variable, and so can mean any file.
    pub fn reach_anywhere(&self) -> bool {
        self.0.iter().any(|it| is_anywhere(it))
    }

    /// The files and directories that the paths lie in, but for those that can be anywhere.
    pub fn places(&self) -> impl Iterator<Item = &str> {
        let patterns = self.0.iter().filter(|it| !is_anywhere(it));
        patterns.map(|it| fixed_part(it))
    }

    /// The files that match a path, or lie in a directory that does.
    pub fn files(&self, tree: &Tree) -> BTreeSet<String> {
        let mut files = BTreeSet::new();
        for pattern in &self.0 {
            let glob = Glob::new(pattern).ok().filter(|_| pattern.contains('*'));
            let matcher = glob.map(|glob| glob.compile_matcher());
            let matches = |file: &&str| {
                (matcher.as_ref()).is_none_or(|it| path::ancestors(file).any(|up| it.is_match(up)))
            };
            let within = tree.within(fixed_part(pattern));
            files.extend(within.filter(matches).map(str::to_owned));
        }
        files
    }
}

fn is_root(word: &str) -> bool {
    path::join("", word).is_some_and(|path| path.is_empty())
}

fn is_anywhere(pattern: &str) -> bool {
    pattern.contains('*') && fixed_part(pattern).is_empty()
}

/// The whole path, or the directory before its first wildcard.
fn fixed_part(pattern: &str) -> &str {
    (path::ancestors(pattern).find(|it| !it.contains('*'))).unwrap_or_default()
}

/// Each word, after the word before it.
fn words(text: &str) -> Vec<(String, String)> {
    let text = text.replace("\\n", " ").replace("\":", ": ");
    let (text, quoted) = with_wildcards(&text, "{{", "}}");
    let (text, _) = with_wildcards(&text, "${", "}");
    let text = format!("{text}\n: {}", quoted.replace("%s", "*"));
    let words = text
        .split(|c: char| c.is_whitespace() || "\"',[]\\()=;<>|".contains(c))
        .map(|word| word.trim_start_matches('{').trim_end_matches('}'))
        .filter(|word| !word.is_empty() && *word != "-" && !word.starts_with('&'));
    let mut previous = "";
    let pair = |word| (std::mem::replace(&mut previous, word).into(), as_path(word));
    words.map(pair).collect()
}

/// Puts a `*` for each expression that is closed on its own line. Also gives the strings that are
/// quoted in them, since one can be a path, as in `{{ readFile "a.yaml" }}`.
pub(crate) fn with_wildcards(text: &str, open: &str, close: &str) -> (String, String) {
    let mut parts = text.split(open);
    let (mut output, mut quoted) = (parts.next().unwrap_or_default().to_owned(), Vec::new());
    for part in parts {
        match part.split_once(close).filter(|it| !it.0.contains('\n')) {
            Some((expression, rest)) => {
                quoted.extend(expression.split('"').skip(1).step_by(2));
                output.extend(["*", rest]);
            }
            None => output.extend([" ", part]),
        }
    }
    (output, quoted.join(" "))
}

/// A `$name` is a variable. At the start of a path it is, in Argo CD, another source's root.
fn as_path(word: &str) -> String {
    let is_reference = |first: &str| first.starts_with('$') && !first.starts_with("$ARGOCD_");
    let word = match word.split_once('/') {
        Some((first, rest)) if is_reference(first) => format!("/{rest}"),
        _ => word.replace('?', "*"),
    };
    let mut parts = word.split('$');
    let first = parts.next().unwrap_or_default();
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let rests = parts.map(|part| part.trim_start_matches(is_in_name));
    Vec::from_iter([first].into_iter().chain(rests)).join("*")
}
