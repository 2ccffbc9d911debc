//! Writes a kind's pools as Markdown, so that the manual cannot differ from the policy.

use super::format::model::{
    Case, Description, Expectation, FactId, Form, Literal, NAMED_FORMS, NAMED_WEIGHERS, Naming,
    Place, PoolRules, Row, Source, Subject, Test, Weigher,
};
use crate::base::held::Text;

const HEADER: &str = "| Input | Only if | Compared as | Effect | Hashed |\n|---|---|---|---|---|\n";

pub fn tables(kind: &Description) -> String {
    // Members that repeat the object's own rows need no table of their own.
    let pools = if kind.pools.is_empty() {
        &kind.members
    } else {
        &kind.pools
    };
    let mut text: String = pools.iter().map(|pool| table(kind, pool)).collect();
    let named = kind
        .facts
        .iter()
        .filter_map(|fact| Some((fact.name.as_ref()?, &fact.test)));
    let facts: String = named
        .map(|(name, fact)| format!("| {name} | {} |\n", test(kind, fact)))
        .collect();
    if !text.is_empty() && !facts.is_empty() {
        text += &format!("| Fact | Holds if |\n|---|---|\n{facts}\n");
    }
    text
}

fn table(kind: &Description, pool: &PoolRules) -> String {
    let mut text = match &pool.naming {
        Naming::Single(name) => format!("Pool `{name}`"),
        Naming::Each(list, _) => format!("One pool for each item of `{list}`"),
        Naming::Member(None) => "One pool for each object that uses it".to_owned(),
        Naming::Member(Some(name)) => format!("Pool `{name}` of each object that uses it"),
    };
    if let Some(when) = pool.when {
        text += &format!(", if {}", condition(kind, when));
    }
    text += ".";
    for hold in pool.holds.iter() {
        let when = hold.when.map_or("always".to_owned(), |when| {
            format!("if {}", condition(kind, when))
        });
        text += &format!(" Deferred {}: {when}.", hold.text);
    }
    // Rows that differ only in their input share a line.
    let mut lines: Vec<(Vec<String>, String)> = Vec::new();
    for row in pool.rows.iter() {
        let (input, rest) = columns(kind, row);
        match lines.iter_mut().find(|(_, known)| *known == rest) {
            Some((inputs, _)) => inputs.push(input),
            None => lines.push((vec![input], rest)),
        }
    }
    let lines = lines
        .iter()
        .map(|(inputs, rest)| format!("| {} | {rest} |\n", inputs.join("<br>")));
    format!("{text}\n\n{HEADER}{}\n", String::from_iter(lines))
}

fn columns(kind: &Description, row: &Row) -> (String, String) {
    let reading = kind.readings.get(row.reading);
    let input = match reading.map(|reading| &reading.source) {
        Some(Source::Place(at, None)) => place(at),
        Some(Source::Place(at, Some(fallback))) => {
            format!("{}, else {}", place(at), place(fallback))
        }
        Some(Source::TopLevel) => "`*`, the top-level fields".to_owned(),
        Some(Source::Fact(fact)) => format!("`{}`: {}", row.name, condition(kind, *fact)),
        _ => format!("`{}`, as the controller takes it", row.name),
    };
    let when = row
        .when
        .map(|when| condition(kind, when))
        .unwrap_or_default();
    let form = reading
        .map(|reading| steps(&reading.form))
        .unwrap_or_default();
    let mut effects: Vec<_> = row.cases.iter().map(|it| case(kind, it)).collect();
    effects.extend(
        row.forecast
            .weigher
            .as_ref()
            .map(|it| format!("weighed by {}", weigher(it))),
    );
    effects
        .extend((row.forecast.when).map(|it| format!("forecast only if {}", condition(kind, it))));
    let further_steps = (reading.zip(kind.readings.get(row.forecast_reading)))
        .and_then(|(stored, forecast)| forecast.form.get(stored.form.len()..))
        .filter(|further| !further.is_empty());
    effects.extend(further_steps.map(|it| format!("forecast after {}", steps(it))));
    effects.extend((!row.is_gated).then(|| "needs no approval".to_owned()));
    effects.extend(
        row.cover
            .map(|cover| format!("needs approval only as {cover:?}").to_lowercase()),
    );
    if row.is_retired {
        effects = vec!["retired".to_owned()];
    }
    let hashed_cases = row
        .cases
        .iter()
        .filter(|case| case.is_hashed_by_default())
        .count();
    let stored_cases = row.cases.iter().filter(|case| !case.is_forecast_only);
    let hashed = match (row.is_hashed, hashed_cases) {
        _ if row.is_later => "no, added later",
        (Some(false), _) | (None, 0) => "no",
        (None, some) if some < stored_cases.count() => "if it rolls",
        _ => "yes",
    };
    (
        input,
        format!("{when} | {form} | {} | {hashed}", effects.join("<br>")),
    )
}

