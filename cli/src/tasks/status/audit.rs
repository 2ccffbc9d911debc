//! What the policies say of a stored object: its faults, its credentials, and a freeze.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use poolwarden::lookup::{Failure, Lookups, Resource};
use poolwarden::{Action, Finding, Rule, keys};
use serde_json::Value;

use super::rows::{Identity, Reason, State, Survey};
use crate::admission::policies::Policies;
use crate::admission::{self, Inputs, World};
use crate::cluster::objects::{Address, Objects, Read, Selection, Stored};
use crate::manifest::key_of;

/// Each Secret that could not be given to the policy, and why.
type Failures = Rc<RefCell<Vec<(String, String)>>>;

pub(crate) struct Auditor<'a> {
    objects: Rc<dyn Objects>,
    installed: &'a Policies,
    /// A fault is a fault in monitor mode too. Lookups are off, since each would cost a request.
    plain: Policies,
    /// For an object that tracks its Secrets.
    with_secrets: Policies,
    world: World,
    failures: Failures,
    /// The labels of the namespaces that were asked about. `None` if they cannot be read.
    namespaces: HashMap<String, Option<Value>>,
}

impl<'a> Auditor<'a> {
    pub fn new(
        objects: Rc<dyn Objects>,
        namespace: Option<&str>,
        installed: &'a Policies,
    ) -> Read<Self> {
        let failures = Failures::default();
        let secrets = Secrets {
            objects: objects.clone(),
            namespace: namespace.map(str::to_owned),
            tracked: OnceCell::new(),
            failures: failures.clone(),
        };
        let enforcing = installed.enforcing();
        Ok(Self {
            objects,
            installed,
            plain: enforcing.with_lookups(&[]),
            with_secrets: enforcing.with_lookups(&[Resource::Secrets]),
            world: Inputs::default().prepare(Some(Box::new(secrets)))?.1,
            failures,
            namespaces: HashMap::new(),
        })
    }

    /// Adds what could not be read to the survey.
    pub(super) fn reasons(
        &mut self,
        identity: &Identity,
        object: &Value,
        survey: &mut Survey,
    ) -> Vec<Reason> {
        let is_tracked = object["metadata"]["annotations"][keys::CREDENTIALS_HASH].is_string();
        let policies = if is_tracked {
            &self.with_secrets
        } else {
            &self.plain
        };
        let findings = admission::audit(object, policies, &mut self.world);
        for (secret, cause) in self.failures.take() {
            let (kind, name) = (&identity.kind, &identity.name);
            let reason = format!("{cause}, so the credentials of {kind} {name} may be stale");
            survey.lacks(format!("Secret {secret}"), reason);
        }
        match findings {
            Ok(findings) => findings.into_iter().filter_map(reason).collect(),
            Err(error) => {
                vec![State::Faulty.of(identity, format!("it cannot be judged: {}", error.cause))]
            }
        }
    }

    pub(super) fn freeze(&mut self, identity: &Identity, object: &Value) -> Option<String> {
        let plural = identity.resource.split('.').next().unwrap_or_default();
        let labels = || {
            let namespace = identity.namespace.as_deref()?;
            let read = || {
                let stored = self.objects.get(Address::core("Namespace", "", namespace));
                Some(stored.ok()?.found()?["metadata"]["labels"].take())
            };
            let known = self.namespaces.entry(namespace.to_owned());
            known.or_insert_with(read).clone()
        };
        self.installed.freeze(object, plural, labels)
    }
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

/// The Secrets that the policy compares with an object's baseline.
struct Secrets {
    objects: Rc<dyn Objects>,
    namespace: Option<String>,
    /// By namespace and name. One list spares a request for each of them.
    tracked: OnceCell<HashMap<(String, String), Value>>,
    failures: Failures,
}

impl Secrets {
    fn tracked(&self) -> &HashMap<(String, String), Value> {
        self.tracked.get_or_init(|| {
            let selection = Selection {
                labels: Some(keys::TRACK_CREDENTIALS),
                ..Selection::of("", "Secret", &[]).within(self.namespace.as_deref())
            };
            let mut tracked = HashMap::new();
            // Someone who may not list Secrets may still get the one that is needed.
            let _ = (self.objects).list(selection, &mut |it| _ = tracked.insert(key_of(&it), it));
            tracked
        })
    }
}

impl Lookups for Secrets {
    fn get(&mut self, _: Resource, namespace: &str, name: &str) -> Result<Vec<u8>, Failure> {
        let stored = match self.tracked().get(&(namespace.into(), name.into())) {
            Some(secret) => Ok(Stored::Found(secret.clone())),
            None => self.objects.get(Address::core("Secret", namespace, name)),
        };
        let (failure, cause) = match stored {
            Ok(Stored::Found(secret)) => return Ok(secret.to_string().into_bytes()),
            Ok(_) if self.objects.is_dump() => (Failure::Other, "it is not in the dump".to_owned()),
            Ok(_) => (Failure::NotFound, "it does not exist".to_owned()),
            Err(error) => (Failure::Other, error.to_string()),
        };
        self.failures
            .borrow_mut()
            .push((format!("{namespace}/{name}"), cause));
        Err(failure)
    }

    fn list(&mut self, _: Resource) -> Result<Vec<u8>, Failure> {
        Err(Failure::NotGranted)
    }
}
