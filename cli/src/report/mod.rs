//! The result of a review. Its serialised form is the JSON output.

pub(crate) mod assessment;
pub(crate) mod caveat;
pub(crate) mod secrets;
pub(crate) mod unchecked;

use std::collections::BTreeMap;
use std::fmt;

use poolwarden::{Action, Finding, ForecastEntry, keys};
use serde::Serialize;

use crate::admission::review::Outcome;
use crate::manifest::source::Manifest;
use crate::report::caveat::Caveat;

/// The verdicts on a set of manifests.
#[derive(Debug, Serialize)]
pub struct Report {
    /// Whether the policy admits every object.
    pub allowed: bool,
    /// The guarded objects, in input order.
    pub objects: Vec<Reviewed>,
    /// The old objects that have no successor.
    pub disappearing: Vec<Object>,
    /// How many new objects the policy would never see.
    pub unguarded: usize,
    /// Remarks on the input as a whole.
    pub notes: Vec<String>,
}

/// An object's identity and place.
#[derive(Debug, Serialize)]
pub struct Object {
    /// Such as `NodePool`.
    pub kind: String,
    /// Absent if nothing names one.
    pub namespace: Option<String>,
    /// Empty under `generateName`.
    pub name: String,
    /// The file that holds it.
    pub file: String,
    /// Where it begins.
    pub line: usize,
}

/// The verdict on one object.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Reviewed {
    /// Which one.
    #[serde(flatten)]
    pub object: Object,
    /// `UPDATE` if it has a predecessor, else `CREATE`.
    pub operation: String,
    /// Whether the policy admits it.
    pub allowed: bool,
    /// Denials, warnings and fixes.
    pub findings: Vec<Placed>,
    /// The policy's `forecast` audit annotation.
    pub forecast: Vec<ForecastEntry>,
    /// The value of `poolwarden.io/rollout-hash`.
    pub rollout_hash: Option<String>,
    /// The token that approves this change. See also [`Reviewed::approval_annotation`].
    pub approval_token: Option<String>,
    /// Why the server's answer could be another.
    pub caveats: Vec<Caveat>,
}

/// A finding, and the line that it is about.
#[derive(Debug, Serialize)]
pub struct Placed {
    /// As the policy made it.
    #[serde(flatten)]
    pub finding: Finding,
    /// That of the deepest part of its path that the manifest has.
    pub line: usize,
}

impl Default for Report {
    fn default() -> Self {
        Self {
            allowed: true,
            objects: Vec::new(),
            disappearing: Vec::new(),
            unguarded: 0,
            notes: Vec::new(),
        }
    }
}

impl Report {
    pub(crate) fn add(&mut self, object: Reviewed) {
        self.allowed &= object.allowed;
        self.objects.push(object);
    }

    /// The notes, then each caveat once with the objects that it concerns.
    pub fn remarks(&self) -> Vec<String> {
        let mut concerned: BTreeMap<Caveat, (&Object, usize)> = BTreeMap::new();
        for reviewed in &self.objects {
            for &caveat in &reviewed.caveats {
                concerned
                    .entry(caveat)
                    .and_modify(|(_, more)| *more += 1)
                    .or_insert((&reviewed.object, 0));
            }
        }
        let caveats = concerned
            .into_iter()
            .map(|(caveat, (first, more))| match more {
                0 => format!("{first}: {}", caveat.message()),
                _ => format!("{first} and {more} more: {}", caveat.message()),
            });
        self.notes.iter().cloned().chain(caveats).collect()
    }

    /// One line of counts, such as `2 objects checked, 1 warning, 3 pools affected`.
    pub fn summary(&self) -> String {
        let findings = self.objects.iter().flat_map(|reviewed| &reviewed.findings);
        let counts = [
            (
                self.objects
                    .iter()
                    .filter(|reviewed| !reviewed.allowed)
                    .count(),
                "denied",
                "denied",
            ),
            (
                findings
                    .filter(|placed| placed.finding.action == Action::Warn)
                    .count(),
                "warning",
                "warnings",
            ),
            (
                self.objects
                    .iter()
                    .map(|reviewed| reviewed.forecast.len())
                    .sum(),
                "pool affected",
                "pools affected",
            ),
            (self.disappearing.len(), "disappears", "disappear"),
            (
                self.unguarded,
                "not guarded by the policy",
                "not guarded by the policy",
            ),
        ];
        let checked = (self.objects.len(), "object checked", "objects checked");
        let shown =
            std::iter::once(checked).chain(counts.into_iter().filter(|(count, ..)| *count > 0));
        let parts: Vec<String> = shown
            .map(|(count, one, many)| format!("{count} {}", if count == 1 { one } else { many }))
            .collect();
        parts.join(", ")
    }
}

impl Object {
    pub(crate) fn new(manifest: &Manifest<'_>) -> Self {
        Self {
            kind: manifest.kind.into(),
            namespace: manifest.namespace.map(str::to_owned),
            name: manifest.name.into(),
            file: manifest.source.name.clone(),
            line: manifest.line(),
        }
    }
}

impl fmt::Display for Object {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.namespace {
            Some(namespace) => write!(f, "{} {namespace}/{}", self.kind, self.name),
            None => write!(f, "{} {}", self.kind, self.name),
        }
    }
}

impl Reviewed {
    pub(crate) fn new(
        Outcome {
            manifest,
            admission,
            verdict,
        }: Outcome<'_>,
    ) -> Self {
        let request = &admission.request;
        let text = |value: &serde_json::Value| value.as_str().unwrap_or_default().to_owned();
        let recorded = manifest
            .node
            .get("request")
            .and_then(|request| request.get("object"));
        let node = recorded
            .filter(|_| !admission.is_simulated)
            .unwrap_or(manifest.node);
        let place = |finding: Finding| Placed {
            line: manifest.source.stream.line_at(node.locate(&finding.path)),
            finding,
        };
        Self {
            object: Object {
                kind: text(&request["kind"]["kind"]),
                namespace: request["namespace"].as_str().map(str::to_owned),
                name: text(&request["name"]),
                ..Object::new(manifest)
            },
            operation: text(&request["operation"]),
            allowed: verdict.allowed(),
            findings: verdict.findings.into_iter().map(place).collect(),
            forecast: verdict.forecast,
            rollout_hash: verdict.rollout_hash,
            approval_token: verdict.approval_token,
            caveats: admission.caveats.into_iter().collect(),
        }
    }

    /// The whole value for `poolwarden.io/approve-rollout`, as the policy advises it: this
    /// change's token, then those that keep earlier approvals and a rollback valid.
    pub fn approval_annotation(&self) -> Option<&str> {
        let token = self.approval_token.as_deref()?;
        let key = format!("{}=", keys::APPROVE_ROLLOUT);
        let mut advice = self.findings.iter().flat_map(|it| &it.finding.help);
        let advised = advice.find_map(|line| {
            let value = line.split_once(&key)?.1.split(' ').next()?;
            value.starts_with(token).then_some(value)
        });
        advised.or(Some(token))
    }

    /// Whether a person needs to see it.
    pub fn is_notable(&self) -> bool {
        !self.findings.is_empty() || !self.forecast.is_empty() || self.approval_token.is_some()
    }
}
