//! For a terminal or a log.

use std::fmt::{self, Write};

use poolwarden::{Action, Entry, keys};

use super::{count, effect, label, printable};
use crate::report::{Report, Reviewed};

const BOLD: &str = "1";
const DIM: &str = "2";
const RED: &str = "1;31";
const GREEN: &str = "1;32";
const YELLOW: &str = "1;33";

/// Findings by file and line, a table of pools for each object, and a summary.
pub fn text(report: &Report, with_colour: bool) -> String {
    let mut printer = Printer {
        output: String::new(),
        with_colour,
    };
    // Writing to a string cannot fail.
    let _ = printer.report(report);
    printer.output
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

    fn report(&mut self, report: &Report) -> fmt::Result {
        for reviewed in report
            .objects
            .iter()
            .filter(|reviewed| reviewed.is_notable())
        {
            self.object(reviewed)?;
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
            for object in &report.disappearing {
                writeln!(
                    self.output,
                    "  {}",
                    printable(&format!(
                        "{}:{}: {object} disappears",
                        object.file, object.line
                    ))
                )?;
            }
            writeln!(self.output)?;
        }
        for remark in report.remarks() {
            writeln!(
                self.output,
                "{}",
                self.paint(DIM, &format!("note: {remark}"))
            )?;
        }
        let verdict = if report.allowed {
            self.paint(GREEN, "Admitted")
        } else {
            self.paint(RED, "Denied")
        };
        writeln!(self.output, "{verdict}: {}", report.summary())
    }

    fn object(&mut self, reviewed: &Reviewed) -> fmt::Result {
        writeln!(
            self.output,
            "{} ({})",
            self.paint(BOLD, &reviewed.object.to_string()),
            printable(&reviewed.operation.to_lowercase())
        )?;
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
        if let Some(token) = &reviewed.approval_token {
            writeln!(
                self.output,
                "\n  Approval token: {}={token}",
                keys::APPROVE_ROLLOUT
            )?;
        }
        writeln!(self.output)
    }

    fn pools(&mut self, forecast: &[Entry]) -> fmt::Result {
        let heading = ["POOL", "EFFECT", "CERTAINTY", "COUNT", "FIELDS"].map(str::to_owned);
        let row = |entry: &Entry| {
            let fields = printable(&entry.fields.join(", ")).into();
            [
                printable(&entry.pool).into(),
                effect(entry),
                entry.certainty.as_str().into(),
                count(entry),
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
