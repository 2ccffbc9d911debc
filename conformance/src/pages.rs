//! The figures in the docs: the verification page's table, and the README's headline.

use std::collections::BTreeMap;
use std::fs;

use anyhow::{Context, Result, ensure};
use poolwarden::registry::SYSTEMS;

use crate::grade::Flaw;
use crate::replay::Replay;

const START: &str = "<!-- Written by `make generate` from conformance/. Do not edit. -->\n";
const END: &str = "<!-- End of what is written. -->\n";
const COVERAGE: &str = include_str!("../systems.yaml");

#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Coverage {
    record: Option<String>,
    only_read: String,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Pages {
    Write,
    Check,
}

impl Pages {
    /// `replays` holds every record's, by its name.
    pub fn apply(self, replays: &BTreeMap<&str, Replay<'_>>) -> Result<()> {
        self.fill("docs/develop/verification.md", &table(replays)?)?;
        self.fill("README.md", &headline(replays))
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

fn table(replays: &BTreeMap<&str, Replay<'_>>) -> Result<String> {
    let coverage: BTreeMap<String, Coverage> = serde_yaml::from_str(COVERAGE)?;
    let mut table = String::from(
        "\n| System | Compared with | Edits | Rolled | `will` or `likely` | Missed | False `will` \
         | False `likely` or `may` | Only read |\n|---|---|--:|--:|--:|--:|--:|--:|---|\n",
    );
    for system in SYSTEMS {
        let Coverage { record, only_read } = coverage
            .get(system.id)
            .with_context(|| format!("systems.yaml lacks {}", system.id))?;
        let compared = match record.as_deref() {
            Some(name) => cells(
                replays
                    .get(name)
                    .with_context(|| format!("no record {name}"))?,
            ),
            None => "Nothing | | | | | |".to_owned(),
        };
        table += &format!("| {} | {compared} | {only_read} |\n", system.title);
    }
    Ok(table + "\n")
}

fn cells(replay: &Replay<'_>) -> String {
    let upstream = replay.record.header.upstream.iter();
    let versions = upstream.map(|(source, version)| {
        let name = source.rsplit('/').next().unwrap_or(source);
        format!("{name} `{version}`")
    });
    [
        Vec::from_iter(versions).join(", "),
        grouped(replay.edits),
        grouped(replay.rolled),
        format!("{}%", firm_percent(&[replay])),
        grouped(replay.count(Flaw::Missed)),
        grouped(replay.count(Flaw::FalseWill)),
        grouped(replay.count(Flaw::FalseLikely) + replay.count(Flaw::FalseMay)),
    ]
    .join(" | ")
}

fn headline(replays: &BTreeMap<&str, Replay<'_>>) -> String {
    let all = Vec::from_iter(replays.values());
    let sum = |figure: fn(&Replay<'_>) -> usize| grouped(all.iter().map(|it| figure(it)).sum());
    format!(
        "\nUpstream's own code judged {} generated edits of {} systems, and {} of them roll a pool.\n\
         The forecast misses {}, says `will` wrongly of {}, and says `will` or `likely` of {}%.\n\n",
        sum(|replay| replay.edits),
        all.len(),
        sum(|replay| replay.rolled),
        sum(|replay| replay.count(Flaw::Missed)),
        sum(|replay| replay.count(Flaw::FalseWill)),
        firm_percent(&all),
    )
}

/// Rounded down, so that 100% means all.
fn firm_percent(replays: &[&Replay<'_>]) -> usize {
    let firm: usize = replays.iter().map(|replay| replay.firm).sum();
    let rolled: usize = replays.iter().map(|replay| replay.rolled).sum();
    (firm * 100).checked_div(rolled).unwrap_or(0)
}

fn grouped(number: usize) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}
