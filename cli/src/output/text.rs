//! For a terminal or a log.

use std::fmt::{self, Write};

use poolwarden::{Action, ForecastEntry, keys};

use super::{effect, escape, label, lost_pools, printable};
use crate::report::Reviewed;
use crate::report::assessment::{Origin, Standing, View};
use crate::report::unchecked::Unchecked;

const BOLD: &str = "1";
const DIM: &str = "2";
const RED: &str = "1;31";
const GREEN: &str = "1;32";
const YELLOW: &str = "1;33";

pub(super) fn write(view: View<'_>, with_colour: bool) -> String {
    let mut printer = Printer {
        output: String::new(),
        with_colour,
    };
    // Writing to a string cannot fail.
    let _ = printer.report(view);
    escape::log_lines(&printer.output)
}

struct Printer {
    output: String,
    with_colour: bool,
}

impl Printer {
    fn paint(&self, style: &str, text: &str) -> String {
        if self.with_colour {
            format!("\x1b[{style}m{}\x1b[0m", printable(text))
        } else {
            printable(text).into()
        }
    }

    fn report(&mut self, view: View<'_>) -> fmt::Result {
        let report = view.report;
        for (index, reviewed) in report.objects.iter().enumerate() {
            if reviewed.is_notable() {
                self.object(reviewed, view.origins.get(index))?;
            }
        }
        if !report.disappearing.is_empty() {
            writeln!(
                self.output,
                "{}",
                self.paint(
                    BOLD,
                    "Only among the old objects (the policy does not stop a deletion)"
                )
            )?;
            for (object, removal) in view.disappearing() {
                writeln!(
                    self.output,
                    "  {}",
                    printable(&format!(
                        "{}:{}: {object} disappears{}",
                        object.file,
                        object.line,
                        removal.map(lost_pools).unwrap_or_default()
                    ))
                )?;
            }
            writeln!(self.output)?;
        }
        self.unchecked(view.unchecked)?;
        for remark in report.remarks() {
            writeln!(
                self.output,
                "{}",
                self.paint(DIM, &format!("note: {remark}"))
            )?;
        }
        let standing = view.standing();
        let style = match standing {
            Standing::Denied => RED,
            Standing::Admitted => GREEN,
            Standing::NothingToCheck => BOLD,
            _ => YELLOW,
        };
        let title = self.paint(style, standing.title());
        writeln!(self.output, "{title}: {}", view.summary())
    }

    fn unchecked(&mut self, unchecked: &[Unchecked]) -> fmt::Result {
        if unchecked.is_empty() {
            return Ok(());
        }
        writeln!(self.output, "{}", self.paint(BOLD, "Not checked"))?;
        for run in unchecked.chunk_by(|one, next| one.command == next.command) {
            for gap in run {
                let mut place = gap.place();
                if !place.is_empty() {
                    place += ": ";
                }
                let line = format!("{place}{}: {}", gap.what, gap.reason);
                writeln!(self.output, "  {}", printable(&line))?;
            }
            if let Some(command) = &run[0].command {
                let label = self.paint(DIM, "run:");
                writeln!(self.output, "    {label} {}", printable(command))?;
            }
        }
        writeln!(self.output)
    }

    fn object(&mut self, reviewed: &Reviewed, origin: Option<&Origin>) -> fmt::Result {
        writeln!(
            self.output,
            "{} ({})",
            self.paint(BOLD, &reviewed.object.to_string()),
            printable(&reviewed.operation.to_lowercase())
        )?;
        if let Some(origin) = origin.filter(|origin| !origin.via.is_empty()) {
            let via = format!("from {}", origin.via.join(" > "));
            writeln!(self.output, "  {}", self.paint(DIM, &via))?;
        }
        let file = printable(&reviewed.object.file);
        for placed in &reviewed.findings {
            let finding = &placed.finding;
            let style = match finding.action {
                Action::Deny => RED,
                Action::Fix => GREEN,
                Action::Warn | Action::Off => YELLOW,
            };
            let label = self.paint(style, label(finding.action));
            writeln!(
                self.output,
                "  {file}:{}: {label}: [{}] {}",
                placed.line,
                finding.rule.id(),
                printable(&finding.message)
            )?;
            for help in &finding.help {
                writeln!(
                    self.output,
                    "    {} {}",
                    self.paint(DIM, "help:"),
                    printable(help)
                )?;
            }
        }
        if !reviewed.forecast.is_empty() {
            self.pools(&reviewed.forecast)?;
        }
        if let Some(value) = reviewed.approval_annotation() {
            writeln!(
                self.output,
                "\n  Approval token: {}={value}",
                keys::APPROVE_ROLLOUT
            )?;
        }
        writeln!(self.output)
    }

    fn pools(&mut self, forecast: &[ForecastEntry]) -> fmt::Result {
        let heading = ["POOL", "EFFECT", "CERTAINTY", "COUNT", "FIELDS"].map(str::to_owned);
        let row = |entry: &ForecastEntry| {
            let fields = printable(&entry.fields.join(", ")).into();
            [
                printable(&entry.pool).into(),
                effect(entry),
                entry.certainty.as_str().into(),
                entry
                    .count
                    .map_or("unknown".into(), |count| count.to_string()),
                fields,
            ]
        };
        let rows: Vec<[String; 5]> = std::iter::once(heading)
            .chain(forecast.iter().map(row))
            .collect();
        let widths = [0, 1, 2, 3].map(|column| {
            rows.iter()
                .map(|row| row[column].chars().count())
                .max()
                .unwrap_or(0)
        });
        writeln!(self.output)?;
        for (index, [cells @ .., fields]) in rows.iter().enumerate() {
            let padded = |(cell, width): (&String, usize)| {
                cell.clone() + &" ".repeat(width + 2 - cell.chars().count())
            };
            let line = cells.iter().zip(widths).map(padded).collect::<String>() + fields;
            writeln!(
                self.output,
                "  {}",
                if index == 0 {
                    self.paint(DIM, &line)
                } else {
                    line
                }
            )?;
        }
        Ok(())
    }
}
