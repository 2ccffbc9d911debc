//! Many clients at once, each answer compared with that of the policy built natively.

use std::thread;
use std::time::Instant;

use anyhow::{Context, Result, anyhow, ensure};
use poolwarden::lookup::Snapshot;
use poolwarden::{Settings, protocol};
use poolwarden_e2e::host::{Call, Outcome, payload};
use poolwarden_e2e::server::{Policy, PolicyServer, review};
use poolwarden_testkit::{Case, cases};
use serde_json::{Value, json};
use ureq::Agent;

use crate::stage::{Stage, same};

const CLIENTS: usize = 16;
const REQUESTS: usize = 10_000;

struct Exchange {
    case: Case,
    policy: String,
    expected: Value,
}

pub fn answers_many_clients(stage: &Stage) -> Result<String> {
    let mut policies: Vec<Policy> = Vec::new();
    let mut exchanges = Vec::new();
    for case in cases() {
        if !Settings::parse(&case.settings.to_string())?
            .lookups()
            .is_empty()
        {
            continue;
        }
        let known = policies.iter().position(|it| it.settings == case.settings);
        let policy = format!("settings-{}", known.unwrap_or(policies.len()));
        if known.is_none() {
            policies.push(Policy::mutating(&policy, case.settings.clone()));
        }
        exchanges.push(Exchange {
            expected: native_response(&case)?,
            case,
            policy,
        });
    }
    ensure!(!exchanges.is_empty(), "there are no cases");

    let server = PolicyServer::start(&stage.cluster, &stage.implementation, &policies)?;
    let start = Instant::now();
    let answered = thread::scope(|scope| {
        let clients = Vec::from_iter((0..CLIENTS).map(|first| {
            let (client, server, exchanges) =
                (stage.cluster.identity.client(), &server, &exchanges);
            scope.spawn(move || send_share(first, &client, server, exchanges))
        }));
        let results = clients.into_iter().map(|client| client.join());
        let results = results.map(|result| result.map_err(|_| anyhow!("a client panicked"))?);
        results.sum::<Result<usize>>()
    })?;
    Ok(format!(
        "{answered} right answers to {CLIENTS} clients in {:.1} s, over {} cases and {} settings",
        start.elapsed().as_secs_f64(),
        exchanges.len(),
        policies.len()
    ))
}

fn native_response(case: &Case) -> Result<Value> {
    let payload = payload(&case.request, &case.settings)?;
    let call = Call {
        reply: Ok(protocol::validate(&payload, &mut Snapshot::default())),
        host_calls: Vec::new(),
    };
    Ok(Outcome::new(case.request.get("object"), call).admission_response(&Value::Null))
}

fn send_share(
    first: usize,
    client: &Agent,
    server: &PolicyServer,
    exchanges: &[Exchange],
) -> Result<usize> {
    let mut answered = 0;
    for number in (first..REQUESTS).step_by(CLIENTS) {
        let exchange = &exchanges[number % exchanges.len()];
        let (mut request, mut expected) =
            (exchange.case.request.clone(), exchange.expected.clone());
        // A uid of its own shows an answer that went to the wrong request.
        request["uid"] = json!(number.to_string());
        expected["uid"] = request["uid"].clone();
        review(client, &server.url("validate", &exchange.policy), &request)
            .and_then(|response| same("the response", &without_empty_fields(response), &expected))
            .with_context(|| format!("request {number}, {}", exchange.case.name))?;
        answered += 1;
    }
    Ok(answered)
}

/// policy-server spells out what the test host leaves out.
fn without_empty_fields(mut response: Value) -> Value {
    if let Some(fields) = response.as_object_mut() {
        fields.retain(|_, value| ![json!(null), json!([]), json!({})].contains(value));
    }
    response
}
