//! A report, with what it does not cover. Its serialised form is the JSON output.

use poolwarden::Action;
use serde::{Serialize, Serializer};

use crate::report::unchecked::Unchecked;
use crate::report::{Object, Report, Reviewed};

/// The verdicts on a change, and everything in it that got none.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Assessment {
    /// The verdicts.
    pub report: Report,
    /// What was not judged, and doubts about the input.
    pub unchecked: Vec<Unchecked>,
    /// The objects with pools among those that disappear.
    pub removed: Vec<Removal>,
    /// Where each of the report's objects came from, in their order. Only `diff` fills it.
    pub origins: Vec<Origin>,
}

/// An object whose pools go away with it.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Removal {
    /// Which one.
    #[serde(flatten)]
    pub object: Object,
    /// What it held.
    pub pools: Vec<PoolSize>,
    /// The new object that seems to take its place. Its members start from nothing.
    pub renamed_to: Option<String>,
}

/// A pool, and the best upper bound on its members.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct PoolSize {
    /// The pool's name.
    pub pool: String,
    /// Absent if the object gives no bound.
    pub count: Option<u64>,
}

/// Where a rendered object is written.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Origin {
    /// What rendered it, outermost first, such as `overlay clusters/prod`. Empty for a plain file.
    pub via: Vec<String>,
    /// The object's own document, or else that of the release which makes it.
    pub manifest: Place,
    /// For an object of a chart, the values that count most.
    pub values: Option<Place>,
    /// The kustomization that builds the manifest.
    #[serde(skip)]
    pub(crate) overlay: Option<String>,
    /// The files that patch it on the way.
    #[serde(skip)]
    pub(crate) patches: Vec<String>,
}

/// A value in a file of the working tree.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Place {
    /// From the repository's root.
    pub file: String,
    /// Where its document begins.
    pub line: usize,
    /// Within that document, such as `spec.values`; empty for all of it. The value there may be
    /// absent, or a string that holds YAML.
    pub path: String,
}

/// The one word on a whole change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Standing {
    /// Some object is denied.
    Denied,
    /// Something was judged, all of it is admitted, and nothing was left out.
    Admitted,
    /// What was judged is admitted, but something was left out.
    PartlyChecked,
    /// Nothing was judged, and something was left out.
    NotChecked,
    /// Nothing was judged or left out, but pools go away.
    RemovalsOnly,
    /// The input holds nothing that the policy guards.
    NothingToCheck,
}

impl Standing {
    /// For a heading, such as `Partly checked`.
    pub fn title(self) -> &'static str {
        match self {
            Self::Denied => "Denied",
            Self::Admitted => "Admitted",
            Self::PartlyChecked => "Partly checked",
            Self::NotChecked => "Not checked",
            Self::RemovalsOnly => "Removals only",
            Self::NothingToCheck => "Nothing to check",
        }
    }
}

/// A change in numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Totals {
    /// The objects that were judged.
    pub checked: usize,
    /// Those of them that are denied.
    pub denied: usize,
    /// The findings that are warnings.
    pub warnings: usize,
    /// The pools with a forecast.
    pub pools_affected: usize,
    /// Those of them whose members are replaced, drained or removed.
    pub pools_disrupted: usize,
    /// The members of those, where a count is known.
    pub members_disrupted: u64,
    /// The objects with pools that go away.
    pub removed: usize,
    /// What was not judged.
    pub unchecked: usize,
}

/// An assessment's parts, which a bare [`Report`] can stand in for.
#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    pub report: &'a Report,
    pub unchecked: &'a [Unchecked],
    pub removed: &'a [Removal],
    pub origins: &'a [Origin],
}

impl<'a> View<'a> {
    pub fn of(report: &'a Report) -> Self {
        Self {
            report,
            unchecked: &[],
            removed: &[],
            origins: &[],
        }
    }

    pub fn standing(self) -> Standing {
        match (self.report.objects.is_empty(), self.unchecked.is_empty()) {
            _ if !self.report.allowed => Standing::Denied,
            (false, true) => Standing::Admitted,
            (false, false) => Standing::PartlyChecked,
            (true, false) => Standing::NotChecked,
            (true, true) if self.removed.is_empty() => Standing::NothingToCheck,
            (true, true) => Standing::RemovalsOnly,
        }
    }

    pub fn summary(self) -> String {
        match self.unchecked.len() {
            0 => self.report.summary(),
            count => format!("{}, {count} not checked", self.report.summary()),
        }
    }

    pub fn totals(self) -> Totals {
        let objects = &self.report.objects;
        let entries = || objects.iter().flat_map(|reviewed| &reviewed.forecast);
        let disrupted = || entries().filter(|entry| entry.effect.is_disruptive());
        let findings = objects.iter().flat_map(|reviewed| &reviewed.findings);
        Totals {
            checked: objects.len(),
            denied: objects.iter().filter(|object| !object.allowed).count(),
            warnings: (findings.filter(|placed| placed.finding.action == Action::Warn)).count(),
            pools_affected: entries().count(),
            pools_disrupted: disrupted().count(),
            members_disrupted: (disrupted().filter_map(|entry| entry.count))
                .fold(0, u64::saturating_add),
            removed: self.removed.len(),
            unchecked: self.unchecked.len(),
        }
    }

    /// Each object that disappears, with its pools if it has any.
    pub fn disappearing(self) -> impl Iterator<Item = (&'a Object, Option<&'a Removal>)> {
        let identity = |object: &'a Object| (&object.kind, &object.namespace, &object.name);
        // The removals are a part of the report's list, in the same order.
        let mut removed = self.removed.iter().peekable();
        self.report.disappearing.iter().map(move |object| {
            let removal = removed.next_if(|next| identity(&next.object) == identity(object));
            (object, removal)
        })
    }
}

impl Assessment {
    pub(crate) fn view(&self) -> View<'_> {
        View {
            report: &self.report,
            unchecked: &self.unchecked,
            removed: &self.removed,
            origins: &self.origins,
        }
    }

    /// The headline. Unlike [`Report::allowed`], it never admits what was not judged.
    pub fn standing(&self) -> Standing {
        self.view().standing()
    }

    /// [`Report::summary`], and how many things were not checked.
    pub fn summary(&self) -> String {
        self.view().summary()
    }

    /// The change in numbers.
    pub fn totals(&self) -> Totals {
        self.view().totals()
    }
}

/// The keys of a [`Report`], and `standing`, `totals`, `removed` and `unchecked`.
impl Serialize for Assessment {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Traced<'a> {
            #[serde(flatten)]
            reviewed: &'a Reviewed,
            #[serde(skip_serializing_if = "Option::is_none")]
            origin: Option<&'a Origin>,
        }
        #[derive(Serialize)]
        struct Output<'a> {
            allowed: bool,
            standing: Standing,
            totals: Totals,
            objects: Vec<Traced<'a>>,
            disappearing: &'a [Object],
            removed: &'a [Removal],
            unchecked: &'a [Unchecked],
            unguarded: usize,
            notes: &'a [String],
        }
        let report = &self.report;
        let traced = |(index, reviewed)| Traced {
            reviewed,
            origin: self.origins.get::<usize>(index),
        };
        let output = Output {
            allowed: report.allowed,
            standing: self.standing(),
            totals: self.totals(),
            objects: report.objects.iter().enumerate().map(traced).collect(),
            disappearing: &report.disappearing,
            removed: &self.removed,
            unchecked: &self.unchecked,
            unguarded: report.unguarded,
            notes: &report.notes,
        };
        output.serialize(serializer)
    }
}
