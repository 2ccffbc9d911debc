//! For a pull-request comment. Nothing from a manifest becomes markup, a link or a mention.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::hash::Hash;

use poolwarden::{Action, Finding, ForecastEntry, Rule, keys};

use super::escape::{cell, code, prose};
use super::sections::{Section, fit};
use super::{effect, label, lost_pools};
use crate::report::assessment::View;
use crate::report::unchecked::Unchecked;
use crate::report::{Placed, Reviewed};

/// GitHub takes 65,536 characters. The rest is for what a workflow adds.
const COMMENT_BYTES: usize = 60_000;
/// How many objects a row of the table names, and how many places a finding.
const NAMES_IN_A_CELL: usize = 3;
const NAMES_IN_A_LIST: usize = 40;

pub(super) fn write(view: View<'_>) -> String {
    let head = format!(
        "### poolwarden: {}\n\n{}.{}\n",
        view.standing().title().to_lowercase(),
        view.summary(),
        disruption(view)
    );
    let section = |heading, items| Section { heading, items };
    let remarks = view.report.remarks().into_iter();
    let sections = vec![
        section(
            "\n| Object | Pool | Effect | Certainty | Count | Fields |\n|---|---|---|---|--:|---|\n",
            pools(view),
        ),
        section("\n#### Denials\n\n", findings(view, Action::Deny)),
        section("\n#### Approval tokens\n\n", tokens(view)),
        section("\n#### Objects that disappear\n\n", disappearing(view)),
        section("\n#### Not checked\n\n", unchecked(view.unchecked)),
        section("\n#### Warnings\n\n", findings(view, Action::Warn)),
        section(
            "\n#### What the policy adds\n\n",
            findings(view, Action::Fix),
        ),
        section(
            "\n#### Notes\n\n",
            remarks
                .map(|remark| format!("- {}\n", prose(&remark)))
                .collect(),
        ),
    ];
    let body = fit(sections, COMMENT_BYTES - head.len());
    head + &body
}

fn disruption(view: View<'_>) -> String {
    let entries = view
        .report
        .objects
        .iter()
        .flat_map(|object| &object.forecast);
    let disrupted = Vec::from_iter(entries.filter(|entry| entry.effect.is_disruptive()));
    match disrupted.len() {
        0 => String::new(),
        _ => format!(
            " Runners or nodes replaced, drained or removed: **{}**.",
            total(&disrupted)
        ),
    }
}

/// The sum of the counts that are known.
fn total(entries: &[&ForecastEntry]) -> String {
    let known = Vec::from_iter(entries.iter().filter_map(|entry| entry.count));
    let sum = known.iter().copied().fold(0, u64::saturating_add);
    match entries.len() - known.len() {
        0 => sum.to_string(),
        _ if known.is_empty() => "unknown".into(),
        unknown => format!("{sum}, and {unknown} of unknown size"),
    }
}

/// Gathers the items that have the same key, in order of first appearance.
fn grouped<T, K: Hash + Eq>(items: impl Iterator<Item = T>, key: impl Fn(&T) -> K) -> Vec<Vec<T>> {
    let mut groups: Vec<Vec<T>> = Vec::new();
    let mut indices = HashMap::new();
    for item in items {
        let index = *indices.entry(key(&item)).or_insert(groups.len());
        if index == groups.len() {
            groups.push(Vec::new());
        }
        groups[index].push(item);
    }
    groups
}

fn some_of(names: impl ExactSizeIterator<Item = String>, most: usize) -> String {
    let more = names.len().saturating_sub(most);
    let shown = Vec::from_iter(names.take(most)).join(", ");
    match more {
        0 => shown,
        _ => format!("{shown} and {more} more"),
    }
}

fn pools(view: View<'_>) -> Vec<String> {
    let entries = (view.report.objects.iter())
        .flat_map(|reviewed| reviewed.forecast.iter().map(move |entry| (reviewed, entry)));
    let mut groups = grouped(entries, |&(_, entry)| {
        (
            &entry.pool,
            effect(entry),
            entry.certainty.as_str(),
            &entry.fields,
        )
    });
    groups.sort_by_key(|group| Reverse(group[0].1.effect));
    let row = |group: Vec<(&Reviewed, &ForecastEntry)>| {
        let entry = group[0].1;
        let objects = group
            .iter()
            .map(|(reviewed, _)| cell(&reviewed.object.to_string()));
        format!(
            "| {} | {} | {} | {} | {} | {} |\n",
            some_of(objects, NAMES_IN_A_CELL),
            cell(&entry.pool),
            effect(entry),
            entry.certainty.as_str(),
            total(&Vec::from_iter(group.iter().map(|(_, entry)| *entry))),
            some_of(
                entry.fields.iter().map(|field| cell(field)),
                NAMES_IN_A_LIST
            )
        )
    };
    groups.into_iter().map(row).collect()
}

