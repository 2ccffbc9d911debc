//! The command line's review as one function for browsers and Node. `review.d.ts` has its types.

mod diff;

use poolwarden_cli::{InputError, Inputs, Report, Source};
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::{JsError, JsValue, wasm_bindgen};

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = include_str!("review.d.ts");

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = JSON, catch)]
    fn stringify(value: &JsValue) -> Result<Option<String>, JsValue>;

    #[wasm_bindgen(js_namespace = JSON)]
    fn parse(json: &str) -> JsValue;
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Texts {
    new: String,
    old: Option<String>,
    settings: Option<String>,
    context: Option<String>,
    namespace: Option<String>,
    user: Option<String>,
    groups: Option<Vec<String>>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Answer {
    Reviewed {
        report: Box<Report>,
        effects: Option<String>,
        headline: &'static str,
        summary: String,
        remarks: Vec<String>,
        fixed: String,
        diff: Vec<Vec<diff::Line>>,
    },
    Unusable {
        error: InputError,
    },
}

/// Reviews manifests as `poolwarden check` and `poolwarden fix` do.
///
/// Unusable YAML gives a result with `error`. Only an argument of the wrong type throws.
#[wasm_bindgen(unchecked_return_type = "Reviewed | Unusable")]
pub fn review(
    #[wasm_bindgen(unchecked_param_type = "Texts")] texts: &JsValue,
) -> Result<JsValue, JsError> {
    let json = stringify(texts).ok().flatten().unwrap_or_default();
    // Not serde's own message, which would quote a manifest passed as a bare string.
    let texts = serde_json::from_str(&json).map_err(|_| {
        JsError::new("review takes an object of strings: new, and optionally old, settings, context, namespace, user and a list of groups")
    })?;
    let answer = answer(texts).unwrap_or_else(|error| Answer::Unusable { error });
    Ok(parse(&serde_json::to_string(&answer)?))
}

fn answer(texts: Texts) -> Result<Answer, InputError> {
    let read = |name, text: Option<String>| {
        text.map(|text| Source::read(name, text.as_bytes()))
            .transpose()
    };
    let inputs = Inputs {
        new: vec![Source::read("new", texts.new.as_bytes())?],
        old: read("old", texts.old)?.map(|source| vec![source]),
        settings: read("settings", texts.settings)?,
        context: read("context", texts.context)?.map(|source| vec![source]),
        namespace: texts.namespace,
        user: texts.user,
        groups: texts.groups.unwrap_or_default(),
    };
    let (report, fixed) = inputs.fix()?;
    Ok(Answer::Reviewed {
        effects: report.effects(),
        headline: report.headline().title(),
        summary: report.summary(),
        remarks: report.remarks(),
        diff: diff::hunks(&inputs.as_yaml(), &fixed),
        report: Box::new(report),
        fixed,
    })
}
