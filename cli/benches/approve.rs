//! How the time of `poolwarden approve --base` grows with a List whose every item needs a token.

mod growth;

use std::error::Error;
use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::json;

type Fallible<T> = Result<T, Box<dyn Error>>;

fn main() -> Fallible<()> {
    growth::check("approve --base, a List in YAML", |folder, size| {
        repository(folder, size, |items| {
            let lines = items.iter().map(|item| format!("- {item}\n"));
            format!(
                "apiVersion: v1\nkind: List\nitems:\n{}",
                String::from_iter(lines)
            )
        })
    })?;
    growth::check("approve --base, a List in JSON", |folder, size| {
        repository(folder, size, |items| {
            format!(
                "{:#}",
                json!({"apiVersion": "v1", "kind": "List", "items": items})
            )
        })
    })
}

fn repository(
    folder: &Path,
    size: usize,
    list: fn(Vec<serde_json::Value>) -> String,
) -> Fallible<(&'static str, String)> {
    let pool = |index| {
        json!({
            "apiVersion": "actions.summerwind.dev/v1alpha1",
            "kind": "RunnerDeployment",
            "metadata": {"name": format!("ci-{index}"), "namespace": "ci"},
            "spec": {"replicas": 20, "template": {"spec": {"repository": "a/b", "image": "runner:1"}}},
        })
    };
    let old = list((0..size).map(pool).collect());
    fs::write(folder.join("pools.yaml"), &old)?;
    fs::write(folder.join("settings.yaml"), "approval: {}")?;
    let commit = "-c user.name=bench -c user.email=bench@example.com commit --quiet --message=old";
    for arguments in ["init --quiet", "add --all", commit] {
        let mut git = Command::new("git");
        git.args(arguments.split(' '))
            .current_dir(folder)
            .status()?;
    }
    fs::write(
        folder.join("pools.yaml"),
        old.replace("runner:1", "runner:2"),
    )?;
    let arguments = "approve --base HEAD --settings settings.yaml";
    Ok((arguments, format!("Approved: {size} of {size}")))
}
