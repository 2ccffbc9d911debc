//! Compiles a pool's inputs into rows.

use super::conditions::Reads;
use super::{Compiled, Compiler, Role, exactly_one, position_in};
use crate::base::held::{Held, List, Text};
use crate::base::limits;
use crate::base::problem::Problem;
use crate::base::unknown_name::UnknownName;
use crate::describe::format::model::{
    Case, ForecastRules, Form, NAMED_WEIGHERS, Naming, Reading, ReadingId, Row, Source, Weigher,
};
use crate::describe::format::spec::InputSpec;
use crate::describe::format::written::ShortOrLong;
use crate::json::path::{item_path, member_path};
use crate::outcome::forecast::{Certainty, Cover, Effect, Impact};

impl<'s> Compiler<'s> {
    /// A faulty input is recorded and left out, so that the others are checked too.
    pub(super) fn rows(
        &mut self,
        inputs: &'s [InputSpec],
        naming: &Naming,
        at: &str,
    ) -> Compiled<List<Row>> {
        self.within_limit(inputs.len(), limits::DECLARED_ROWS, "rows", at)?;
        let mut rows = Vec::new();
        for (position, input) in inputs.iter().enumerate() {
            match self.input(input, naming, &item_path(at, position)) {
                Ok(compiled) => rows.extend(compiled),
                Err(problem) => self.record(problem),
            }
            self.within_limit(self.rows + rows.len(), limits::DECLARED_ROWS, "rows", at)?;
        }
        self.rows += rows.len();
        Ok(rows.into())
    }

    fn input(&mut self, spec: &'s InputSpec, naming: &Naming, at: &str) -> Compiled<Vec<Row>> {
        let key = |key| member_path(at, key);
        let form = match &spec.form {
            Some(steps) => self.form(steps, &key("form"))?,
            None => vec![Form::Pruned].into(),
        };
        let twin = spec
            .twin
            .as_ref()
            .map(|steps| self.form(steps, &key("twin")));
        let twin = twin.transpose()?;
        let further_steps = spec.forecast_form.as_deref().unwrap_or_default();
        let further_steps = self.form(further_steps, &key("forecastForm"))?;
        // It continues the stored form, so whatever the forecast finds is in the token too.
        let forecast_form = [&*form, &*further_steps].concat().into();
        let template = self.row_without_value(spec, naming, at)?;
        let mut rows = Vec::new();
        for (name, source, reads) in self.sources(spec, naming, at)? {
            self.check_item_use(reads, naming, at)?;
            self.check_hash(&template, reads, naming, at)?;
            let mut row = Row {
                name,
                reading: self.reading(&source, &form, reads),
                forecast_reading: self.reading(&source, &forecast_form, reads),
                ..template.clone()
            };
            let twin = twin.as_ref().map(|form| Row {
                reading: self.reading(&source, form, reads),
                forecast_reading: self.reading(&source, form, reads),
                cases: weakened(&row.cases, Certainty::May, None),
                is_hashed: Some(false),
                ..row.clone()
            });
            // Advice on a row with a twin is about what only the twin sees.
            if twin.is_some() {
                let mut rules = ForecastRules::clone(&row.forecast);
                rules.adviser = None;
                row.forecast = Held::Shared(rules.into());
            }
            rows.push(row);
            rows.extend(twin);
        }
        Ok(rows)
    }

    fn reading(&mut self, source: &Source, form: &List<Form>, reads: Reads) -> ReadingId {
        // The number of rows before a pool tells it from every other.
        let list = reads.item.then_some(self.rows);
        let mut earlier = self.readings.iter();
        let first = earlier.position(|known| known.source == *source && known.list == list);
        let reading = Reading {
            source: source.clone(),
            form: form.clone(),
            list,
            first_of_source: first.unwrap_or(self.readings.len()),
        };
        position_in(&mut self.readings, reading)
    }

