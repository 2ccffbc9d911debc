//! Fixtures and checks that the tests of all crates share.

mod case;
pub mod corpus;
mod examples;
mod fixtures;
pub mod path;
pub mod promises;
pub mod upstream;

use std::path::{Path, PathBuf};

pub use case::{Case, review, stored, summary};
pub use corpus::corpus;
pub use examples::{example, examples};
pub use fixtures::{Fixture, declared_kind, fixtures, object, objects};
use serde::Deserialize;
use serde_json::Value;
pub use upstream::upstream;

/// Every fixture and every example.
pub fn cases() -> Vec<Case> {
    let fixtures = fixtures().into_iter().map(|fixture| fixture.case);
    fixtures.chain(examples()).collect()
}

/// The documents of a YAML file, without the empty ones.
pub fn documents(file: &Path) -> Vec<Value> {
    let text = read(file);
    let parse = |document| {
        Value::deserialize(document).unwrap_or_else(|error| panic!("{}: {error}", file.display()))
    };
    let documents = serde_yaml::Deserializer::from_str(&text).map(parse);
    documents.filter(|document| !document.is_null()).collect()
}

/// The entries of a folder, sorted.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let listing = folder
        .read_dir()
        .unwrap_or_else(|error| panic!("{}: {error}", folder.display()));
    let mut paths: Vec<_> = listing.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn read(file: &Path) -> String {
    std::fs::read_to_string(file).unwrap_or_else(|error| panic!("{}: {error}", file.display()))
}

fn stem(file: &Path) -> String {
    file.file_stem().unwrap().to_string_lossy().into_owned()
}

/// A number within this many lists, to take an object past the limit of depth.
pub fn nested_lists(levels: usize) -> Value {
    (0..levels).fold(Value::from(1), |inner, _| Value::Array(vec![inner]))
}
