//! The figures in the docs: the conformance page's table, and the README's headline.

use std::collections::BTreeMap;
use std::fs;

use anyhow::{Context, Result, ensure};
use poolwarden::registry::SYSTEMS;

use crate::grade::Flaw;
use crate::record::HELD_OUT;
use crate::replay::Replay;

const START: &str = "<!-- Written by `make generate` from conformance/. Do not edit. -->\n";
const END: &str = "<!-- End of what is written. -->\n";
const RECORDS: &str = include_str!("../systems.yaml");

/// The replay of every record, by the record's name.
type Replays<'r> = BTreeMap<&'r str, Replay<'r>>;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Pages {
    Write,
    Check,
}

impl Pages {
    pub fn apply(self, replays: &Replays<'_>) -> Result<()> {
        self.fill("docs/develop/conformance.md", &table(replays)?)?;
        self.fill("README.md", &headline(replays)?)
    }

    fn fill(self, path: &str, wanted: &str) -> Result<()> {
        let page = fs::read_to_string(path).with_context(|| path.to_owned())?;
        let (before, current, after) = (page.split_once(START))
            .and_then(|(before, rest)| rest.split_once(END).map(|it| (before, it.0, it.1)))
            .with_context(|| format!("{path} lacks the marks around its figures"))?;
        if current != wanted {
            ensure!(self == Pages::Write, "{path} is stale; run `make generate`");
            fs::write(path, [before, START, wanted, END, after].concat())?;
            println!("Wrote {path}");
        }
        Ok(())
    }
}

/// Each system's title, and the name of its record if it has one.
fn systems() -> Result<Vec<(&'static str, Option<String>)>> {
    let mut records: BTreeMap<String, Option<String>> = serde_yaml::from_str(RECORDS)?;
    let mut systems = Vec::new();
    for system in SYSTEMS {
        let record = records.remove(system.id);
        let record = record.with_context(|| format!("systems.yaml lacks {}", system.id))?;
        systems.push((without_remark(system.title), record));
    }
    Ok(systems)
}

fn without_remark(title: &str) -> &str {
    title.split_once(" (").map_or(title, |(name, _)| name)
}

fn table(replays: &Replays<'_>) -> Result<String> {
    let mut table = String::from(
        "\n| System | Version | Edits | Rollouts | `will` or `likely` | Missed | False `will` \
         | False `likely` or `may` |\n|---|---|--:|--:|--:|--:|--:|--:|\n",
    );
    for (title, record) in systems()? {
        let Some(name) = record else { continue };
        let replay = replays.get(name.as_str());
        let replay = replay.with_context(|| format!("there is no record {name}"))?;
        table += &format!("| {title} | {} |\n", cells(replay));
        if let Some(replay) = replays.get(format!("{name}{HELD_OUT}").as_str()) {
            table += &format!("| {title}, held out | {} |\n", cells(replay));
        }
    }
    Ok(table + "\n")
}

fn cells(replay: &Replay<'_>) -> String {
    let mut versions = Vec::new();
    for (source, version) in &replay.record.header.upstream {
        let entry = match source.ends_with("extension-provider-openstack") {
            true => format!("OpenStack extension {version}"),
            false => version.clone(),
        };
        if !versions.contains(&entry) {
            versions.push(entry);
        }
    }
    let total = Total(vec![replay]);
    [
        versions.join(", "),
        grouped(replay.edits),
        grouped(replay.rolled),
        format!("{}%", total.firm_percent()),
        total.of(Flaw::Missed),
        total.of(Flaw::FalseWill),
        grouped(replay.count(Flaw::FalseLikely) + replay.count(Flaw::FalseMay)),
    ]
    .join(" | ")
}

fn headline(replays: &Replays<'_>) -> Result<String> {
    let (mut known, mut held_out) = (Total(Vec::new()), Total(Vec::new()));
    let (mut tested, mut only_read) = (Vec::new(), Vec::new());
    for (title, record) in systems()? {
        let Some(name) = record else {
            only_read.push(title);
            continue;
        };
        known.0.extend(replays.get(name.as_str()));
        if let Some(replay) = replays.get(format!("{name}{HELD_OUT}").as_str()) {
            held_out.0.push(replay);
            tested.push(title);
        }
    }
    Ok(format!(
        "\nUpstream's own code judged {} generated edits, and the rules were corrected until they agreed:\n\
         {} missed rollouts and {} wrong `will`s remain. The fairer test is {} edits of other objects, recorded\n\
         after the last correction ({}). Of their {} rollouts the forecast\n\
         misses {} and calls {}% `will` or `likely`, with {} wrong `will`s. Both sets use the optional\n\
         ClusterClass lookup; without it, the forecast misses {} rollouts of the first and {} of the second.\n\n\
         The rules for {}, ARC 0.15 and Azure's node class come from reading\n\
         source code alone. The program that judged ARC's scale sets is not in this repository.\n\n",
        grouped(known.sum(|replay| replay.edits)),
        known.of(Flaw::Missed),
        known.of(Flaw::FalseWill),
        grouped(held_out.sum(|replay| replay.edits)),
        tested.join(", "),
        grouped(held_out.sum(|replay| replay.rolled)),
        held_out.of(Flaw::Missed),
        held_out.firm_percent(),
        held_out.of(Flaw::FalseWill),
        known.of(Flaw::NeedsLookup),
        held_out.of(Flaw::NeedsLookup),
        only_read.join(", "),
    ))
}

/// Several replays, counted together.
struct Total<'t>(Vec<&'t Replay<'t>>);

impl Total<'_> {
    fn sum(&self, figure: impl Fn(&Replay<'_>) -> usize) -> usize {
        self.0.iter().map(|replay| figure(replay)).sum()
    }

    fn of(&self, flaw: Flaw) -> String {
        grouped(self.sum(|replay| replay.count(flaw)))
    }

    /// Rounded down, so that 100% means all.
    fn firm_percent(&self) -> usize {
        let (firm, rolled) = (self.sum(|it| it.firm), self.sum(|it| it.rolled));
        (firm * 100).checked_div(rolled).unwrap_or(0)
    }
}

fn grouped(number: usize) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}
