//! For a pull-request comment. Nothing from a manifest becomes markup, a link or a mention.

use std::fmt::{self, Write};

use poolwarden::keys;

use super::{count, effect, label, printable};
use crate::report::{Report, Reviewed};

/// The verdict, one table of all affected pools, then each object's findings.
pub fn markdown(report: &Report) -> String {
    let mut output = String::new();
    // Writing to a string cannot fail.
    let _ = write_report(&mut output, report);
    output
}

fn write_report(output: &mut String, report: &Report) -> fmt::Result {
    writeln!(
        output,
        "### poolwarden: {}\n\n{}.",
        if report.allowed { "admitted" } else { "denied" },
        report.summary()
    )?;
    write_pools(output, report)?;
    for reviewed in report
        .objects
        .iter()
        .filter(|reviewed| !reviewed.findings.is_empty() || reviewed.approval_token.is_some())
    {
        write_findings(output, reviewed)?;
    }
    if !report.disappearing.is_empty() {
        writeln!(output, "\n#### Objects that disappear\n")?;
    }
    for object in &report.disappearing {
        writeln!(
            output,
            "- {} ({})",
            code(&object.to_string()),
            code(&format!("{}:{}", object.file, object.line))
        )?;
    }
    let remarks = report.remarks();
    if !remarks.is_empty() {
        writeln!(output, "\n#### Notes\n")?;
    }
    remarks
        .iter()
        .try_for_each(|remark| writeln!(output, "- {}", prose(remark)))
}

fn write_pools(output: &mut String, report: &Report) -> fmt::Result {
    if report
        .objects
        .iter()
        .any(|reviewed| !reviewed.forecast.is_empty())
    {
        writeln!(
            output,
            "\n| Object | Pool | Effect | Certainty | Count | Fields |\n|---|---|---|---|--:|---|"
        )?;
    }
    for reviewed in &report.objects {
        for entry in &reviewed.forecast {
            let (object, pool) = (cell(&reviewed.object.to_string()), cell(&entry.pool));
            let fields: Vec<String> = entry.fields.iter().map(|field| cell(field)).collect();
            let certainty = entry.certainty.as_str();
            writeln!(
                output,
                "| {object} | {pool} | {} | {certainty} | {} | {} |",
                effect(entry),
                count(entry),
                fields.join(", ")
            )?;
        }
    }
    Ok(())
}

fn write_findings(output: &mut String, reviewed: &Reviewed) -> fmt::Result {
    writeln!(output, "\n#### {}\n", code(&reviewed.object.to_string()))?;
    for placed in &reviewed.findings {
        let finding = &placed.finding;
        let place = code(&format!("{}:{}", reviewed.object.file, placed.line));
        writeln!(
            output,
            "- **{}** `{}` at {place}: {}",
            label(finding.action),
            finding.rule.id(),
            prose(&finding.message)
        )?;
        for help in &finding.help {
            writeln!(output, "  - {}", prose(help))?;
        }
    }
    match &reviewed.approval_token {
        Some(token) => writeln!(
            output,
            "- Approval token: `{}={token}`",
            keys::APPROVE_ROLLOUT
        ),
        None => Ok(()),
    }
}

/// A code span whose fence is longer than any run of backticks in it.
fn code(text: &str) -> String {
    let text = printable(text);
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run + 1);
    let padding = if longest_run > 0 || text.is_empty() {
        " "
    } else {
        ""
    };
    format!("{fence}{padding}{text}{padding}{fence}")
}

/// A table is cut at pipes before code spans are seen, and parsers differ on `\\|`.
fn cell(text: &str) -> String {
    if text.contains(['|', '\\']) {
        prose(text)
    } else {
        code(text)
    }
}

fn prose(text: &str) -> String {
    let text = printable(text);
    let mut escaped = String::new();
    for (at, c) in text.char_indices() {
        let starts_link = text[at..].starts_with("//") || (c == '.' && text[..at].ends_with("www"));
        match c {
            // Forges look for mentions, references and links after escapes are gone.
            // An empty comment cuts the text in two, and does not get copied with it.
            _ if starts_link || matches!(c, '@' | '#') => {
                escaped.extend([format!("\\{c}"), "<!---->".into()])
            }
            '|' => escaped.push_str("&#124;"),
            '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '&' | '~' | '$' => {
                escaped.extend(['\\', c])
            }
            _ => escaped.push(c),
        }
    }
    escaped
}
