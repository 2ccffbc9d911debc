//! A report in one word, in one line and in numbers.

use poolwarden::Action;
use serde::Serialize;

use super::{Report, Reviewed};

/// The one word on a whole change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Headline {
    /// Some object is denied.
    Denied,
    /// Something was judged, all of it is admitted, and nothing was left out.
    Admitted,
    /// What was judged is admitted, but something was left out.
    PartlyChecked,
    /// Nothing was judged, and something was left out.
    NotChecked,
    /// Pools go away, which is admitted, and nothing else happens.
    RemovalsOnly,
    /// The input holds nothing that the policy guards.
    NothingToCheck,
}

impl Headline {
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

impl Report {
    /// Unlike [`Report::allowed`], it never admits what was not judged.
    pub fn headline(&self) -> Headline {
        let only_deletes = self.objects.iter().all(Reviewed::is_deletion);
        match (self.objects.is_empty(), self.unchecked.is_empty()) {
            _ if !self.allowed() => Headline::Denied,
            (false, false) => Headline::PartlyChecked,
            (true, false) => Headline::NotChecked,
            (_, true) if only_deletes && !self.removed.is_empty() => Headline::RemovalsOnly,
            (false, true) => Headline::Admitted,
            (true, true) => Headline::NothingToCheck,
        }
    }

    /// The change in numbers.
    pub fn totals(&self) -> Totals {
        let objects = &self.objects;
        let entries = || objects.iter().flat_map(Reviewed::affected_pools);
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

    /// One line of counts, such as `2 objects checked, 1 warning, 3 pools affected`.
    pub fn summary(&self) -> String {
        let totals = self.totals();
        let unguarded = "not guarded by the policy";
        let checked = (totals.checked, "object checked", "objects checked");
        let others = [
            (totals.denied, "denied", "denied"),
            (totals.warnings, "warning", "warnings"),
            (totals.pools_affected, "pool affected", "pools affected"),
            (self.disappearing.len(), "disappears", "disappear"),
            (self.unguarded.len(), unguarded, unguarded),
            (totals.unchecked, "not checked", "not checked"),
        ];
        let shown = std::iter::once(checked).chain(others.into_iter().filter(|it| it.0 > 0));
        let words = |(count, one, many)| format!("{count} {}", if count == 1 { one } else { many });
        Vec::from_iter(shown.map(words)).join(", ")
    }
}
