//! Prints every fixture and example as JSON, for the parity test in `web/tests`.

use serde_json::{Value, json};

fn main() {
    let cases = poolwarden_testkit::cases().into_iter();
    let cases = cases.map(|case| json!({"name": case.name, "request": case.request, "settings": case.settings, "context": case.context}));
    println!("{}", cases.collect::<Value>());
}