    /// What all rows of one input have in common.
    fn row_without_value(
        &mut self,
        spec: &'s InputSpec,
        naming: &Naming,
        at: &str,
    ) -> Compiled<Row> {
        let key = |key| member_path(at, key);
        let is_later = match spec.since {
            None | Some(1) => false,
            Some(2 | 3) if spec.hashed != Some(true) => true,
            Some(_) => {
                return Err(Problem::at(
                    &key("since"),
                    "must be 1, or 2 or 3 for a row that is not hashed",
                ));
            }
        };
        let cases = self.named_cases(&spec.effect, &key("effect"))?;
        for case in cases.iter() {
            self.check_item_use(self.reads(case.when), naming, &key("effect"))?;
        }
        let forecast_if = self.optional_condition(&spec.forecast_if, &key("forecastIf"))?;
        self.check_item_use(self.reads(forecast_if), naming, &key("forecastIf"))?;
        let note = self.optional_text(&spec.note, &key("note"))?;
        let weigher = spec.weigh.as_ref().map(|name| {
            self.named(
                ("weigher", Role::Weigher),
                &NAMED_WEIGHERS,
                Weigher::Code,
                name,
                &key("weigh"),
            )
        });
        let adviser = spec
            .advise
            .as_ref()
            .map(|name| self.function(Role::Adviser, name, &key("advise")));
        let shown_at = self.each(&spec.shown_at, &key("shownAt"), |this, path, at| {
            Ok((this.changed(std::slice::from_ref(path), at)?, path.into()))
        })?;
        let when = self.when(&spec.when, naming, at)?;
        let weigher = weigher.transpose()?;
        if spec.cover == Some(Cover::Delete) {
            let rest = "cannot be delete, which is for whole objects";
            return Err(Problem::at(&key("cover"), rest));
        }
        let forecast = ForecastRules {
            when: forecast_if,
            shown_at,
            weigher,
            printable: match &spec.print {
                None | Some(ShortOrLong::Short(false)) => List::default(),
                Some(ShortOrLong::Short(true)) => vec!["".into()].into(),
                Some(ShortOrLong::Long(endings)) => self.texts(endings, &key("print"))?,
            },
            adviser: adviser.transpose()?,
            is_immediate: matches!(spec.timing, Some(ShortOrLong::Short(_))),
            holds: match &spec.timing {
                Some(ShortOrLong::Long(holds)) => self.holds(holds, naming, &key("timing"))?,
                _ => List::default(),
            },
        };
        Ok(Row {
            name: "".into(),
            reading: 0,
            when,
            cases: weakened(&cases, spec.certainty.unwrap_or(Certainty::Will), note),
            is_hashed: if is_later { Some(false) } else { spec.hashed },
            is_gated: spec.gated.unwrap_or(true),
            cover: spec.cover,
            is_later,
            is_newest: spec.since == Some(3),
            is_retired: spec.retired,
            forecast_reading: 0,
            forecast: Held::Shared(forecast.into()),
        })
    }

