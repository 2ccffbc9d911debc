//! Writes generated files, or checks that they are current.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Serialize;

pub const NOTICE: &str = "Written by `make generate`. Do not edit.";

/// Holds nothing but generated files, and the one folder below.
const GENERATED_FOLDER: &str = "deploy";
const WRITTEN_BY_HAND: &str = "deploy/chart/templates";

#[derive(Default)]
pub struct Files(BTreeMap<PathBuf, String>);

impl Files {
    pub fn add(&mut self, path: impl Into<PathBuf>, text: String) {
        self.0.insert(path.into(), text);
    }

    pub fn add_yaml(&mut self, path: &str, documents: &[impl Serialize]) -> Result<()> {
        let documents = documents.iter().map(serde_yaml::to_string);
        let documents = documents.collect::<Result<Vec<_>, _>>()?.join("---\n");
        self.add(path, format!("# {NOTICE}\n{documents}"));
        Ok(())
    }

    /// Stray files are reported and left alone: they may be someone's work.
    pub fn write(&self, root: &Path) -> Result<()> {
        for (path, text) in self.stale(root) {
            let file = root.join(path);
            fs::create_dir_all(file.parent().unwrap_or(root))?;
            fs::write(file, text).with_context(|| format!("writing {}", path.display()))?;
            println!("Wrote {}", path.display());
        }
        self.check(root)
    }

    pub fn check(&self, root: &Path) -> Result<()> {
        let stale = self.stale(root);
        let mut problems = Vec::from_iter(
            stale.map(|(path, _)| format!("{} is stale; run `make generate`", path.display())),
        );
        for path in files_below(root, Path::new(GENERATED_FOLDER))? {
            if !self.0.contains_key(&path) && !path.starts_with(WRITTEN_BY_HAND) {
                problems.push(format!("{} is not generated; move it away", path.display()));
            }
        }
        ensure!(problems.is_empty(), problems.join("\n"));
        Ok(())
    }

    fn stale(&self, root: &Path) -> impl Iterator<Item = (&PathBuf, &String)> {
        let on_disk = |path| fs::read_to_string(root.join(path)).ok();
        let files = self.0.iter();
        files.filter(move |(path, text)| on_disk(path.to_owned()).as_ref() != Some(text))
    }
}

fn files_below(root: &Path, path: &Path) -> Result<Vec<PathBuf>> {
    let full = root.join(path);
    if !full.is_dir() {
        return Ok(Vec::from_iter(full.exists().then(|| path.to_owned())));
    }
    let mut files = Vec::new();
    for entry in fs::read_dir(full)? {
        files.extend(files_below(root, &path.join(entry?.file_name()))?);
    }
    files.sort();
    Ok(files)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn one_file() -> (Files, tempfile::TempDir) {
        let mut files = Files::default();
        files.add("deploy/a/b.yaml", "new".to_owned());
        (files, tempfile::tempdir().unwrap())
    }

    #[test]
    fn a_missing_or_edited_file_is_stale_until_written() {
        let (files, root) = one_file();
        for _ in ["missing", "edited"] {
            let error = files.check(root.path()).unwrap_err().to_string();
            assert_eq!(error, "deploy/a/b.yaml is stale; run `make generate`");
            files.write(root.path()).unwrap();
            files.check(root.path()).unwrap();
            fs::write(root.path().join("deploy/a/b.yaml"), "old").unwrap();
        }
    }

    #[test]
    fn a_stray_file_is_reported_and_kept() {
        let (files, root) = one_file();
        files.write(root.path()).unwrap();
        let stray = root.path().join("deploy/a/mine.yaml");
        fs::write(&stray, "mine").unwrap();
        let error = files.write(root.path()).unwrap_err().to_string();
        assert_eq!(error, "deploy/a/mine.yaml is not generated; move it away");
        assert!(stray.exists());
    }
}
