//! Lists disagreements by field, with what it takes to mend the policy.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use json_patch::PatchOperation;
use serde_json::Value;

use crate::grade::Flaw;
use crate::replay::Disagreement;

#[derive(clap::Args)]
pub struct Listing {
    /// The disagreements to list.
    #[arg(long, value_delimiter = ',', default_value = "missed,false-will")]
    show: Vec<Flaw>,
    /// How many edits to print for each field.
    #[arg(long, default_value_t = 2)]
    examples: usize,
}

pub fn write(
    out: &mut impl Write,
    found: &[Disagreement<'_>],
    listing: &Listing,
) -> io::Result<()> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for case in found
        .iter()
        .filter(|case| listing.show.contains(&case.flaw))
    {
        let kind = case.base.object["kind"].as_str().unwrap_or_default();
        let key = (case.flaw, kind, field_of(case));
        groups.entry(key).or_default().push(case);
    }
    for ((flaw, kind, field), cases) in groups {
        writeln!(out, "  {} {kind} {field} ({})", flaw.as_str(), cases.len())?;
        for case in cases.iter().take(listing.examples) {
            write_case(out, case)?;
        }
    }
    Ok(())
}

fn write_case(out: &mut impl Write, case: &Disagreement<'_>) -> io::Result<()> {
    let Disagreement { base, edit, .. } = case;
    let (line, name, how) = (edit.line, &base.name, &edit.how);
    let undone = if edit.is_undo { ", undone" } else { "" };
    writeln!(
        out,
        "    line {line}, {name}, {how}{undone}: {}",
        edit.patch
    )?;
    let whole = (edit.rolls.iter()).map(|(pool, effect)| format!("{effect} {pool}"));
    let partial = (edit.partly.iter()).map(|(pool, effect)| format!("{effect} some of {pool}"));
    let forecast = case.forecast.iter().map(|entry| {
        let (certainty, effect) = (entry.certainty.as_str(), entry.effect.as_str());
        format!("{certainty} {effect} {}", entry.pool)
    });
    let (upstream, forecast) = (listed(whole.chain(partial)), listed(forecast));
    writeln!(out, "      upstream: {upstream}; forecast: {forecast}")
}

fn listed(items: impl Iterator<Item = String>) -> String {
    let joined = items.reduce(|text, item| format!("{text}, {item}"));
    joined.unwrap_or_else(|| "nothing".to_owned())
}

/// Combinations share one group, since most only repeat the fault of one of their parts.
fn field_of(case: &Disagreement<'_>) -> String {
    if case.edit.how == "combine" {
        return "~ several fields".to_owned();
    }
    let fields: BTreeSet<_> = case.edit.patch.iter().map(steps).collect();
    let common = fields.into_iter().reduce(|mut common, other| {
        let shared = common.iter().zip(&other).take_while(|(a, b)| a == b);
        common.truncate(shared.count());
        common
    });
    common.unwrap_or_default().concat()
}

/// The path of an operation without list positions, followed into a block with a single member.
fn steps(operation: &PatchOperation) -> Vec<String> {
    let step = |token: &str| match token == "-" || token.parse::<usize>().is_ok() {
        true => "[]".to_owned(),
        false => format!(".{token}"),
    };
    let tokens = operation.path().tokens();
    let mut steps: Vec<_> = tokens.map(|token| step(&token.decoded())).collect();
    if let PatchOperation::Add(addition) = operation {
        let mut value = &addition.value;
        while let Value::Object(members) = value
            && let [(key, member)] = members.iter().collect::<Vec<_>>()[..]
        {
            steps.push(step(key));
            value = member;
        }
    }
    steps
}
