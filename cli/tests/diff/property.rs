//! Edit any one file of a repository: if a full render of both revisions differs in a pool, `diff`
//! forecasts that or names a gap. `POOLWARDEN_SEED` and `POOLWARDEN_EDITS` widen the search.

use std::collections::BTreeSet;
use std::{env, fs};

use fastrand::Rng;
use serde_json::Value;

use crate::full_render::deploy;
use crate::support::{Repo, Run};

/// A layout is one text, in which a line `=== PATH` begins each file. A cluster applies `root`.
const CHART: &str = include_str!("layouts/chart.txt");

#[test]
fn no_edit_of_overlays_passes_in_silence() {
    try_edits(include_str!("layouts/kustomize.txt"));
}

#[test]
fn no_edit_under_flux_passes_in_silence() {
    try_edits(&[CHART, include_str!("layouts/flux.txt")].concat());
}

#[test]
fn no_edit_under_argo_cd_passes_in_silence() {
    try_edits(&[CHART, include_str!("layouts/argo.txt")].concat());
}

fn try_edits(layout: &str) {
    let setting = |name, default| env::var(name).map_or(default, |it| it.parse().unwrap());
    let (seed, edits) = (
        setting("POOLWARDEN_SEED", 1),
        setting("POOLWARDEN_EDITS", 3),
    );
    let mut random = Rng::with_seed(seed);
    let files = Vec::from_iter(layout.split("=== ").filter_map(|it| it.split_once('\n')));
    let repo = Repo::new(&files);
    let render_to = |file| {
        let objects = deploy(&repo, "root")?;
        let pools = objects.iter().filter(|it| it["kind"] == "RunnerDeployment");
        let text = String::from_iter(pools.map(|pool| format!("---\n{pool}\n")));
        repo.write(file, &text);
        Some(text)
    };
    let before = render_to("../old.yaml").expect("the layout renders");
    let (mut forecast, mut named) = (0, 0);
    for (file, text) in files.iter().flat_map(|it| (0..edits).map(move |_| it)) {
        let edit = edited(text, &mut random);
        match &edit {
            Some(text) => repo.write(file, text),
            None => fs::remove_file(repo.path(file)).unwrap(),
        }
        if render_to("../new.yaml").is_some_and(|after| after != before) {
            let check = repo.run("check ../new.yaml --old ../old.yaml --output json");
            let run = repo.diff("--offline");
            // `check` refuses an object that the API server would refuse too.
            if check.status != 2 && !effects(&check).is_empty() {
                let is_forecast = effects(&run).is_superset(&effects(&check));
                assert!(
                    is_forecast || !run.unchecked().is_empty(),
                    "seed {seed}: {:?} is missed when {file} becomes\n{}\n{}",
                    effects(&check),
                    edit.as_deref().unwrap_or("nothing"),
                    run.stdout
                );
                *(if is_forecast {
                    &mut forecast
                } else {
                    &mut named
                }) += 1;
            }
        }
        repo.write(file, text);
    }
    println!("{forecast} edits were forecast, and {named} named");
    assert!(
        forecast > named,
        "{forecast} edits were forecast, and {named} named"
    );
}

/// The text with one line altered or dropped, or `None` for a deleted file.
fn edited(text: &str, random: &mut Rng) -> Option<String> {
    let mut lines = Vec::from_iter(text.lines().map(str::to_owned));
    let with_numbers = Vec::from_iter((0..lines.len()).filter(|at| lines[*at].contains('7')));
    let any = random.usize(..lines.len());
    match (random.u8(..8), random.choice(with_numbers)) {
        (0, _) => return None,
        (1, _) => lines[any].push('x'),
        // The layouts write a 7 in each tag and size.
        (4.., Some(at)) => lines[at] = lines[at].replace('7', "3"),
        _ => drop(lines.remove(any)),
    }
    Some(lines.join("\n") + "\n")
}

/// Each object's name with each effect on it.
fn effects(run: &Run) -> BTreeSet<String> {
    let report = run.json();
    let list = |value: &Value| value.as_array().cloned().unwrap_or_default();
    let removed = list(&report["removed"]).into_iter();
    let mut effects = BTreeSet::from_iter(removed.map(|it| format!("{} goes", it["name"])));
    for object in list(&report["objects"])
        .iter()
        .filter(|it| it["operation"] == "UPDATE")
    {
        let entries = list(&object["forecast"]).into_iter();
        effects.extend(entries.map(|it| format!("{} {}", object["name"], it["effect"])));
    }
    effects
}
