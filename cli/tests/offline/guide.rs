//! The guide's commands give what the guide says.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use poolwarden_testkit::example;

/// The code blocks of one language on a page of `docs/guide/`.
fn blocks(page: &str, language: &str) -> Vec<String> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs/guide");
    let text = fs::read_to_string(folder.join(page)).unwrap();
    let fence = format!("```{language}\n");
    let rests = text.split(&fence).skip(1);
    rests
        .map(|rest| rest.split_once("```").unwrap().0.to_owned())
        .collect()
}

/// What a script prints, with the built command on its `PATH`.
fn shell(script: &str, folder: &Path) -> String {
    let built = Path::new(env!("CARGO_BIN_EXE_poolwarden"))
        .parent()
        .unwrap();
    let path = format!("{}:{}", built.display(), env::var("PATH").unwrap());
    let mut command = Command::new("sh");
    command
        .args(["-c", script])
        .env("PATH", path)
        .current_dir(folder);
    String::from_utf8(command.output().unwrap().stdout).unwrap()
}

#[test]
fn getting_started_leads_to_a_warning_and_a_denial() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(
        folder.path().join("old.yaml"),
        &blocks("start.md", "yaml")[0],
    )
    .unwrap();
    let (scripts, shown) = (blocks("start.md", "sh"), blocks("start.md", "text"));
    assert_eq!((scripts.len(), shown.len()), (4, 3));
    // The first script installs the command.
    for (script, shown) in scripts[1..].iter().zip(shown) {
        let output = shell(script, folder.path());
        assert!(output.contains(shown.trim()), "{output}");
    }
}

#[test]
fn the_recipe_for_a_token_gives_the_policys() {
    let script = blocks("../reference/tokens.md", "sh").pop().unwrap();
    let printed = shell(&script, &env::temp_dir());
    let token = example("approval").review().approval_token.unwrap();
    assert_eq!(printed.trim(), token);
}

#[test]
fn the_references_example_prints_what_it_shows() {
    prints_what_it_shows("../reference/cli.md", "shoot-upgrade");
}

#[test]
fn the_readme_shows_a_real_plan_and_a_real_forecast() {
    prints_what_it_shows("../../README.md", "plan-karpenter");
    let shown = blocks("../../README.md", "text").remove(0);
    let warning = shown.split_once("Warning: ").unwrap().1.trim_end();
    let warnings = example("shoot-upgrade").review().warnings();
    assert!(warnings.iter().any(|it| it == warning), "{warnings:?}");
}

/// Runs a page's first console block in an example's folder. `…` stands for lines left out.
fn prints_what_it_shows(page: &str, example: &str) {
    let shown = blocks(page, "console").remove(0);
    let (command, lines) = shown.strip_prefix("$ ").unwrap().split_once('\n').unwrap();
    let examples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples");
    let output = shell(command, &examples.join(example));
    for part in lines.split("…\n") {
        assert!(output.contains(part), "{output}");
    }
}
