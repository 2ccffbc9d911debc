//! Paths on the command line to sources.

use std::collections::HashSet;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::admission::policies::Policies;
use crate::manifest::kinds::Kinds;
use crate::manifest::recognise::{self, DIFF};
use crate::manifest::source::{InputError, Manifest, Source};
use crate::report::Report;
use crate::report::unchecked::{Cause, Unchecked};
pub use crate::repository::exclude::Excluded;
use crate::repository::exclude::normal;
use crate::repository::kustomization;
use crate::yaml::{self, AliasReserve};

const STANDARD_INPUT: &str = "<stdin>";

/// Reads all the files of one run.
pub struct Files {
    pub(crate) excluded: Excluded,
    pub(crate) reserve: AliasReserve,
    pub(crate) kinds: Kinds,
}

/// What was read for one argument, and what its directories held besides.
#[derive(Default)]
#[non_exhaustive]
pub struct Found {
    /// The files with objects.
    pub sources: Vec<Source>,
    /// The rest.
    pub left_out: LeftOut,
}

/// The files that gave no objects.
#[derive(Default)]
pub struct LeftOut {
    other_data: Vec<String>,
    /// Each with its reason.
    unusable: Vec<String>,
    excluded: usize,
    unchecked: Vec<Unchecked>,
}

impl LeftOut {
    /// Names them in the report.
    pub fn tell(self, report: &mut Report) {
        let notes = &mut report.notes;
        if !self.other_data.is_empty() {
            let files = self.other_data.join(", ");
            notes.push(format!("Skipped, as no Kubernetes objects: {files}"));
        }
        if self.excluded > 0 {
            notes.push(format!("Paths left out by --exclude: {}", self.excluded));
        }
        notes.extend(self.unusable);
        report.unchecked.extend(self.unchecked);
    }

    /// Names only those that could not be read, as befits the old objects and the context.
    pub fn tell_unusable(self, report: &mut Report) {
        report.notes.extend(self.unusable);
    }
}

impl Files {
    /// Also gives the settings, which are read first because they can declare kinds.
    ///
    /// # Errors
    /// The settings cannot be read, or are invalid.
    pub fn new(
        settings: Option<&Path>,
        excluded: Excluded,
    ) -> Result<(Self, Option<Source>), InputError> {
        let reserve = AliasReserve::default();
        let settings = settings.map(|path| one(path, &reserve)).transpose()?;
        let mut files = Self {
            excluded,
            reserve,
            kinds: Policies::new(None, &[])?.kinds(),
        };
        files.learn_kinds(settings.as_ref())?;
        Ok((files, settings))
    }

    /// Takes the guarded kinds from settings that came from elsewhere.
    ///
    /// # Errors
    /// They are invalid.
    pub fn learn_kinds(&mut self, settings: Option<&Source>) -> Result<(), InputError> {
        self.kinds = Policies::new(settings, &[])?.kinds();
        Ok(())
    }

    /// Reads files, `-`, and directories to their depth.
    ///
    /// # Errors
    /// A file cannot be used that was named, or that names a guarded kind.
    pub fn read(&self, paths: &[PathBuf]) -> Result<Found, InputError> {
        let mut walk = Walk {
            files: self,
            found: Found::default(),
            visited: HashSet::new(),
            patches: HashSet::new(),
        };
        for path in paths {
            if self.excluded.matches(path) {
                walk.found.left_out.excluded += 1;
            } else if path.is_dir() {
                walk.directory(path)?;
            } else {
                walk.found.sources.push(one(path, &self.reserve)?);
            }
        }
        Ok(walk.without_patches())
    }
}

/// Reads one file, or standard input for `-`.
///
/// # Errors
/// It cannot be read, or is neither YAML nor JSON.
pub fn read_one(path: &Path) -> Result<Source, InputError> {
    one(path, &AliasReserve::default())
}

fn one(path: &Path, reserve: &AliasReserve) -> Result<Source, InputError> {
    if path != Path::new("-") {
        let bytes = fs::read(path).map_err(unreadable(path))?;
        return Source::read_within(&path.to_string_lossy(), &bytes, reserve);
    }
    let mut bytes = Vec::new();
    (io::stdin().read_to_end(&mut bytes)).map_err(unreadable(Path::new(STANDARD_INPUT)))?;
    Source::read_within(STANDARD_INPUT, &bytes, reserve)
}

struct Walk<'f> {
    files: &'f Files,
    found: Found,
    visited: HashSet<PathBuf>,
    /// The files that some kustomization takes as patches.
    patches: HashSet<PathBuf>,
}

