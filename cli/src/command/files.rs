//! Paths on the command line to sources.

use std::collections::HashSet;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use poolwarden_cli::{InputError, Source};

const STANDARD_INPUT: &str = "<stdin>";

/// Reads the files of one argument.
#[derive(Default)]
pub struct Files {
    /// What a directory held that is no manifest.
    pub skipped: Vec<String>,
}

impl Files {
    /// `None` if no path is given.
    pub fn optional(&mut self, paths: &[PathBuf]) -> Result<Option<Vec<Source>>, InputError> {
        if paths.is_empty() {
            Ok(None)
        } else {
            self.all(paths).map(Some)
        }
    }

    pub fn all(&mut self, paths: &[PathBuf]) -> Result<Vec<Source>, InputError> {
        let mut sources = Vec::new();
        let mut visited = HashSet::new();
        for path in paths {
            if path.is_dir() {
                self.walk(path, &mut visited, &mut sources)?;
            } else {
                sources.push(Self::one(path)?);
            }
        }
        Ok(sources)
    }

    pub fn one(path: &Path) -> Result<Source, InputError> {
        if path != Path::new("-") {
            return Source::read(
                &path.to_string_lossy(),
                &fs::read(path).map_err(unreadable(path))?,
            );
        }
        let mut bytes = Vec::new();
        io::stdin()
            .read_to_end(&mut bytes)
            .map_err(unreadable(Path::new(STANDARD_INPUT)))?;
        Source::read(STANDARD_INPUT, &bytes)
    }

    /// In name order, leaving out hidden entries. Links are followed, but to each directory once.
    fn walk(
        &mut self,
        directory: &Path,
        visited: &mut HashSet<PathBuf>,
        sources: &mut Vec<Source>,
    ) -> Result<(), InputError> {
        if !visited.insert(directory.canonicalize().map_err(unreadable(directory))?) {
            return Ok(());
        }
        let entries = fs::read_dir(directory)
            .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        let mut paths: Vec<PathBuf> = entries.map_err(unreadable(directory))?;
        paths.retain(|path| {
            path.file_name()
                .is_some_and(|name| !name.as_encoded_bytes().starts_with(b"."))
        });
        paths.sort();
        for path in paths {
            if path.is_dir() {
                self.walk(&path, visited, sources)?;
            } else if path.extension().is_some_and(|end| {
                ["yaml", "yml", "json"]
                    .iter()
                    .any(|known| end.eq_ignore_ascii_case(known))
            }) {
                match Self::one(&path)? {
                    source if source.is_other_data() => {
                        self.skipped.push(path.display().to_string())
                    }
                    source => sources.push(source),
                }
            }
        }
        Ok(())
    }
}

/// Standard input can be read only once.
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
