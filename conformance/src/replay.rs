//! Replays a whole record, and says whether the policy meets the bar.

use std::fmt;

use anyhow::{Context, Result};
use poolwarden::Entry;

use crate::grade::{Flaw, flaws, forecast};
use crate::record::{Base, Edit, Record};

const FEWEST_EDITS: usize = 1000;
/// Saying `may` to everything would miss nothing, so most rollouts must be `will` or `likely`.
const MOST_ONLY_MAY_PERCENT: usize = 20;

pub struct Disagreement<'r> {
    pub flaw: Flaw,
    pub base: &'r Base,
    pub edit: &'r Edit,
    pub forecast: Vec<Entry>,
}

#[derive(Default)]
pub struct Replay<'r> {
    edits: usize,
    rolled: usize,
    pub disagreements: Vec<Disagreement<'r>>,
}

impl<'r> Replay<'r> {
    pub fn of(record: &'r Record) -> Result<Self> {
        let mut replay = Self::default();
        for base in &record.bases {
            for edit in &base.edits {
                let added = replay.add(base, edit, &record.header.effects);
                added.with_context(|| format!("line {}", edit.line))?;
            }
        }
        Ok(replay)
    }

    fn add(&mut self, base: &'r Base, edit: &'r Edit, visible: &[String]) -> Result<()> {
        let forecast = forecast(&base.object, &base.after(edit)?)?;
        self.edits += 1;
        self.rolled += usize::from(!edit.rolls.is_empty() || !edit.partly.is_empty());
        for flaw in flaws(edit, &forecast, visible) {
            self.disagreements.push(Disagreement {
                flaw,
                base,
                edit,
                forecast: forecast.clone(),
            });
        }
        Ok(())
    }

    pub fn count(&self, flaw: Flaw) -> usize {
        let all = self.disagreements.iter();
        all.filter(|found| found.flaw == flaw).count()
    }

    /// Each reason for which the replay fails.
    pub fn failures(&self) -> Vec<String> {
        let mut failures = Vec::new();
        if self.disagreements.iter().any(|found| found.flaw.is_wrong()) {
            failures.push("the forecast contradicts upstream".to_owned());
        }
        if self.count(Flaw::OnlyMay) * 100 > self.rolled * MOST_ONLY_MAY_PERCENT {
            failures.push(format!(
                "over {MOST_ONLY_MAY_PERCENT}% of the rollouts are only `may`"
            ));
        }
        if self.edits < FEWEST_EDITS {
            failures.push(format!("the record has fewer than {FEWEST_EDITS} edits"));
        }
        failures
    }
}

impl fmt::Display for Replay<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "edits={} rolled={}", self.edits, self.rolled)?;
        for flaw in [Flaw::Missed, Flaw::FalseWill, Flaw::OnlyMay] {
            write!(out, " {}={}", flaw.as_str(), self.count(flaw))?;
        }
        Ok(())
    }
}
