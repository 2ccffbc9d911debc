//! Imports in `src/` and `cli/src/` run one way, and only `systems/` knows a system.

use std::fs;
use std::path::{Path, PathBuf};

use poolwarden::registry::SYSTEMS;

/// A crate's sources.
struct Layered {
    folder: &'static str,
    /// Each may import only from itself and from those before it.
    layers: &'static [&'static str],
    /// The only modules in `systems/` that the others may import.
    shared: &'static [&'static str],
}

const POLICY: Layered = Layered {
    folder: "src",
    shared: &["arc_pod", "arc_start"],
    layers: &[
        "base", "json", "kube", "outcome", "describe", "rollout", "checks", "systems", "settings",
        "review", "api", "guest",
    ],
};

const COMMAND_LINE: Layered = Layered {
    folder: "cli/src",
    // HyperShift and Rancher run their pools as its machines.
    shared: &["cluster_api"],
    layers: &[
        "interrupt",
        "yaml",
        "report",
        "estimate",
        "systems",
        "manifest",
        "deploy",
        "admission",
        "output",
        "repository",
        "render",
        "forms",
        "cluster",
        "tasks",
    ],
};

fn rust_files(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let nested = entries.flat_map(|path| {
        if path.is_dir() {
            rust_files(&path)
        } else {
            vec![path]
        }
    });
    nested
        .filter(|path| path.extension().is_some_and(|it| it == "rs"))
        .collect()
}

/// Each file's module path, such as `["systems", "gardener"]`, and its code without comments.
fn modules(folder: &str) -> Vec<(Vec<String>, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    let module = |file: PathBuf| {
        let relative = file.strip_prefix(&root).unwrap().with_extension("");
        let names = relative
            .iter()
            .map(|name| name.to_str().unwrap().to_owned());
        let text = fs::read_to_string(&file).unwrap();
        let code = text
            .lines()
            .filter(|line| !line.trim_start().starts_with("//"));
        (
            Vec::from_iter(names.filter(|name| name != "mod")),
            Vec::from_iter(code).join("\n"),
        )
    };
    let mut modules = Vec::from_iter(rust_files(&root).into_iter().map(module));
    // `command` is the binary, a crate of its own that the library cannot import.
    modules.retain(|(path, _)| path[0] != "lib" && path[0] != "command");
    modules
}

/// Every path in the code that starts at `crate` or `super`, as seen from the crate's root.
fn imports(module: &[String], code: &str) -> Vec<Vec<String>> {
    // The paths of a test module start one level further down.
    let (code, tests) = code.split_once("mod tests {").unwrap_or((code, ""));
    let mut found = Vec::new();
    for (code, here) in [
        (code, module.to_vec()),
        (tests, [module, &["tests".to_owned()]].concat()),
    ] {
        for word in code.split(|letter: char| !(letter.is_alphanumeric() || "_:".contains(letter)))
        {
            if !word.starts_with("crate::") && !word.starts_with("super::") {
                continue;
            }
            let mut path = here.clone();
            for step in word.split("::") {
                match step {
                    "crate" => path.clear(),
                    "super" => drop(path.pop()),
                    name => path.push(name.to_owned()),
                }
            }
            found.push(path);
        }
    }
    found
}

/// A name that is no layer is one of the root's re-exports, which hide the direction.
fn is_allowed(rules: &Layered, from: &[String], to: &[String]) -> bool {
    let rank = |path: &[String]| rules.layers.iter().position(|layer| *layer == path[0]);
    let is_other_system = match (from, to) {
        ([layer, own, ..], [other_layer, other, ..])
            if layer == "systems" && other_layer == "systems" =>
        {
            own != other && !rules.shared.contains(&other.as_str())
        }
        _ => false,
    };
    rank(to).is_some() && rank(to) <= rank(from) && !is_other_system
}

fn violations(rules: &Layered, module: &[String], code: &str) -> Vec<String> {
    let wrong = imports(module, code)
        .into_iter()
        .filter(|to| !is_allowed(rules, module, to));
    wrong
        .map(|to| format!("{} imports {}", module.join("::"), to.join("::")))
        .collect()
}

#[test]
fn no_layer_imports_from_a_later_one() {
    for rules in [POLICY, COMMAND_LINE] {
        let modules = modules(rules.folder);
        assert!(modules.len() > rules.layers.len());
        let found = modules
            .iter()
            .flat_map(|(module, code)| violations(&rules, module, code));
        assert_eq!(Vec::from_iter(found), [""; 0], "in {}", rules.folder);
    }
}

#[test]
fn the_check_sees_each_way_to_go_wrong() {
    let module = ["systems", "gardener", "pools"].map(String::from);
    assert_eq!(
        violations(
            &POLICY,
            &module,
            "use crate::json::Json; use super::timing;"
        ),
        [""; 0]
    );
    for code in [
        "use crate::review::review;",
        "fn f() { crate::settings::Settings::default(); }",
        "use crate::Rule;",
        "use crate::{json, review};",
        "use super::super::hypershift::strategy;",
        "use super::super::super::api;",
    ] {
        assert_eq!(violations(&POLICY, &module, code).len(), 1, "{code}");
    }
}

#[test]
fn only_the_systems_name_an_api_group_of_theirs() {
    let kinds = SYSTEMS.iter().flat_map(|system| system.kinds);
    let groups = Vec::from_iter(
        kinds
            .filter(|kind| kind.has_pools())
            .map(|kind| format!("\"{}", kind.group)),
    );
    for (module, code) in modules(POLICY.folder) {
        // The variants of the public `Resource` are the one exception.
        if module[0] != "systems" && module != ["kube", "resource"] {
            assert!(
                !groups.iter().any(|group| code.contains(group)),
                "{module:?}"
            );
        }
    }
}
