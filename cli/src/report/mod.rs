//! The result of a review. Its serialised form is the JSON output.

mod caveat;
mod effects;
mod headline;
mod object;
mod origin;
pub(crate) mod secrets;
pub(crate) mod unchecked;

use std::collections::BTreeMap;

use serde::ser::{Serialize, SerializeStruct, Serializer};

pub use caveat::Caveat;
pub use headline::{Headline, Totals};
pub use object::{Approval, Object, Placed, PoolSize, Removal, Reviewed, TokenPlace};
pub use origin::{Origin, Place};
pub use unchecked::{Cause, Unchecked};

/// The verdicts on a change, and everything in it that got none.
#[derive(Debug, Default)]
pub struct Report {
    /// The objects that were judged, in the order of the input. Deletions come last.
    pub objects: Vec<Reviewed>,
    /// The old objects that have no successor.
    pub disappearing: Vec<Object>,
    /// Those of them that take pools along, in the same order.
    pub removed: Vec<Removal>,
    /// What was not judged, and doubts about the input.
    pub unchecked: Vec<Unchecked>,
    /// The new objects that the policy would never see.
    pub unguarded: Vec<Object>,
    /// Remarks on the input as a whole.
    pub notes: Vec<String>,
}

impl Report {
    /// Whether the policy admits every object.
    pub fn allowed(&self) -> bool {
        self.objects.iter().all(|reviewed| reviewed.allowed)
    }

    /// Each object that disappears, with its pools if it has any.
    pub fn disappearances(&self) -> impl Iterator<Item = (&Object, Option<&Removal>)> {
        let mut removed = self.removed.iter().peekable();
        let objects = self.disappearing.iter();
        objects.map(move |object| (object, removed.next_if(|next| next.object == *object)))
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
}

impl Serialize for Report {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut output = serializer.serialize_struct("Report", 11)?;
        output.serialize_field("allowed", &self.allowed())?;
        output.serialize_field("standing", &self.headline())?;
        output.serialize_field("effects", &self.effects())?;
        output.serialize_field("totals", &self.totals())?;
        output.serialize_field("objects", &self.objects)?;
        output.serialize_field("disappearing", &self.disappearing)?;
        output.serialize_field("removed", &self.removed)?;
        output.serialize_field("unchecked", &self.unchecked)?;
        output.serialize_field("unguarded", &self.unguarded.len())?;
        output.serialize_field("unguardedObjects", &self.unguarded)?;
        output.serialize_field("notes", &self.notes)?;
        output.end()
    }
}
