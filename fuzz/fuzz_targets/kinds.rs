//! Any declared kind, with an update of an object of that kind.

#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use poolwarden::lookup::Snapshot;
use poolwarden::{Request, Settings, pools};
use poolwarden_fuzz::{every_key, gate, is_misleading, mutate, seed};
use poolwarden_testkit::{example, promises};
use serde_json::{Value, json};

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutate::json_lines(data, size, max_size, seed)
});

fuzz_target!(init: seed("kinds", seeds()), |bytes: &[u8]| {
    if let Ok(payload) = serde_json::from_slice::<Value>(bytes) && !is_misleading(bytes) {
        judge(&payload["request"], &payload["settings"]);
    }
});

fn seeds() -> impl Iterator<Item = String> {
    [every_key(), example("own-kind")].into_iter().map(|case| {
        assert!(!case.review().forecast.is_empty(), "a seed reaches no row");
        json!({"request": case.request, "settings": case.settings}).to_string()
    })
}

fn judge(request: &Value, written: &Value) {
    let settings = match Settings::parse(&written.to_string()) {
        Ok(settings) => settings,
        Err(refusal) => {
            let message = refusal.to_string();
            assert!(!message.is_empty(), "a refusal without a reason");
            assert!(!message.contains(char::is_control), "{message:?}");
            return;
        }
    };
    if Request::parse(&request.to_string()).is_err() {
        return;
    }
    let cluster = &mut Snapshot::default();
    let verdict = promises::check(request, written, cluster);
    if let Some(token) = &verdict.approval_annotation {
        gate::the_token_approves(request, written, token, cluster);
    }
    status_moves_no_hash(&request["object"], &settings);
}

/// Or else a controller's own write could change the annotation.
fn status_moves_no_hash(object: &Value, settings: &Settings) {
    let Some(mut bare) = object.as_object().cloned() else {
        return;
    };
    bare.remove("status");
    let sides = [object, &bare.into()].map(|side| pools(&side.to_string(), settings));
    if let [Ok(with), Ok(without)] = sides {
        let [with, without] = [with, without].map(|pools| {
            let hashes = pools.into_iter().map(|pool| (pool.name, pool.hash));
            Vec::from_iter(hashes)
        });
        assert_eq!(with, without, "the status moves a hash");
    }
}
