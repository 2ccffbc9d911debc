//! For a terminal or a log.

use std::fmt::{self, Write};

use anstyle::{AnsiColor, Style};
use poolwarden::{Action, ForecastEntry, keys};

use super::{effect, escape, label, lost_pools, printable, table};
use crate::report::{Headline, Report, Reviewed, Unchecked};

pub(super) const STORE_FIRST: &str = "It must be on the stored object first";

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
const RED: Style = AnsiColor::Red.on_default().bold();
const GREEN: Style = AnsiColor::Green.on_default().bold();
const YELLOW: Style = AnsiColor::Yellow.on_default().bold();

/// Findings by file and line, a table of pools for each object, and a summary.
pub fn text(report: &Report, with_colour: bool) -> String {
    let mut printer = Printer {
        output: String::new(),
        with_colour,
    };
    // Writing to a string cannot fail.
    let _ = printer.report(report);
    escape::log_lines(&printer.output)
}

struct Printer {
    output: String,
    with_colour: bool,
}

impl Printer {
    fn paint(&self, style: Style, text: &str) -> String {
        if self.with_colour {
            format!("{style}{}{style:#}", printable(text))
        } else {
            printable(text).into()
        }
    }

    fn report(&mut self, report: &Report) -> fmt::Result {
        for reviewed in report.objects.iter().filter(|it| it.is_notable()) {
            self.object(reviewed)?;
        }
        if !report.disappearing.is_empty() {
            writeln!(
                self.output,
                "{}",
                self.paint(BOLD, "Objects that disappear")
            )?;
            for (object, removal) in report.disappearances() {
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
        self.unchecked(&report.unchecked)?;
        for remark in report.remarks() {
            writeln!(
                self.output,
                "{}",
                self.paint(DIM, &format!("note: {remark}"))
            )?;
        }
        if let Some(effects) = report.effects() {
            writeln!(self.output, "{}", self.paint(BOLD, &effects))?;
        }
        let headline = report.headline();
        let style = match headline {
            Headline::Denied => RED,
            // Green would say that the change is safe.
            Headline::Admitted if report.totals().pools_disrupted == 0 => GREEN,
            Headline::NothingToCheck => BOLD,
            _ => YELLOW,
        };
        let title = self.paint(style, headline.title());
        writeln!(self.output, "{title}: {}", report.summary())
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

    fn object(&mut self, reviewed: &Reviewed) -> fmt::Result {
        writeln!(
            self.output,
            "{} ({})",
            self.paint(BOLD, &reviewed.object.to_string()),
            printable(&reviewed.operation.to_lowercase())
        )?;
        if let Some(origin) = reviewed
            .origin
            .as_ref()
            .filter(|origin| !origin.via.is_empty())
        {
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
        if let Some(approval) = &reviewed.approval {
            writeln!(
                self.output,
                "\n  Approval token: {}={}",
                keys::APPROVE_ROLLOUT,
                approval.value
            )?;
            if let Some(command) = approval.first_step() {
                writeln!(self.output, "  {STORE_FIRST}: {}", printable(command))?;
            }
        }
        writeln!(self.output)
    }

    fn pools(&mut self, forecast: &[ForecastEntry]) -> fmt::Result {
        let heading = ["POOL", "EFFECT", "CERTAINTY", "COUNT", "FIELDS"].map(str::to_owned);
        let row = |entry: &ForecastEntry| {
            let count = entry.count.map_or("unknown".into(), |it| it.to_string());
            let certainty = entry.certainty.as_str().into();
            [
                entry.pool.clone(),
                effect(entry),
                certainty,
                count,
                entry.fields.join(", "),
            ]
        };
        let rows = std::iter::once(heading).chain(forecast.iter().map(row));
        writeln!(self.output)?;
        for (index, line) in table(rows).into_iter().enumerate() {
            let line = if index == 0 {
                self.paint(DIM, &line)
            } else {
                line
            };
            writeln!(self.output, "  {line}")?;
        }
        Ok(())
    }
}