    /// The name and the source of each row.
    fn sources(
        &mut self,
        spec: &'s InputSpec,
        naming: &Naming,
        at: &str,
    ) -> Compiled<Vec<(Text, Source, Reads)>> {
        let keys = [
            ("path", spec.path.is_some()),
            ("fact", spec.fact.is_some()),
            ("code", spec.code.is_some()),
        ];
        exactly_one(&keys, at)?;
        let key = |key| member_path(at, key);
        let name = self.optional_text(&spec.name, &key("name"))?;
        if name
            .as_ref()
            .is_some_and(|name| name.contains(char::is_control))
        {
            return Err(Problem::at(&key("name"), "must be one line"));
        }
        let Some(paths) = &spec.path else {
            let name = name.filter(|_| spec.r#else.is_none());
            let name = name.ok_or_else(|| {
                Problem::at(at, "has no path, so it needs a name and takes no else")
            })?;
            let (source, reads) = self.source_without_path(spec, naming, at)?;
            return Ok(vec![(name, source, reads)]);
        };
        let fallback = spec
            .r#else
            .as_ref()
            .map(|path| self.place(path, &key("else")));
        let fallback = fallback.transpose()?;
        let fallback_reads = fallback.as_ref().map(Reads::of).unwrap_or_default();
        self.within_limit(
            paths.as_slice().len(),
            limits::DECLARED_ROWS,
            "rows",
            &key("path"),
        )?;
        let mut sources = Vec::new();
        for (position, path) in paths.as_slice().iter().enumerate() {
            let at = match paths {
                ShortOrLong::Short(_) => key("path"),
                ShortOrLong::Long(_) => item_path(&key("path"), position),
            };
            if path == "*" && fallback.is_none() {
                let name = name.clone().unwrap_or_else(|| path.into());
                sources.push((name, Source::TopLevel, Reads::default()));
                continue;
            }
            let place = self.place(path, &at)?;
            let name = name
                .clone()
                .unwrap_or_else(|| (&place.path.to_string()).into());
            let reads = Reads::of(&place).and(fallback_reads);
            sources.push((name, Source::Place(place, fallback.clone()), reads));
        }
        Ok(sources)
    }

    fn source_without_path(
        &mut self,
        spec: &InputSpec,
        naming: &Naming,
        at: &str,
    ) -> Compiled<(Source, Reads)> {
        if let Some(name) = &spec.fact {
            let fact = self.named_fact(name, &member_path(at, "fact"))?;
            return Ok((Source::Fact(fact), self.reads(Some(fact))));
        }
        let name = spec.code.as_deref().unwrap_or_default();
        let function = self.function(Role::Value, name, &member_path(at, "code"))?;
        let source = match naming {
            Naming::Each(..) => Source::CodeByPool(function),
            _ => Source::Code(function),
        };
        let mut reads = Reads::default();
        reads.item = matches!(naming, Naming::Member(_));
        Ok((source, reads))
    }

    /// The hash must follow from one object's configuration alone. That is what makes it agree
    /// with the forecast, and stay the same when a controller writes.
    fn check_hash(&self, row: &Row, value: Reads, naming: &Naming, at: &str) -> Compiled<()> {
        let mut reads = value.and(self.reads(row.when));
        let can_be_hashed = row.is_hashed.unwrap_or_else(|| {
            let stored_cases = row.cases.iter().filter(|case| !case.is_forecast_only);
            let of_cases = stored_cases.map(|case| self.reads(case.when));
            reads = of_cases.fold(reads, Reads::and);
            row.cases.iter().any(Case::is_hashed_by_default)
        });
        if can_be_hashed && reads.circumstances && !matches!(naming, Naming::Member(_)) {
            let rest = "can be hashed, so it must not depend on status, of, changed or ownedBy; set hashed: false";
            return Err(Problem::at(at, rest));
        }
        Ok(())
    }

    /// The cases of an effect's name, or of a list in `effects`.
    pub(super) fn named_cases(&mut self, name: &str, at: &str) -> Compiled<List<Case>> {
        let list_at = member_path(&member_path(self.root, "effects"), name);
        let plain = Effect::ALL
            .into_iter()
            .find(|effect| effect.as_str() == name);
        match (plain, self.spec.effects.get(name)) {
            (Some(_), Some(_)) => Err(Problem::at(
                &list_at,
                "is the name of an effect; choose another",
            )),
            (Some(effect), None) => {
                let impact = Impact {
                    effect,
                    certainty: Certainty::Will,
                };
                Ok(vec![Case {
                    when: None,
                    impact,
                    note: None,
                    is_forecast_only: false,
                }]
                .into())
            }
            (None, Some(cases)) => self.each(cases, &list_at, |this, case, at| {
                Ok(Case {
                    when: this.optional_condition(&case.when, &member_path(at, "when"))?,
                    impact: Impact {
                        effect: case.effect,
                        certainty: case.certainty.unwrap_or(Certainty::Will),
                    },
                    note: this.optional_text(&case.note, &member_path(at, "note"))?,
                    is_forecast_only: case.forecast_only,
                })
            }),
            (None, None) => {
                let mut valid = Effect::ALL.map(Effect::as_str).to_vec();
                valid.extend(self.spec.effects.keys().map(String::as_str));
                Err(Problem::within(
                    at,
                    at,
                    UnknownName::of_value("effect", name, &valid),
                ))
            }
        }
    }
}

/// The cases, no surer than `certainty`, and with this note if there is one.
fn weakened(cases: &[Case], certainty: Certainty, note: Option<Text>) -> List<Case> {
    let weaken = |case: &Case| Case {
        impact: Impact {
            certainty: case.impact.certainty.min(certainty),
            ..case.impact
        },
        note: note.clone().or_else(|| case.note.clone()),
        ..*case
    };
    cases.iter().map(weaken).collect()
}