/// An object's name, and the overlay that tells it from its namesakes in other clusters.
fn name(view: View<'_>, index: usize) -> String {
    let object = code(&view.report.objects[index].object.to_string());
    match view.origins.get(index).map(|origin| &origin.via[..]) {
        Some([root, ..]) if root.starts_with("overlay ") => format!("{object} in {}", code(root)),
        _ => object,
    }
}

fn findings(view: View<'_>, action: Action) -> Vec<String> {
    let objects = &view.report.objects;
    let all = (objects.iter().enumerate())
        .flat_map(|(index, reviewed)| reviewed.findings.iter().map(move |placed| (index, placed)));
    // The hash is stamped on every change, and tells a reviewer nothing.
    let shown = all.filter(|(_, Placed { finding, .. })| {
        finding.action == action && (finding.rule, action) != (Rule::RolloutHash, Action::Fix)
    });
    let groups = grouped(shown, |(_, placed)| {
        (placed.finding.rule.id(), gist(&placed.finding))
    });
    let item = |group: Vec<(usize, &Placed)>| {
        let first = &group[0].1.finding;
        let others = || group.iter().map(|(_, placed)| &placed.finding);
        let common = without_count(&first.message);
        let message = match group.len() {
            1 => &first.message,
            _ if others().all(|other| without_count(&other.message) == common) => &common,
            _ => first.rule.summary(),
        };
        let mut text = format!(
            "- **{}** `{}`: {}\n",
            label(action),
            first.rule.id(),
            prose(message)
        );
        // Help that names one object's token or command holds for no other.
        for help in
            (first.help.iter()).filter(|help| others().all(|other| other.help.contains(help)))
        {
            text += &format!("  - {}\n", prose(help));
        }
        let places = group.iter().map(|&(index, placed)| {
            let place = format!("{}:{}", objects[index].object.file, placed.line);
            format!("{} at {}", name(view, index), code(&place))
        });
        text + &format!("  - {}\n", some_of(places, NAMES_IN_A_LIST))
    };
    groups.into_iter().map(item).collect()
}

/// What two findings of a rule must share to be told as one.
fn gist(finding: &Finding) -> String {
    match (finding.action, finding.rule) {
        (Action::Fix, _) => String::new(),
        (_, Rule::RolloutApproval) => finding.message.replace(|c: char| c.is_ascii_digit(), ""),
        _ => without_count(&finding.message),
    }
}

/// A message without its ` (up to 12 runners)`, which the table has, so that pools of different
/// sizes are one change.
fn without_count(message: &str) -> String {
    let parts = (message.split_once(" (up to "))
        .and_then(|(before, rest)| Some((before, rest.split_once(')')?.1)));
    parts.map_or(message.into(), |(before, after)| format!("{before}{after}"))
}

fn tokens(view: View<'_>) -> Vec<String> {
    let item = |(index, reviewed): (usize, &Reviewed)| {
        let annotation = format!(
            "{}={}",
            keys::APPROVE_ROLLOUT,
            reviewed.approval_annotation()?
        );
        Some(format!("- {}: {}\n", name(view, index), code(&annotation)))
    };
    view.report
        .objects
        .iter()
        .enumerate()
        .filter_map(item)
        .collect()
}

fn disappearing(view: View<'_>) -> Vec<String> {
    let mut objects = Vec::from_iter(view.disappearing());
    objects.sort_by_key(|(_, removal)| removal.is_none());
    let items = objects.into_iter().map(|(object, removal)| {
        format!(
            "- {} ({}){}\n",
            code(&object.to_string()),
            code(&format!("{}:{}", object.file, object.line)),
            prose(&removal.map(lost_pools).unwrap_or_default())
        )
    });
    items.collect()
}

fn unchecked(unchecked: &[Unchecked]) -> Vec<String> {
    let item = |group: Vec<&Unchecked>| {
        let names = group.iter().map(|gap| match gap.place() {
            place if place.is_empty() => code(&gap.what),
            place => format!("{} ({})", code(&gap.what), code(&place)),
        });
        let command = group[0].command.as_ref();
        format!(
            "- {}: {}\n{}",
            some_of(names, NAMES_IN_A_LIST),
            prose(&group[0].reason),
            command.map_or(String::new(), |command| format!(
                "  - Run {}\n",
                code(command)
            ))
        )
    };
    let groups = grouped(unchecked.iter(), |&gap| (&gap.reason, &gap.command));
    groups.into_iter().map(item).collect()
}
