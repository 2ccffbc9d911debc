//! The files of one revision.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::sync::Arc;

use serde_json::Value;

use super::git::Git;
use super::path;
use crate::manifest::source::{InputError, Source};
use crate::repository::files::lossy_text;
use crate::repository::kustomization;
use crate::yaml::AliasReserve;

/// Where a file's bytes are. Two files with equal contents here have equal bytes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Content {
    /// The same in both revisions. The id serves where a sparse checkout lacks the file.
    Shared {
        path: String,
        id: String,
    },
    Committed {
        id: String,
    },
    Edited {
        path: String,
    },
}

/// A revision's files by path. Links that stay within the repository stand for their targets.
pub(crate) struct Tree {
    git: Arc<Git>,
    reserve: AliasReserve,
    files: BTreeMap<String, Content>,
}

impl Tree {
    /// `links` has each link's path and the text that it holds.
    pub(super) fn new(
        git: Arc<Git>,
        reserve: AliasReserve,
        files: BTreeMap<String, Content>,
        links: &BTreeMap<String, String>,
    ) -> Self {
        /// A link may lead to another. A fixed depth keeps a loop from growing for ever.
        const DEPTH: usize = 3;
        let mut tree = Self {
            git,
            reserve,
            files,
        };
        for _ in 0..DEPTH {
            let aliases = links
                .iter()
                .flat_map(|(link, text)| tree.aliases(link, text));
            tree.files.extend(Vec::from_iter(aliases));
        }
        tree
    }

    fn aliases(&self, link: &str, text: &str) -> Vec<(String, Content)> {
        let target = path::join(path::parent(link), text)
            .filter(|target| !text.starts_with('/') && path::below(target, link).is_none());
        let Some(target) = target else {
            return Vec::new();
        };
        let alias = |file: &str| {
            let rest = file.strip_prefix(&target)?;
            Some((format!("{link}{rest}"), self.files.get(file)?.clone()))
        };
        self.within(&target).filter_map(alias).collect()
    }

    pub fn content(&self, file: &str) -> Option<&Content> {
        self.files.get(file)
    }

    pub fn has(&self, file: &str) -> bool {
        self.files.contains_key(file)
    }

    /// The file of this path, or all the files below it.
    pub fn within<'t>(&'t self, path: &str) -> impl Iterator<Item = &'t str> + use<'t> {
        let itself = self.files.get_key_value(path);
        let prefix = path::child(path, "");
        let below = (self.files.range(prefix.clone()..))
            .take_while(move |(file, _)| file.starts_with(&prefix));
        itself.into_iter().chain(below).map(|(file, _)| &**file)
    }

    pub fn exists(&self, path: &str) -> bool {
        self.within(path).next().is_some()
    }

    pub fn kustomization_in(&self, directory: &str) -> Option<String> {
        (kustomization::FILE_NAMES.iter())
            .map(|name| path::child(directory, name))
            .find(|file| self.has(file))
    }

    pub fn is_chart(&self, directory: &str) -> bool {
        self.has(&path::child(directory, "Chart.yaml"))
    }

    /// Whether a deployer would take the file, among values and other data.
    pub fn looks_like_manifest(&self, file: &str) -> bool {
        self.text(file)
            .is_ok_and(|it| it.contains("apiVersion") && it.contains("kind"))
    }

    pub fn bytes(&self, file: &str) -> Result<Vec<u8>, String> {
        let on_disk = |path: &str| fs::read(self.git.root.join(path)).ok();
        let bytes = match self.files.get(file) {
            None => return Err(format!("{file} is not in the repository")),
            Some(Content::Shared { path, id }) => on_disk(path).or_else(|| self.git.blob(id)),
            Some(Content::Committed { id }) => self.git.blob(id),
            Some(Content::Edited { path }) => on_disk(path),
        };
        bytes.ok_or_else(|| format!("{file} cannot be read"))
    }

    pub fn text(&self, file: &str) -> Result<String, String> {
        self.bytes(file).map(|bytes| lossy_text(&bytes))
    }

    pub fn source(&self, file: &str) -> Result<Source, String> {
        self.parse(file, &self.bytes(file)?)
            .map_err(|error| error.to_string())
    }

    pub fn parse(&self, name: &str, bytes: &[u8]) -> Result<Source, InputError> {
        Source::read_within(name, bytes, &self.reserve)
    }

    /// A file's first document.
    pub fn value(&self, file: &str) -> Result<Value, String> {
        let source = self.source(file)?;
        let root = source.stream.roots().next();
        Ok(root.map(|root| root.to_value()).unwrap_or_default())
    }

    pub fn copy(&self, file: &str, destination: &Path) -> Result<(), String> {
        write(destination, &self.bytes(file)?)
    }
}

/// Writes a scratch file, with the directories above it.
pub(crate) fn write(file: &Path, bytes: &[u8]) -> Result<(), String> {
    (file.parent().map_or(Ok(()), fs::create_dir_all))
        .and_then(|()| fs::write(file, bytes))
        .map_err(|error| format!("cannot write {}: {error}", file.display()))
}
