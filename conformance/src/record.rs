//! Reads a record: a header, then each base object followed by its edits.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use json_patch::Patch;
use serde::Deserialize;
use serde_json::Value;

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
            let edit = serde_json::from_value(value)?;
            base.edits.push(Edit { line, ..edit });
        }
        Ok(())
    }
}

impl Base {
    pub fn after(&self, edit: &Edit) -> Result<Value> {
        let mut object = self.object.clone();
        json_patch::patch(&mut object, &edit.patch)?;
        Ok(object)
    }

    /// The number of edits is a claim, so none may be counted twice.
    fn check_distinct(&self) -> Result<()> {
        let mut seen = BTreeSet::new();
        for edit in &self.edits {
            let is_new = !edit.patch.is_empty() && seen.insert(edit.patch.to_string());
            ensure!(is_new, "line {} is empty or a repeat", edit.line);
        }
        Ok(())
    }
}
