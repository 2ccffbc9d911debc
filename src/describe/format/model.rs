//! A kind as the compiler leaves it. `build/emit.rs` writes these types out as statics.

pub use super::spec::{Subject, Unit};
use crate::base::held::{Held, List, Text};
use crate::json::path::{Path, Step};
use crate::json::shape::Field;
use crate::outcome::forecast::{Certainty, Cover, Effect, Impact};

/// A position in [`Description::facts`].
pub type FactId = usize;
/// A position in [`Description::readings`].
pub type ReadingId = usize;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Description {
    pub group: Text,
    /// A leading `*` stands for any start. The plural is then `*` too.
    pub kind: Text,
    pub plural: Text,
    pub versions: List<Text>,
    pub is_for_any_version: bool,
    pub is_cluster_scoped: bool,
    pub is_gated: bool,
    pub is_stamped: bool,
    pub owns_members: bool,
    /// It has only keys.
    pub pod_spec: Option<Path>,
    pub finalizers: List<Finalizer>,
    pub managed: Option<FactId>,
    /// The top-level members that are read, with the types that they must have.
    pub sections: List<Field>,
    /// Whether a row reads [`Source::TopLevel`], so that every top-level member counts.
    pub reads_top_level: bool,
    pub rolling_annotations: List<Text>,
    /// The labels and annotations that a declared kind reads, which its author need not list.
    pub rolling_metadata: List<Path>,
    /// Every condition, named or not, each once and after those that it uses.
    pub facts: List<Fact>,
    /// Every value in every form that some row needs, each once.
    pub readings: List<Reading>,
    pub pools: List<PoolRules>,
    pub members: List<PoolRules>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Finalizer {
    pub name: Text,
    /// What happens if the object goes without it.
    pub leak: Text,
}

/// A function of the system's own, by its position among those of its type.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Function {
    pub name: Text,
    pub position: usize,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Place {
    /// Whether the path starts at the pool's item or member, and not at the object.
    pub is_in_item: bool,
    pub path: Path,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fact {
    pub name: Option<Text>,
    pub test: Test,
    /// If not, it is decided once for each side.
    pub is_per_pool: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Test {
    All(List<FactId>),
    Any(List<FactId>),
    Not(FactId),
    Changed(List<Path>),
    OwnedBy(Text),
    Code(Function),
    Value(Option<Subject>, Place, List<Form>, Expectation),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Expectation {
    Is(List<Literal>),
    Set(bool),
    Above(i64),
    /// Major, minor and patch.
    VersionBelow(u64, u64, u64),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Literal {
    Null,
    Flag(bool),
    Int(i64),
    Text(Text),
}

/// One step to a normal form. **A released form never changes**: hashes are made of its results.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Form {
    Pruned,
    Labels,
    LabelSelector,
    ByName,
    Set,
    ZeroIsAbsent,
    Text,
    Trimmed,
    Minor,
    ImageTag,
    Printed,
    Amount,
    Digest,
    Only(List<Text>),
    Without(List<Text>),
    Keep(List<Literal>),
    Drop(List<Literal>),
    As(Literal),
    Items(List<Form>),
    Values(List<Form>),
    Code(Function),
}

pub const NAMED_FORMS: [(&str, Form); 13] = [
    ("pruned", Form::Pruned),
    ("labels", Form::Labels),
    ("label-selector", Form::LabelSelector),
    ("by-name", Form::ByName),
    ("set", Form::Set),
    ("zero-is-absent", Form::ZeroIsAbsent),
    ("text", Form::Text),
    ("trimmed", Form::Trimmed),
    ("minor", Form::Minor),
    ("image-tag", Form::ImageTag),
    ("printed", Form::Printed),
    ("amount", Form::Amount),
    ("digest", Form::Digest),
];

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Reading {
    pub source: Source,
    pub form: List<Form>,
    /// For a reading of an item, the position of its pool's rules: two lists can inherit
    /// different blocks under one name.
    pub list: Option<usize>,
    /// The first of the readings that differ from this one only in their form.
    pub first_of_source: ReadingId,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Source {
    /// With the place to read if the first has no text.
    Place(Place, Option<Place>),
    /// The path `*`: the configuration of a kind that has no `spec`.
    TopLevel,
    Fact(FactId),
    Code(Function),
    /// The function gives a map by pool name, so that it goes through the object only once.
    CodeByPool(Function),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PoolRules {
    pub naming: Naming,
    pub when: Option<FactId>,
    /// The item's own block, and the shared one that stands in for it.
    pub inherit: List<(Path, Path)>,
    pub unit: Unit,
    pub count: List<Count>,
    pub size: SizeRules,
    pub holds: List<Hold>,
    pub notes: List<PoolNote>,
    pub rows: List<Row>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SizeRules {
    pub exact: List<Count>,
    pub max: List<Count>,
    pub min: List<Count>,
    pub current: List<Count>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Naming {
    Single(Text),
    /// The list, and the key of each item's name.
    Each(Path, Text),
    /// The member's name, followed by `/` and this text if it has several pools.
    Member(Option<Text>),
}

impl Naming {
    /// The steps to a place of these pools. One within a list's item goes through every item.
    pub fn steps_from_root(&self, place: &Place) -> Vec<Step> {
        match self {
            Naming::Each(list, _) if place.is_in_item => {
                [&list.0, &[Step::EachItem][..], &place.path.0].concat()
            }
            _ => place.path.0.to_vec(),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Count {
    Fixed(u64),
    /// With the size if it is not set.
    At(Place, Option<u64>),
    Code(Function),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Hold {
    pub when: Option<FactId>,
    pub text: Text,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PoolNote {
    pub effect: Effect,
    pub when: Option<FactId>,
    pub text: Text,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Row {
    pub name: Text,
    pub reading: ReadingId,
    pub when: Option<FactId>,
    pub cases: List<Case>,
    /// `None` leaves it to the effect.
    pub is_hashed: Option<bool>,
    pub is_gated: bool,
    /// `None` leaves it to the effect.
    pub cover: Option<Cover>,
    /// Whether it came after hashes and tokens of its kind were stored.
    pub is_later: bool,
    /// Whether it also came after tokens of states were stored, which hold the other later rows.
    pub is_newest: bool,
    pub is_retired: bool,
    /// The value that the forecast compares. It continues the form of `reading`.
    pub forecast_reading: ReadingId,
    /// Most rows have the same rules here, and the module then holds them once.
    pub forecast: Held<ForecastRules>,
}

/// How a change of a row is weighed and worded. No hash or token depends on this.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ForecastRules {
    /// Without this, the row is not forecast.
    pub when: Option<FactId>,
    /// Paths to name in the forecast, each with the fact that the write changes it.
    pub shown_at: List<(FactId, Text)>,
    pub weigher: Option<Weigher>,
    /// Values are shown only for paths with one of these endings.
    pub printable: List<Text>,
    pub adviser: Option<Function>,
    /// Whether the pool's holds leave it alone.
    pub is_immediate: bool,
    pub holds: List<Hold>,
}

impl Row {
    /// The word of `approval.covers` under which a change with this effect needs approval.
    pub fn cover_in(&self, case: &Case) -> Option<Cover> {
        let of_effect = match case.impact.effect {
            Effect::NewOnly => None,
            Effect::Restart => Some(Cover::Restart),
            _ => Some(Cover::Rollout),
        };
        self.cover.or(of_effect).filter(|_| self.is_gated)
    }

    pub fn can_need(&self, cover: Cover) -> bool {
        // No effect implies another word, so most rows need not be gone through for those.
        let is_possible = self.cover.is_some() || matches!(cover, Cover::Rollout | Cover::Restart);
        is_possible && (self.cases.iter()).any(|case| self.cover_in(case) == Some(cover))
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Case {
    pub when: Option<FactId>,
    pub impact: Impact,
    pub note: Option<Text>,
    /// Whether hash and token pass over it.
    pub is_forecast_only: bool,
}

impl Case {
    pub fn is_hashed_by_default(&self) -> bool {
        let Impact { effect, certainty } = self.impact;
        !self.is_forecast_only && effect >= Effect::InPlace && certainty > Certainty::May
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Weigher {
    UnlessDefault,
    TurnedOn,
    NewlySet,
    SwapIsLikely,
    Code(Function),
}

pub const NAMED_WEIGHERS: [(&str, Weigher); 4] = [
    ("unless-default", Weigher::UnlessDefault),
    ("turned-on", Weigher::TurnedOn),
    ("newly-set", Weigher::NewlySet),
    ("swap-is-likely", Weigher::SwapIsLikely),
];
