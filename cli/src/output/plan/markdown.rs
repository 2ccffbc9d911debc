//! A plan for a pull-request comment.

use super::{Item, MARKS, fate, folded, headline, key, marks, pace, remarks, sections, title};
use crate::estimate::plan::{Plan, PoolPlan};
use crate::output::escape::{cell, code, prose};
use crate::output::sections::{Section, fit};

/// GitHub takes 65,536 characters, and whoever posts the comment may add some.
const MOST_BYTES: usize = 60_000;

/// Totals, a table of the pools, and then what needs a look. The whole fits a GitHub comment.
pub fn markdown(plan: &Plan) -> String {
    let heading = format!("### {}\n", prose(&headline(plan)));
    let table = format!(
        "\n| Pool | {} | What happens | Pace |\n|---|---|---|---|\n",
        key()
    );
    let mut all = vec![Section {
        heading: &table,
        items: plan.pools.iter().map(row).collect(),
    }];
    let sections = sections(plan);
    let headings = Vec::from_iter(
        sections
            .iter()
            .map(|(heading, _)| format!("\n**{heading}**\n\n")),
    );
    all.extend(
        headings
            .iter()
            .zip(&sections)
            .map(|(heading, (_, items))| Section {
                heading,
                items: items.iter().map(list_item).collect(),
            }),
    );
    let room = MOST_BYTES - heading.len();
    heading + &fit(all, room)
}

fn row(pool: &PoolPlan) -> String {
    let marks = marks(pool).into_iter().flatten().zip(MARKS);
    let marks = String::from_iter(marks.map(|(count, (mark, _))| mark.repeat(count)));
    let mut happens = vec![prose(&fate(pool))];
    happens.extend((!pool.members.is_empty()).then(|| cell(&folded(&pool.members))));
    happens.extend(remarks(pool).iter().map(|it| prose(it)));
    let (title, pace) = (cell(&title(pool)), prose(&pace(pool).unwrap_or_default()));
    format!(
        "| {title} | {marks} | {} | {pace} |\n",
        happens.join("<br>")
    )
}

fn list_item(item: &Item) -> String {
    let subject = (!item.subject.is_empty()).then(|| code(&item.subject) + " ");
    let details = item.details.iter().map(|it| format!("  - {}\n", prose(it)));
    format!(
        "- {}{}\n{}",
        subject.unwrap_or_default(),
        prose(&item.says),
        String::from_iter(details)
    )
}
