//! The folders of `examples/`.

use std::path::Path;

use crate::{Case, documents, entries, read, root, stem};

/// Every example of a request, named like its folder.
pub fn examples() -> Vec<Case> {
    let folders = entries(&root().join("examples"));
    folders
        .iter()
        .filter(|path| path.join("new.yaml").exists())
        .map(|folder| from_folder(folder))
        .collect()
}

/// The example in the folder of this name.
pub fn example(name: &str) -> Case {
    from_folder(&root().join("examples").join(name))
}

fn from_folder(folder: &Path) -> Case {
    let optional = |name| {
        Some(folder.join(name))
            .filter(|file| file.exists())
            .map(|file| documents(&file))
            .unwrap_or_default()
    };
    let new = &documents(&folder.join("new.yaml"))[0];
    let mut case = match optional("old.yaml").first() {
        Some(old) => Case::update(old, new),
        None => Case::create(new),
    };
    let text = read(&folder.join("new.yaml"));
    case.title = text
        .lines()
        .find_map(|line| line.strip_prefix("# "))
        .expect("a title")
        .to_owned();
    case.name = stem(folder);
    case.settings = optional("settings.yaml").pop().unwrap_or(case.settings);
    case.context = optional("context.yaml");
    case
}
