//! Replays a whole record, and says whether the policy meets the bar.

use std::fmt;

use anyhow::{Context, Result};
use poolwarden::{ForecastEntry, Settings};

use crate::grade::{Flaw, flaws, forecast};
use crate::record::{Base, Edit, Record};

const FEWEST_EDITS: usize = 1000;
/// Saying `may` to everything would miss nothing, so most rollouts must be `will` or `likely`.
const MOST_ONLY_MAY_PERCENT: usize = 20;

pub struct Disagreement<'r> {
    pub flaw: Flaw,
    pub base: &'r Base,
    pub edit: &'r Edit,
    pub forecast: Vec<ForecastEntry>,
}

pub struct Replay<'r> {
    pub record: &'r Record,
    pub edits: usize,
    pub rolled: usize,
    /// The edits that roll, and of which each rollout is forecast as `will` or `likely`.
    pub firm: usize,
    pub disagreements: Vec<Disagreement<'r>>,
}

impl<'r> Replay<'r> {
    pub fn of(record: &'r Record, settings: &Settings) -> Result<Self> {
        let mut replay = Self {
            record,
            edits: 0,
            rolled: 0,
            firm: 0,
            disagreements: Vec::new(),
        };
        for base in &record.bases {
            for edit in &base.edits {
                let added = replay.add(base, edit, settings);
                added.with_context(|| format!("line {}", edit.line))?;
            }
        }
        Ok(replay)
    }

    fn add(&mut self, base: &'r Base, edit: &'r Edit, settings: &Settings) -> Result<()> {
        let forecast = forecast(&base.object, &base.after(edit)?, settings)?;
        let flaws = flaws(edit, &forecast, &self.record.header.effects);
        let rolls = !edit.rolls.is_empty() || !edit.partly.is_empty();
        let is_firm = !flaws.contains(&Flaw::Missed) && !flaws.contains(&Flaw::OnlyMay);
        self.edits += 1;
        self.rolled += usize::from(rolls);
        self.firm += usize::from(rolls && is_firm);
        for flaw in flaws {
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
