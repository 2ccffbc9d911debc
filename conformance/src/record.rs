//! Reads a record: a header, then each base object followed by its edits.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use json_patch::Patch;
use serde::Deserialize;
use serde_json::Value;

/// Ends the name of a record whose edits the rules were not corrected on.
pub const HELD_OUT: &str = ".held-out";

/// Pool names, each with its effect as the forecast spells it.
pub type Effects = BTreeMap<String, String>;

pub struct Record {
    pub header: Header,
    pub bases: Vec<Base>,
}

#[derive(Deserialize)]
pub struct Header {
    /// The version of each module or repository that answered.
    pub upstream: BTreeMap<String, String>,
    /// The effects that the oracle can see.
    pub effects: Vec<String>,
}

#[derive(Deserialize)]
pub struct Base {
    #[serde(rename = "base")]
    pub name: String,
    pub object: Value,
    /// Another object that upstream's answers depend on, such as a Cluster's class.
    pub related: Option<Value>,
    #[serde(skip)]
    pub edits: Vec<Edit>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Edit {
    #[serde(skip)]
    pub line: usize,
    pub how: String,
    pub patch: Patch,
    /// Every member of these pools is affected.
    #[serde(default)]
    pub rolls: Effects,
    /// Some possible members of these pools are affected, and others are not.
    #[serde(default)]
    pub partly: Effects,
    /// Whether it leads from the patched object back to the base.
    #[serde(skip)]
    pub is_undo: bool,
    /// A line that has this stands for two edits: the patch, and undoing it.
    back: Option<Outcome>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Outcome {
    rolls: Effects,
    partly: Effects,
}

impl Record {
    pub fn read(path: &Path) -> Result<Self> {
        let text = fs::read_to_string(path)?;
        let mut lines = text.lines();
        let header = serde_json::from_str(lines.next().context("it is empty")?);
        let mut record = Self {
            header: header.context("line 1")?,
            bases: Vec::new(),
        };
        for (line, text) in (2..).zip(lines) {
            let added = record.add(line, text);
            added.with_context(|| format!("line {line}"))?;
        }
        record.bases.iter().try_for_each(Base::check_distinct)?;
        Ok(record)
    }

    fn add(&mut self, line: usize, text: &str) -> Result<()> {
        let value: Value = serde_json::from_str(text)?;
        if value.get("base").is_some() {
            self.bases.push(serde_json::from_value(value)?);
        } else {
            let base = self.bases.last_mut().context("an edit has no base")?;
            let mut edit: Edit = serde_json::from_value(value)?;
            edit.line = line;
            let undo = edit.back.take().map(|Outcome { rolls, partly }| Edit {
                line,
                how: edit.how.clone(),
                patch: edit.patch.clone(),
                rolls,
                partly,
                is_undo: true,
                back: None,
            });
            base.edits.push(edit);
            base.edits.extend(undo);
        }
        Ok(())
    }
}

impl Base {
    pub fn class(&self) -> Option<&Value> {
        (self.related.as_ref()).filter(|related| related["kind"] == "ClusterClass")
    }

    /// The old and the new object of an edit.
    pub fn sides(&self, edit: &Edit) -> Result<[Value; 2]> {
        let (base, mut patched) = (self.object.clone(), self.object.clone());
        json_patch::patch(&mut patched, &edit.patch)?;
        Ok(if edit.is_undo {
            [patched, base]
        } else {
            [base, patched]
        })
    }

    /// The number of edits is a claim, so none may be counted twice.
    fn check_distinct(&self) -> Result<()> {
        let mut seen = BTreeSet::new();
        for edit in self.edits.iter().filter(|edit| !edit.is_undo) {
            let is_new = !edit.patch.is_empty() && seen.insert(edit.patch.to_string());
            ensure!(is_new, "line {} is empty or a repeat", edit.line);
        }
        Ok(())
    }
}