impl Walk<'_> {
    /// In name order, leaving out hidden entries. Links are followed, but to each directory once.
    fn directory(&mut self, directory: &Path) -> Result<(), InputError> {
        let walk = WalkDir::new(directory).follow_links(true);
        let mut entries = walk.sort_by_file_name().into_iter();
        while let Some(entry) = entries.next() {
            match entry {
                Ok(entry) if entry.file_type().is_dir() => {
                    let path = entry.path();
                    let is_wanted = entry.depth() == 0 || self.wants(path);
                    let place = || path.canonicalize().map_err(unreadable(path));
                    if !(is_wanted && self.visited.insert(place()?)) {
                        entries.skip_current_dir();
                    }
                }
                Ok(entry) => self.entry(entry.path())?,
                Err(error) if error.loop_ancestor().is_some() => {}
                Err(error) => {
                    let path = error.path().unwrap_or(directory).to_owned();
                    match error.into_io_error() {
                        Some(error) if path.is_dir() => return Err(unreadable(&path)(error)),
                        // A link that leads nowhere.
                        _ => self.entry(&path)?,
                    }
                }
            }
        }
        Ok(())
    }

    fn wants(&mut self, path: &Path) -> bool {
        let name = path.file_name().unwrap_or_default();
        if name.to_string_lossy().starts_with('.') {
            return false;
        }
        let is_excluded = self.files.excluded.matches(path);
        self.found.left_out.excluded += usize::from(is_excluded);
        !is_excluded
    }

    fn entry(&mut self, path: &Path) -> Result<(), InputError> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if self.wants(path) && is_data_file(&name) {
            self.file(path, kustomization::FILE_NAMES.contains(&&*name))?;
        }
        Ok(())
    }

    fn file(&mut self, path: &Path, is_kustomization: bool) -> Result<(), InputError> {
        let name = path.to_string_lossy();
        let left_out = &mut self.found.left_out;
        if !path.is_file() {
            // Opening a FIFO would wait for a writer.
            let what = if path.exists() {
                "no regular file"
            } else {
                "a link to nothing"
            };
            left_out
                .unusable
                .push(format!("Skipped, as {what}: {name}"));
            return Ok(());
        }
        let bytes = fs::read(path).map_err(unreadable(path))?;
        let source = Source::read_within(&name, &bytes, &self.files.reserve).and_then(|source| {
            if !is_kustomization && !source.is_other_data() {
                Manifest::all_in(std::slice::from_ref(&source))?;
            }
            Ok(source)
        });
        let source = match source {
            Ok(source) => source,
            Err(error) => return self.unusable(error, &lossy_text(&bytes)),
        };
        let root = source.stream.roots().next();
        if let Some(root) = root.filter(|root| is_kustomization && root.get("spec").is_none()) {
            let beside = |patch| normal(&path.with_file_name(patch));
            (self.patches).extend(kustomization::patches(&root.to_value()).map(beside));
            match recognise::overlay(&source, root) {
                Some(overlay) => left_out.unchecked.push(overlay),
                None => left_out.other_data.push(name.into()),
            }
        } else if !source.is_other_data() {
            self.found.sources.push(source);
        } else if root.is_some_and(recognise::is_scale_set_values) {
            (left_out.unchecked).push(recognise::values_file(Cause::NotRendered, &name));
        } else if self.files.kinds.are_named_in(&source.stream.text) {
            let reason = "it names a guarded kind, but holds no Kubernetes object";
            (left_out.unchecked).push(Unchecked::new(Cause::Lookalike, "file", &name, reason));
        } else {
            left_out.other_data.push(name.into());
        }
        Ok(())
    }

    /// Only a file that names a guarded kind ends the run.
    fn unusable(&mut self, error: InputError, text: &str) -> Result<(), InputError> {
        let left_out = &mut self.found.left_out;
        if self.files.kinds.are_named_in(text) {
            return Err(error);
        } else if recognise::names_scale_sets(text) {
            let reason = format!(
                "it is about a runner scale set, but cannot be read: {}",
                error.cause
            );
            let gap = Unchecked::new(Cause::NotRendered, "file", &error.file, reason);
            left_out.unchecked.push(Unchecked {
                line: error.line,
                ..gap
            });
        } else {
            (left_out.unusable).push(format!("Skipped, as it names no guarded kind: {error}"));
        }
        Ok(())
    }

    fn without_patches(mut self) -> Found {
        let is_patch = |source: &mut Source| self.patches.contains(&normal(source.name.as_ref()));
        for patch in self.found.sources.extract_if(.., is_patch) {
            let reason = "it holds only a part of an object";
            let gap = Unchecked::new(Cause::NotRendered, "patch", &patch.name, reason);
            self.found.left_out.unchecked.push(gap.with_command(DIFF));
        }
        self.found
    }
}

/// Whether a file of this name is read as YAML or JSON.
pub(crate) fn is_data_file(name: &str) -> bool {
    let path = Path::new(name);
    let has = |known: &&str| {
        path.extension()
            .is_some_and(|end| end.eq_ignore_ascii_case(known))
    };
    ["yaml", "yml", "json"].iter().any(has) || path.ends_with("Kustomization")
}

/// For searching a file that may be no valid text.
pub(crate) fn lossy_text(bytes: &[u8]) -> String {
    yaml::decode(bytes).unwrap_or_else(|_| String::from_utf8_lossy(bytes).replace('\0', ""))
}

/// Standard input can be read only once.
///
/// # Errors
/// More than one of the paths is `-`.
pub fn refuse_second_stdin<'a>(paths: impl Iterator<Item = &'a PathBuf>) -> Result<(), InputError> {
    if paths.filter(|path| *path == Path::new("-")).count() < 2 {
        return Ok(());
    }
    Err(InputError {
        file: STANDARD_INPUT.into(),
        line: None,
        cause: "only one argument can be -".into(),
    })
}

fn unreadable(path: &Path) -> impl Fn(io::Error) -> InputError {
    move |error| InputError {
        file: path.display().to_string(),
        line: None,
        cause: format!("cannot be read: {error}"),
    }
}
