//! The values of a HelmRelease, merged in Flux's order.

use serde_json::{Value, json};

use super::{is_encrypted, title_of};
use crate::forms::engine::{Deployment, lay_over};
use crate::render::job::{Release, Values, given};
use crate::repository::kustomization::items;

/// Helm's limit for an index in a path.
const LONGEST_LIST: usize = 65_536;

/// Adds one layer with `valuesFrom` and `values` to a release.
pub(super) fn add(release: &mut Release, deployment: &mut Deployment<'_>) -> Result<(), String> {
    let spec = deployment.spec();
    let mut inline = (spec.get("values").filter(|it| it.is_object()).cloned()).unwrap_or(json!({}));
    let mut merged = json!({});
    for reference in items(&spec["valuesFrom"]) {
        let Some(text) = supplied(reference, deployment) else {
            release.lacks_values = true;
            continue;
        };
        let title = title_of(reference);
        let target = given(&reference["targetPath"]);
        let value = match target {
            Some(_) if reference["literal"] == true => text.into(),
            Some(_) => typed(&text),
            None => (deployment.scope.tree().value_in("", text.as_bytes()))
                .map_err(|_| format!("the values in {title} are no YAML"))?,
        };
        if reference["kind"] == "Secret" {
            deployment.setting.secrets.add_scalars(&value);
        }
        let Some(target) = target else {
            lay_over(
                &mut merged,
                Some(&value)
                    .filter(|it| it.is_object())
                    .unwrap_or(&json!({})),
            );
            continue;
        };
        let steps = steps(target).ok_or(format!("the targetPath for {title} is no path"))?;
        // Flux merges the inline values in before it sets the path, and again at the end. A map
        // or list that only those have is shared and not copied, so a value set in it stays.
        let mut parent = steps[..steps.len() - 1].iter();
        let parent = parent.try_fold(&merged, |it, step| it.get(step.as_str()?));
        let is_in_inline = steps[0]
            .as_str()
            .is_some_and(|key| inline.get(key).is_some());
        if is_in_inline && !parent.is_some_and(Value::is_object) {
            set(&mut inline, &steps, &value);
        }
        lay_over(&mut merged, &inline);
        set(&mut merged, &steps, &value);
    }
    lay_over(&mut merged, &inline);
    release.values.push(Values::inline(&merged));
    Ok(())
}

/// The text that an entry of `valuesFrom` refers to, if it can be read.
fn supplied(reference: &Value, deployment: &mut Deployment<'_>) -> Option<String> {
    let key = given(&reference["valuesKey"]).unwrap_or("values.yaml");
    let title = title_of(reference);
    let source = deployment.look_up(reference, deployment.object);
    match source.and_then(|source| source.data().remove(key)) {
        Some(text) if is_encrypted(&text) => {
            deployment.miss(format!("the values in {title} are encrypted"), &text.into());
        }
        Some(text) => return Some(text),
        None => {
            let reason = format!("the repository lacks the values in {title}, key {key}");
            deployment.miss(reason, reference);
        }
    }
    None
}

/// A value as Helm's `--set` reads it. Flux takes a quoted one for a string.
fn typed(text: &str) -> Value {
    let between = |open, close| text.strip_prefix(open)?.strip_suffix(close);
    if let Some(text) = between('"', '"').or(between('\'', '\'')) {
        return text.into();
    } else if let Some(list) = between('{', '}').filter(|it| !it.starts_with('{')) {
        return list.split(',').map(typed).collect();
    }
    match (&*text.to_lowercase(), text.parse::<i64>()) {
        ("true", _) => true.into(),
        ("false", _) => false.into(),
        ("null", _) => Value::Null,
        (_, Ok(number)) if text == "0" || !text.starts_with('0') => number.into(),
        _ => text.replace("\\,", ",").into(),
    }
}

/// The keys and indexes of a path such as `a.b\.c[0]`.
fn steps(path: &str) -> Option<Vec<Value>> {
    /// Helm's limit.
    const DEEPEST: usize = 30;
    let mut steps = Vec::new();
    for part in path.replace("\\.", "\0").split('.') {
        let mut pieces = part.split('[');
        steps.push(pieces.next()?.replace('\0', ".").into());
        for index in pieces {
            let index = index.strip_suffix(']')?.parse::<usize>().ok();
            steps.push(index.filter(|it| *it < LONGEST_LIST)?.into());
        }
    }
    (steps.len() <= DEEPEST).then_some(steps)
}

fn set(root: &mut Value, steps: &[Value], value: &Value) {
    let mut place = root;
    for step in steps {
        place = match step.as_u64().and_then(|it| usize::try_from(it).ok()) {
            Some(index) => {
                let mut list = items(place).to_vec();
                list.resize(list.len().max(index + 1), Value::Null);
                *place = list.into();
                &mut place[index]
            }
            None => {
                if !place.is_object() {
                    *place = json!({});
                }
                &mut place[step.as_str().unwrap_or_default()]
            }
        };
    }
    *place = value.clone();
}
