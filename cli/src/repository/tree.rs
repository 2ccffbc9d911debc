//! The files of one revision.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::sync::Arc;

use serde_json::Value;

use super::files::lossy_text;
use super::git::{Git, GitPath};
use super::{kustomization, path};
use crate::manifest::source::{InputError, Source};
use crate::yaml::AliasReserve;

pub(super) const SUBMODULE: &str = "it is a submodule, and diff does not look into those";
pub(super) const NOT_FETCHED: &str = "this clone lacks its content, and Git could not fetch it";

/// Where a file's bytes are. Two files with equal contents here have equal bytes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Content {
    /// The same in both revisions, and read from the disk if it is there.
    Shared { path: GitPath, id: String },
    /// Only in Git's store.
    Committed { id: String },
    /// Only on the disk.
    Edited { path: GitPath },
    /// An edit that is tried out without being written.
    Draft(Arc<[u8]>),
    /// Something is there, such as a submodule. The version changes when it does.
    Unreadable { reason: String, version: String },
}

impl Content {
    pub fn is_submodule(&self) -> bool {
        matches!(self, Self::Unreadable { reason, .. } if reason == SUBMODULE)
    }
}

pub(super) type Files = BTreeMap<String, Content>;

/// A revision's files by path. Links that stay within the repository stand for their targets.
pub(crate) struct Tree {
    pub(super) git: Arc<Git>,
    pub(super) reserve: AliasReserve,
    pub(super) files: Files,
}

/// The entry of this path, or all the entries below it.
pub(super) fn within<'m, T>(
    entries: &'m BTreeMap<String, T>,
    path: &str,
) -> impl Iterator<Item = (&'m String, &'m T)> + use<'m, T> {
    let prefix = match path {
        "" => String::new(),
        _ => format!("{path}/"),
    };
    let below = (entries.range(prefix.clone()..)).take_while(move |it| it.0.starts_with(&prefix));
    entries.get_key_value(path).into_iter().chain(below)
}

impl Tree {
    pub fn content(&self, file: &str) -> Option<&Content> {
        self.files.get(file)
    }

    pub fn has(&self, file: &str) -> bool {
        self.files.contains_key(file)
    }

    /// The file of this path, or all the files below it.
    pub fn within<'t>(&'t self, path: &str) -> impl Iterator<Item = &'t str> + use<'t> {
        within(&self.files, path).map(|(file, _)| &**file)
    }

    pub fn exists(&self, path: &str) -> bool {
        self.within(path).next().is_some()
    }

    /// The submodule, or other unreadable entry, that a path is or lies in.
    pub fn unreadable_at<'p>(&self, path: &'p str) -> Option<&'p str> {
        path::ancestors(path)
            .find(|it| matches!(self.content(it), Some(Content::Unreadable { .. })))
    }

    pub fn kustomization_in(&self, directory: &str) -> Option<String> {
        (kustomization::FILE_NAMES.iter())
            .map(|name| path::child(directory, name))
            .find(|file| self.has(file))
    }

    pub fn is_chart(&self, directory: &str) -> bool {
        self.has(&path::child(directory, "Chart.yaml"))
    }

    /// Where a chart's dependencies come from. Old charts list them in a file of their own.
    pub fn dependency_urls(&self, chart: &str) -> Vec<String> {
        let read = |name| self.value(&path::child(chart, name));
        let description = read("requirements.yaml").or_else(|_| read("Chart.yaml"));
        let description = description.unwrap_or_default();
        let dependencies = kustomization::items(&description["dependencies"]).iter();
        let urls = dependencies.filter_map(|it| it["repository"].as_str());
        urls.map(str::to_owned).collect()
    }

    /// The directories of the charts that hold a file, the innermost first.
    pub fn charts_around<'f>(&self, file: &'f str) -> impl Iterator<Item = &'f str> {
        path::ancestors(path::parent(file)).filter(|directory| self.is_chart(directory))
    }

    /// Whether a deployer would take the file, among values and other data. One that cannot be
    /// read may be a manifest too.
    pub fn may_be_manifest(&self, file: &str) -> bool {
        (self.text(file)).map_or(true, |it| it.contains("apiVersion") && it.contains("kind"))
    }

    pub fn bytes(&self, file: &str) -> Result<Vec<u8>, String> {
        let on_disk = |path: &GitPath| {
            fs::read(self.git.root.join(path.on_disk())).map_err(|error| error.to_string())
        };
        let stored = |id| self.git.blob(id).ok_or(NOT_FETCHED.to_owned());
        let bytes = match self.files.get(file) {
            None => return Err(format!("{file} is not in the repository")),
            Some(Content::Shared { path, id }) => on_disk(path).or_else(|_| stored(id)),
            Some(Content::Committed { id }) => stored(id),
            Some(Content::Edited { path }) => on_disk(path),
            Some(Content::Draft(bytes)) => Ok(bytes.to_vec()),
            Some(Content::Unreadable { reason, .. }) => Err(reason.clone()),
        };
        bytes.map_err(|reason| format!("{file} cannot be read: {reason}"))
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
        self.value_in(file, &self.bytes(file)?)
    }

    /// The first document of some YAML. An error calls the text `name`.
    pub fn value_in(&self, name: &str, bytes: &[u8]) -> Result<Value, String> {
        let source = self.parse(name, bytes).map_err(|error| error.to_string())?;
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
