//! One stored object, as rows.

use poolwarden::lookup::{Failure, Lookups, Resource};
use poolwarden::{Action, Finding, KindInfo, Request, Rule, Settings, keys};
use serde_json::{Value, json};

use super::{Fleet, Identity, Reason, Row, State, deletion, signs};
use crate::cluster::objects::Objects;

pub(super) fn inspect(
    identity: Identity,
    mut object: Value,
    (kind, settings): (&KindInfo<'_>, &Settings),
    objects: &impl Objects,
    fleet: &mut Fleet,
) {
    let mut reasons = deletion::reasons(&identity, &object);
    if !kind.labels.is_empty() {
        // These are of interest only while they cannot go.
        (fleet.objects).extend((!reasons.is_empty()).then(|| Row::of(identity, reasons)));
        return;
    }
    signs::drop_expired_holds(&identity, &mut object);
    // The policy knows an audit by the uid, which a tidied dump lacks.
    if let Some(metadata) = object["metadata"].as_object_mut() {
        metadata.entry("uid").or_insert(json!("unknown"));
    }
    let json = object.to_string();
    if reasons.is_empty() {
        let mut secrets = Secrets {
            objects,
            failures: Vec::new(),
        };
        let findings = audit(&identity, (&object, &json), settings, &mut secrets);
        reasons.extend(findings.into_iter().filter_map(reason));
        for (secret, cause) in secrets.failures {
            let (kind, name) = (&identity.kind, &identity.name);
            let reason = format!("{cause}, so the credentials of {kind} {name} may be stale");
            fleet.lacks(format!("Secret {secret}"), reason);
        }
    }
    let pools = poolwarden::pools(&json, settings).unwrap_or_else(|error| {
        if !reasons.iter().any(|reason| reason.state == State::Faulty) {
            let message = format!("its pools are unknown: {error}");
            reasons.push(State::Faulty.because(message, identity.kubectl("describe")));
        }
        Vec::new()
    });
    if pools.is_empty() && !reasons.is_empty() {
        fleet.objects.push(Row::of(identity, reasons));
        return;
    }
    for pool in pools {
        let mut own = signs::of_pool(&identity, &object, &pool.name, pool.hold.as_deref());
        own.extend(reasons.iter().cloned());
        fleet.pools.push(Row {
            pool: Some(pool.name),
            count: pool.count,
            hash: Some(pool.hash),
            ..Row::of(identity.clone(), own)
        });
    }
}

/// Asks what Kubewarden's audit scanner would: the policy then trusts the stored baseline.
fn audit(
    identity: &Identity,
    (object, json): (&Value, &str),
    settings: &Settings,
    secrets: &mut dyn Lookups,
) -> Vec<Finding> {
    let metadata = &object["metadata"];
    let api_version = object["apiVersion"].as_str().unwrap_or_default();
    let version = api_version.rsplit('/').next();
    let kind = json!({"group": identity.group, "version": version, "kind": identity.kind});
    let (uid, name, namespace) = (
        &metadata["uid"],
        json!(identity.name),
        json!(identity.namespace),
    );
    let request = format!(
        r#"{{"operation":"CREATE","uid":{uid},"kind":{kind},"name":{name},"namespace":{namespace},"userInfo":{{}},"object":{json}}}"#
    );
    // Any other lookup would cost a request for each object.
    let is_tracked = metadata["annotations"][keys::CREDENTIALS_HASH].is_string();
    let lookups: &[Resource] = if is_tracked {
        &[Resource::Secrets]
    } else {
        &[]
    };
    let Ok(request) = Request::parse(&request) else {
        return Vec::new();
    };
    poolwarden::review(&request.strict(), &settings.with_lookups(lookups), secrets).findings
}

fn reason(finding: Finding) -> Option<Reason> {
    let is_command = |line: &&String| line.starts_with("kubectl ");
    let commands = Vec::from_iter(finding.help.iter().filter(is_command).cloned());
    // Of this rule's findings, only those about old credentials offer a way to deliver the new.
    if finding.rule == Rule::CredentialsChanged && !commands.is_empty() {
        return Some(Reason {
            state: State::StaleCredentials,
            message: finding.message,
            next: commands,
        });
    }
    let id = finding.rule.id();
    (finding.action == Action::Deny || finding.rule == Rule::MalformedObject).then(|| {
        let message = format!("[{id}] {}", finding.message);
        State::Faulty.because(message, format!("poolwarden explain {id}"))
    })
}

/// Gives the policy Secrets, and keeps what the report must say about those that it cannot give.
struct Secrets<'a, O> {
    objects: &'a O,
    failures: Vec<(String, String)>,
}

impl<O: Objects> Lookups for Secrets<'_, O> {
    fn get(&mut self, _: Resource, namespace: &str, name: &str) -> Result<Vec<u8>, Failure> {
        let (failure, cause) = match self.objects.secret(namespace, name) {
            Ok(Some(secret)) => return Ok(secret.to_string().into_bytes()),
            Ok(None) => (Failure::NotFound, "it does not exist".to_owned()),
            Err(error) => (Failure::Other, error.to_string()),
        };
        self.failures.push((format!("{namespace}/{name}"), cause));
        Err(failure)
    }

    fn list(&mut self, _: Resource) -> Result<Vec<u8>, Failure> {
        Err(Failure::NotGranted)
    }
}