fn case(kind: &Description, case: &Case) -> String {
    let Case { when, impact, .. } = case;
    let scope = if case.is_forecast_only {
        ", in the forecast alone"
    } else {
        ""
    };
    let when = when
        .map(|when| format!(" if {}", condition(kind, when)))
        .unwrap_or_default();
    format!(
        "{} ({}){when}{scope}",
        impact.effect.as_str(),
        impact.certainty.as_str()
    )
}

fn condition(kind: &Description, id: FactId) -> String {
    match kind.facts.get(id).map(|fact| (&fact.name, &fact.test)) {
        Some((Some(name), _)) => name.to_string(),
        Some((None, parts @ (Test::All(_) | Test::Any(_)))) => format!("({})", test(kind, parts)),
        Some((None, other)) => test(kind, other),
        None => String::new(),
    }
}

fn test(kind: &Description, test: &Test) -> String {
    match test {
        Test::All(parts) => joined(parts, " and ", |part| condition(kind, *part)),
        Test::Any(parts) => joined(parts, " or ", |part| condition(kind, *part)),
        Test::Not(part) => format!("not {}", condition(kind, *part)),
        Test::Changed(paths) => format!(
            "the write changes {}",
            joined(paths, " or ", |path| format!("`{path}`"))
        ),
        Test::OwnedBy(group) => format!("its controller is of `{group}`"),
        Test::Code(function) => format!("the function `{}` says so", function.name),
        Test::Value(side, at, form, expectation) => {
            let side = match side {
                Some(Subject::Old) => "the stored ",
                Some(Subject::New) => "the new ",
                _ => "",
            };
            let form = if form.is_empty() {
                String::new()
            } else {
                format!(" ({})", steps(form))
            };
            let expectation = match expectation {
                Expectation::Is(values) => joined(values, " or ", literal),
                Expectation::Set(true) => "set".to_owned(),
                Expectation::Set(false) => "not set".to_owned(),
                Expectation::Above(bound) => format!("above {bound}"),
                Expectation::VersionBelow(major, minor, patch) => {
                    format!("below {major}.{minor}.{patch}")
                }
            };
            format!("{side}{}{form} is {expectation}", place(at))
        }
    }
}

fn place(Place { is_in_item, path }: &Place) -> String {
    format!("`{}{path}`", if *is_in_item { "." } else { "" })
}

fn steps(form: &[Form]) -> String {
    let keys = |keys: &[Text]| joined(keys, ", ", |key| format!("`{key}`"));
    let step = |step: &Form| match step {
        Form::Only(kept) => format!("only {}", keys(kept)),
        Form::Without(dropped) => format!("without {}", keys(dropped)),
        Form::Keep(values) => format!("keep {}", joined(values, ", ", literal)),
        Form::Drop(values) => format!("drop {}", joined(values, ", ", literal)),
        Form::As(value) => format!("as {}", literal(value)),
        Form::Items(form) => format!("items ({})", steps(form)),
        Form::Values(form) => format!("values ({})", steps(form)),
        Form::Code(function) => function.name.to_string(),
        named => name_in(&NAMED_FORMS, named),
    };
    if form.is_empty() {
        "written".to_owned()
    } else {
        joined(form, "; ", step)
    }
}

fn weigher(weigher: &Weigher) -> String {
    match weigher {
        Weigher::Code(function) => function.name.to_string(),
        named => name_in(&NAMED_WEIGHERS, named),
    }
}

fn literal(literal: &Literal) -> String {
    match literal {
        Literal::Null => "absent".to_owned(),
        Literal::Flag(flag) => format!("`{flag}`"),
        Literal::Int(number) => format!("`{number}`"),
        Literal::Text(text) => format!("`\"{text}\"`"),
    }
}

fn name_in<T: PartialEq>(table: &[(&str, T)], wanted: &T) -> String {
    let found = table.iter().find(|(_, entry)| entry == wanted);
    found
        .map(|(name, _)| (*name).to_owned())
        .unwrap_or_default()
}

fn joined<T>(items: &[T], separator: &str, text: impl Fn(&T) -> String) -> String {
    Vec::from_iter(items.iter().map(text)).join(separator)
}
