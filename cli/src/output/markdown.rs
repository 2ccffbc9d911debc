//! For a pull-request comment. Nothing from a manifest becomes markup, a link or a mention.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::hash::Hash;

use poolwarden::{Action, Finding, ForecastEntry, Rule, keys};

use super::escape::{cell, code, prose};
use super::sections::{Section, fit};
use super::text::STORE_FIRST;
use super::{effect, label, lost_pools};
use crate::report::{Headline, Placed, Report, Reviewed, Unchecked};

/// GitHub takes 65,536 characters. The rest is for what a workflow adds.
const COMMENT_BYTES: usize = 60_000;
/// How many objects a row of the table names, and how many places a finding.
const NAMES_IN_A_CELL: usize = 3;
const NAMES_IN_A_LIST: usize = 40;

/// Totals, one table of all affected pools, then the findings. Equal changes are grouped, and
/// the whole fits a GitHub comment.
pub fn markdown(report: &Report) -> String {
    let head = head(report);
    let section = |heading, items| Section { heading, items };
    let remarks = report.remarks().into_iter();
    let sections = vec![
        section(
            "\n| Object | Pool | Effect | Certainty | Count | Fields |\n|---|---|---|---|--:|---|\n",
            pools(report),
        ),
        section("\n#### Denials\n\n", findings(report, Action::Deny)),
        section("\n#### Approval tokens\n\n", tokens(report)),
        section("\n#### Objects that disappear\n\n", disappearing(report)),
        section("\n#### Not checked\n\n", unchecked(&report.unchecked)),
        section("\n#### Warnings\n\n", findings(report, Action::Warn)),
        section(
            "\n#### What the policy adds\n\n",
            findings(report, Action::Fix),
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

/// The heading says what happens, since readers take "admitted" for "safe".
fn head(report: &Report) -> String {
    let (headline, summary) = (report.headline(), report.summary());
    let word = headline.title().to_lowercase();
    match report.effects() {
        None => format!("### poolwarden: {word}\n\n{summary}.\n"),
        Some(effects) => {
            let aside = match headline {
                Headline::Admitted | Headline::RemovalsOnly => String::new(),
                _ => format!(" ({word})"),
            };
            format!(
                "### poolwarden: {effects}{aside}\n\n{}: {summary}.\n",
                headline.title()
            )
        }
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

fn pools(report: &Report) -> Vec<String> {
    let entries = (report.objects.iter())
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
fn name(reviewed: &Reviewed) -> String {
    let object = code(&reviewed.object.to_string());
    let built = reviewed.origin.as_ref().filter(|it| it.overlay.is_some());
    match built.and_then(|origin| origin.via.first()) {
        Some(root) => format!("{object} in {}", code(root)),
        None => object,
    }
}

fn findings(report: &Report, action: Action) -> Vec<String> {
    let all = (report.objects.iter()).flat_map(|reviewed| {
        reviewed
            .findings
            .iter()
            .map(move |placed| (reviewed, placed))
    });
    // The hash is stamped on every change, and tells a reviewer nothing.
    let shown = all.filter(|(_, Placed { finding, .. })| {
        finding.action == action && (finding.rule, action) != (Rule::RolloutHash, Action::Fix)
    });
    let groups = grouped(shown, |(reviewed, placed)| {
        (placed.finding.rule.id(), gist(reviewed, &placed.finding))
    });
    let item = |group: Vec<(&Reviewed, &Placed)>| {
        let first = &group[0].1.finding;
        let others = || group.iter().map(|(_, placed)| &placed.finding);
        let common = first.message_for_any_size();
        let message = match group.len() {
            1 => &first.message,
            _ if others().all(|other| other.message_for_any_size() == common) => &common,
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
        let places = group.iter().map(|&(reviewed, placed)| {
            let place = format!("{}:{}", reviewed.object.file, placed.line);
            format!("{} at {}", name(reviewed), code(&place))
        });
        text + &format!("  - {}\n", some_of(places, NAMES_IN_A_LIST))
    };
    groups.into_iter().map(item).collect()
}

/// What two findings of a rule must share to be told as one.
fn gist(reviewed: &Reviewed, finding: &Finding) -> String {
    match (finding.action, finding.rule) {
        (Action::Fix, _) => String::new(),
        // The table has their sizes, and another section their tokens.
        (_, Rule::RolloutApproval) if reviewed.approval.is_some() => {
            let entries = reviewed.forecast.iter();
            entries.map(|it| it.pool.clone() + &effect(it)).collect()
        }
        _ => finding.message_for_any_size(),
    }
}

fn tokens(report: &Report) -> Vec<String> {
    let item = |reviewed: &Reviewed| {
        let approval = reviewed.approval.as_ref()?;
        let annotation = format!("{}={}", keys::APPROVE_ROLLOUT, approval.value);
        let mut text = format!("- {}: {}\n", name(reviewed), code(&annotation));
        if let Some(command) = approval.first_step() {
            text += &format!("  - {STORE_FIRST}: {}\n", code(command));
        }
        Some(text)
    };
    report.objects.iter().filter_map(item).collect()
}

fn disappearing(report: &Report) -> Vec<String> {
    let mut objects = Vec::from_iter(report.disappearances());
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
