//! Writes a compiled kind as a Rust expression that can initialise a static.
//!
//! A field or variant that is missing here fails the build, so these lists cannot go stale.

use crate::base::held::{Held, List, Text};
use crate::describe::format::model::{
    Case, Count, Description, Expectation, Fact, Finalizer, ForecastRules, Form, Function, Hold,
    Literal, Naming, Place, PoolNote, PoolRules, Reading, Row, SizeRules, Source, Subject, Test,
    Unit, Weigher,
};
use crate::json::path::{Path, Step};
use crate::json::shape::Shape;
use crate::outcome::forecast::{Certainty, Cover, Effect, Impact};

pub trait Emit {
    fn emit(&self) -> String;
}

pub fn joined(parts: impl IntoIterator<Item = String>) -> String {
    Vec::from_iter(parts).join(", ")
}

impl Emit for Text {
    fn emit(&self) -> String {
        format!("Held::Static({self:?})")
    }
}

impl<T: Emit> Emit for List<T> {
    fn emit(&self) -> String {
        format!("Held::Static(&[{}])", joined(self.iter().map(T::emit)))
    }
}

impl<T: Emit> Emit for Held<T> {
    fn emit(&self) -> String {
        format!("Held::Static(&{})", T::emit(self))
    }
}

impl Emit for Path {
    fn emit(&self) -> String {
        format!("Path({})", self.0.emit())
    }
}

impl<T: Emit> Emit for Option<T> {
    fn emit(&self) -> String {
        self.as_ref()
            .map_or("None".to_owned(), |value| format!("Some({})", value.emit()))
    }
}

impl<A: Emit, B: Emit> Emit for (A, B) {
    fn emit(&self) -> String {
        format!("({}, {})", self.0.emit(), self.1.emit())
    }
}

macro_rules! emit_scalars {
    ($($name:ident),*) => {$(
        impl Emit for $name {
            fn emit(&self) -> String {
                self.to_string()
            }
        }
    )*};
}

macro_rules! emit_structs {
    ($($name:ident { $($field:ident),* })*) => {$(
        impl Emit for $name {
            fn emit(&self) -> String {
                let $name { $($field),* } = self;
                let fields = [$(format!("{}: {}", stringify!($field), $field.emit())),*];
                format!("{} {{ {} }}\n", stringify!($name), joined(fields))
            }
        }
    )*};
}

macro_rules! emit_enums {
    ($($name:ident { $($variant:ident $(($($part:ident),*))?),* })*) => {$(
        impl Emit for $name {
            fn emit(&self) -> String {
                match self {$(
                    $name::$variant $(($($part),*))? => [
                        concat!(stringify!($name), "::", stringify!($variant)),
                        $(&format!("({})", joined([$($part.emit()),*])))?
                    ].concat(),
                )*}
            }
        }
    )*};
}

emit_scalars!(bool, i64, u64, usize);

emit_structs! {
    Description {
        group, kind, plural, versions, is_for_any_version, is_cluster_scoped, is_gated, is_stamped,
        owns_members, pod_spec,
        finalizers, managed, sections, rolling_annotations, rolling_metadata, facts, readings,
        pools, members, reads_top_level
    }
    Finalizer { name, leak }
    Function { name, position }
    Place { is_in_item, path }
    Fact { name, test, is_per_pool }
    Reading { source, form, list, first_of_source }
    PoolRules { naming, when, inherit, unit, count, size, holds, notes, rows }
    SizeRules { exact, max, min, current }
    Hold { when, text }
    PoolNote { effect, when, text }
    Row {
        name, reading, when, cases, is_hashed, is_gated, cover, is_later, is_newest, is_retired,
        forecast_reading, forecast
    }
    ForecastRules { when, shown_at, weigher, printable, adviser, is_immediate, holds }
    Case { when, impact, note, is_forecast_only }
    Impact { effect, certainty }
}

emit_enums! {
    Test { All(a), Any(a), Not(a), Changed(a), OwnedBy(a), Code(a), Value(a, b, c, d) }
    Expectation { Is(a), Set(a), Above(a), VersionBelow(a, b, c) }
    Literal { Null, Flag(a), Int(a), Text(a) }
    Form {
        Pruned, Labels, LabelSelector, ByName, Set, ZeroIsAbsent, Text, Trimmed, Minor, ImageTag,
        Printed, Amount, Digest, Only(a), Without(a), Keep(a), Drop(a), As(a), Items(a), Values(a),
        Code(a)
    }
    Source { Place(a, b), TopLevel, Fact(a), Code(a), CodeByPool(a) }
    Naming { Single(a), Each(a, b), Member(a) }
    Count { Fixed(a), At(a, b), Code(a) }
    Weigher { UnlessDefault, TurnedOn, NewlySet, SwapIsLikely, Code(a) }
    Subject { Old, New, Member }
    Unit { Nodes, Runners, Listeners }
    Effect { NewOnly, Restart, Remove, InPlace, Replace }
    Cover { Rollout, Restart, ScaleDown, Hibernate, Delete }
    Certainty { May, Likely, Will }
    Step { Key(a), Named(a), Index(a), EachItem }
    Shape { Any, Text, Int, Flag, List(a), MapOf(a), Fields(a), Pools(a, b), Inherited(a) }
}
