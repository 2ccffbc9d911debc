//! Compiles the steps to a normal form.

use super::{Compiled, Compiler, Origin, Role, exactly_one};
use crate::base::held::List;
use crate::base::problem::Problem;
use crate::base::unknown_name::UnknownName;
use crate::describe::format::model::{Form, Function, Literal, NAMED_FORMS};
use crate::describe::format::spec::{FormSpec, FormWithArgument};
use crate::describe::format::written::{Scalar, ShortOrLong};
use crate::json::path::member_path;

impl<'s> Compiler<'s> {
    pub(super) fn form(&mut self, steps: &'s [FormSpec], at: &str) -> Compiled<List<Form>> {
        self.nested(at, |this| {
            this.each(steps, at, |this, step, at| match step {
                ShortOrLong::Short(name) => {
                    this.named(("form", Role::Form), &NAMED_FORMS, Form::Code, name, at)
                }
                ShortOrLong::Long(step) => this.form_with_argument(step, at),
            })
        })
    }

    /// The entry of this name. In a built-in kind, any other name is a function of its system.
    pub(super) fn named<T: Clone>(
        &mut self,
        (what, role): (&'static str, Role),
        table: &[(&str, T)],
        as_code: fn(Function) -> T,
        name: &str,
        at: &str,
    ) -> Compiled<T> {
        match table.iter().find(|(known, _)| *known == name) {
            Some((_, entry)) => Ok(entry.clone()),
            None if self.origin == Origin::BuiltIn => self.function(role, name, at).map(as_code),
            None => {
                let valid: Vec<_> = table.iter().map(|(name, _)| *name).collect();
                Err(Problem::within(
                    at,
                    at,
                    UnknownName::of_value(what, name, &valid),
                ))
            }
        }
    }

    fn form_with_argument(&mut self, step: &'s FormWithArgument, at: &str) -> Compiled<Form> {
        let keys = [
            ("only", step.only.is_some()),
            ("without", step.without.is_some()),
            ("keep", step.keep.is_some()),
            ("drop", step.drop.is_some()),
            ("as", step.r#as.is_some()),
            ("items", step.items.is_some()),
            ("values", step.values.is_some()),
        ];
        exactly_one(&keys, at)?;
        let key = |key| member_path(at, key);
        Ok(match step {
            FormWithArgument {
                only: Some(keys), ..
            } => Form::Only(self.texts(keys, &key("only"))?),
            FormWithArgument {
                without: Some(keys),
                ..
            } => Form::Without(self.texts(keys, &key("without"))?),
            FormWithArgument {
                keep: Some(values), ..
            } => Form::Keep(self.literals(values, &key("keep"))?),
            FormWithArgument {
                drop: Some(values), ..
            } => Form::Drop(self.literals(values, &key("drop"))?),
            FormWithArgument {
                r#as: Some(value), ..
            } => Form::As(self.literal(value, &key("as"))?),
            FormWithArgument {
                items: Some(steps), ..
            } => Form::Items(self.form(steps, &key("items"))?),
            FormWithArgument { values, .. } => {
                Form::Values(self.form(values.as_deref().unwrap_or_default(), &key("values"))?)
            }
        })
    }

    pub(super) fn literals(&mut self, values: &'s [Scalar], at: &str) -> Compiled<List<Literal>> {
        self.each(values, at, |this, value, at| this.literal(value, at))
    }

    fn literal(&self, value: &Scalar, at: &str) -> Compiled<Literal> {
        Ok(match value {
            Scalar::Null => Literal::Null,
            Scalar::Flag(flag) => Literal::Flag(*flag),
            Scalar::Int(number) => Literal::Int(*number),
            Scalar::Text(text) => {
                self.within_length(text, at)?;
                Literal::Text(text.into())
            }
        })
    }
}
