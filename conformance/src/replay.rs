//! Replays a whole record, and says whether the policy meets the bar.

use std::fmt;

use anyhow::{Context, Result};
use poolwarden::{ForecastEntry, Settings};
use serde_json::{Value, json};

use crate::grade::{self, Flaw, forecast};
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

/// The settings under test, and the same with the lookup of a Cluster's class.
struct Policies {
    plain: Settings,
    with_class: Settings,
}

impl Policies {
    fn new(mut settings: Value) -> Result<Self> {
        let plain = Settings::parse(&settings.to_string())?;
        settings["lookups"] = json!(["clusterclasses.cluster.x-k8s.io"]);
        let with_class = Settings::parse(&settings.to_string())?;
        Ok(Self { plain, with_class })
    }
}

impl<'r> Replay<'r> {
    pub fn of(record: &'r Record, settings: Value) -> Result<Self> {
        let policies = Policies::new(settings)?;
        let mut replay = Self {
            record,
            edits: 0,
            rolled: 0,
            firm: 0,
            disagreements: Vec::new(),
        };
        for base in &record.bases {
            for edit in &base.edits {
                let added = replay.add(base, edit, &policies);
                added.with_context(|| format!("line {}", edit.line))?;
            }
        }
        Ok(replay)
    }

    fn add(&mut self, base: &'r Base, edit: &'r Edit, policies: &Policies) -> Result<()> {
        let (sides, visible) = (base.sides(edit)?, &self.record.header.effects);
        let mut entries = forecast(&sides, None, &policies.plain)?;
        let mut flaws = grade::flaws(edit, &entries, visible);
        if let Some(class) = base.class() {
            entries = forecast(&sides, Some(class), &policies.with_class)?;
            let informed = grade::flaws(edit, &entries, visible);
            // The lookup can excuse a miss, but every other flaw counts with and without it.
            if flaws.remove(&Flaw::Missed) && !informed.contains(&Flaw::Missed) {
                flaws.insert(Flaw::NeedsLookup);
            }
            flaws.extend(informed);
        }
        let rolls = !edit.rolls.is_empty() || !edit.partly.is_empty();
        let is_firm = flaws.is_disjoint(&[Flaw::Missed, Flaw::NeedsLookup, Flaw::OnlyMay].into());
        self.edits += 1;
        self.rolled += usize::from(rolls);
        self.firm += usize::from(rolls && is_firm);
        for flaw in flaws {
            self.disagreements.push(Disagreement {
                flaw,
                base,
                edit,
                forecast: entries.clone(),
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
