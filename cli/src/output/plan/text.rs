//! A plan for a terminal or a log.

use anstyle::{AnsiColor, Style};

use super::{MARKS, fate, folded, headline, key, marks, pace, remarks, sections, title};
use crate::estimate::plan::{Plan, PoolPlan};
use crate::output::{escape, printable};

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
const MARK_STYLES: [Style; 3] = [
    AnsiColor::Yellow.on_default(),
    AnsiColor::Red.on_default().bold(),
    DIM,
];
/// A longer section ends with "and N more".
const ITEMS_SHOWN: usize = 10;

/// One line of totals, a row of marks for each pool, and then what needs a look.
pub fn text(plan: &Plan, with_colour: bool) -> String {
    let paint = |style: Style, text: &str| match with_colour && !text.is_empty() {
        true => format!("{style}{}{style:#}", printable(text)),
        false => printable(text).into_owned(),
    };
    let mut lines = vec![paint(BOLD, &headline(plan))];
    let mut key = Some(paint(DIM, &format!("({})", key())));
    for pool in &plan.pools {
        let mut own = pool_lines(pool, &paint);
        if let Some(key) = key.take_if(|_| marks(pool).is_some()) {
            own[0] += &format!("  {key}");
        }
        lines.push(String::new());
        lines.extend(own);
    }
    for (heading, items) in sections(plan) {
        lines.extend([String::new(), paint(BOLD, heading)]);
        for item in items.iter().take(ITEMS_SHOWN) {
            let line = format!("{} {}", item.subject, item.says);
            lines.push(format!("  {}", printable(line.trim_start())));
            lines.extend(
                item.details
                    .iter()
                    .map(|it| format!("    {}", paint(DIM, it))),
            );
        }
        if items.len() > ITEMS_SHOWN {
            let rest = items.len() - ITEMS_SHOWN;
            lines.push(format!("  and {rest} more; -o json has them all"));
        }
    }
    escape::log_lines(&(lines.join("\n") + "\n"))
}

fn pool_lines(pool: &PoolPlan, paint: &dyn Fn(Style, &str) -> String) -> Vec<String> {
    let row = marks(pool)
        .into_iter()
        .flatten()
        .zip(MARKS)
        .zip(MARK_STYLES);
    let row =
        String::from_iter(row.map(|((count, (mark, _)), style)| paint(style, &mark.repeat(count))));
    let summary = Vec::from_iter([fate(pool)].into_iter().chain(pace(pool))).join(", ");
    let mut lines = vec![
        format!("{}  {row}", paint(BOLD, &title(pool)))
            .trim_end()
            .to_owned(),
        format!("  {}", printable(&summary)),
    ];
    if !pool.members.is_empty() {
        lines.push(format!("  {}", paint(DIM, &folded(&pool.members))));
    }
    lines.extend(
        remarks(pool)
            .iter()
            .map(|it| format!("  {}", printable(it))),
    );
    lines
}
