//! Takes one object at a time through the policies. `check` and `diff` share it.

use std::collections::{BTreeMap, BTreeSet};

use poolwarden::lookup::Lookups;
use poolwarden::{Rule, Verdict};
use serde_json::Value;

use crate::admission::context::Context;
use crate::admission::policies::Policies;
use crate::admission::request::{self, Admission, DEFAULT_NAMESPACE};
use crate::admission::review::{DEFAULT_USER, Inputs, Outcome};
use crate::admission::server;
use crate::manifest::kinds::Kinds;
use crate::manifest::pairing;
use crate::manifest::source::{InputError, Manifest};
use crate::report::Object;
use crate::report::assessment::{Assessment, PoolSize, Removal};
use crate::report::caveat::Caveat;
use crate::report::unchecked::{Cause, Unchecked};

/// The policies, and the cluster in which they run.
pub(crate) struct Judge<'i> {
    inputs: &'i Inputs,
    policies: Policies,
    pub kinds: Kinds,
    pub context: Context,
    notes: Vec<String>,
    doubts: Vec<Unchecked>,
    /// By policy, the namespaces that its selector was taken to match.
    assumed: BTreeMap<String, BTreeSet<String>>,
    /// The declared kinds of which an object was judged.
    declared: BTreeSet<String>,
}

/// What became of one object.
pub(crate) enum Ruling<'a> {
    /// With what the policy could not read of it, if anything.
    Judged(Box<Outcome<'a>>, Option<Unchecked>),
    /// The policy would never see it.
    Unguarded,
    Unselected(Unchecked),
}

impl<'i> Judge<'i> {
    /// Takes everything from `inputs` but the old and the new objects.
    pub fn new(inputs: &'i Inputs) -> Result<Self, InputError> {
        Self::against(inputs, None)
    }

    /// With a `live` cluster, the context gives only the labels of namespaces.
    pub fn against(inputs: &'i Inputs, live: Option<Box<dyn Lookups>>) -> Result<Self, InputError> {
        let given = (inputs.context.as_deref().map(Manifest::all_in)).transpose()?;
        let namespace = inputs.namespace.as_deref().unwrap_or(DEFAULT_NAMESPACE);
        let mut context = Context::new(given.as_deref().unwrap_or_default(), namespace);
        context.live = live;
        let held = Vec::from_iter(context.held.iter().copied());
        let mut policies = Policies::new(inputs.settings.as_ref(), &held)?;
        let wants_lookups = (policies.settings()).any(|settings| !settings.lookups().is_empty());

        let (mut notes, mut doubts) = (Vec::new(), Vec::new());
        let is_namespace = |manifest: &Manifest<'_>| manifest.kind == "Namespace";
        match &given {
            _ if context.live.is_some() => {}
            None if wants_lookups => {
                // An empty cluster would make every reference look missing.
                policies.turn_lookups_off();
                notes.push("The settings turn lookups on, but no context was given, so the server may find more.".into());
            }
            Some(all) if all.is_empty() => doubts.push(Unchecked::new(
                Cause::EmptyInput,
                "the context",
                inputs
                    .context
                    .iter()
                    .flatten()
                    .next()
                    .map_or("", |source| &source.name),
                "it is empty, so lookups find nothing, and a forecast or a denial can be missing",
            )),
            Some(all) if !wants_lookups && !all.iter().all(is_namespace) => {
                notes.push("The context was not used: no lookup is on that reads it.".into());
            }
            _ => {}
        }
        if let Some(settings) = &inputs.settings
            && settings.stream.roots().next().is_none()
        {
            let reason = "they are empty, so the defaults hold and nothing needs approval";
            doubts.push(Unchecked::new(
                Cause::EmptyInput,
                "the settings",
                &settings.name,
                reason,
            ));
        }
        Ok(Self {
            inputs,
            kinds: policies.kinds(),
            policies,
            context,
            notes,
            doubts,
            assumed: BTreeMap::new(),
            declared: BTreeSet::new(),
        })
    }

    /// Judges `new` as a change of its only candidate, or as a new object if there is none.
    pub fn rule<'a>(
        &mut self,
        new: &'a Manifest<'a>,
        candidates: &[&Manifest<'_>],
    ) -> Result<Ruling<'a>, InputError> {
        let Some((mut admission, names_namespace)) = self.admission(new, candidates)? else {
            return Ok(Ruling::Unguarded);
        };
        let request = &admission.request;
        let text = |pointer| {
            request
                .pointer(pointer)
                .and_then(Value::as_str)
                .unwrap_or_default()
        };
        // A recorded request may lack its resource.
        let kind = self.kinds.find(text("/kind/group"), text("/kind/kind"));
        let plural = kind.map(|kind| kind.plural_of(text("/kind/kind")));
        let plural = plural.as_deref().unwrap_or(text("/resource/resource"));
        let judged = (self.policies.judge(request, plural, &mut self.context))
            .map_err(|error| new.error(error.to_string()))?;
        for policy in judged.assumed {
            let namespaces = self.assumed.entry(policy).or_default();
            namespaces.insert(text("/namespace").into());
        }
        let Some(verdict) = judged.verdict else {
            if kind.is_some_and(|kind| !kind.labels.is_empty()) {
                return Ok(Ruling::Unguarded);
            }
            let reason = "the rules and selectors of no policy in the settings take it in";
            return Ok(Ruling::Unselected(Unchecked::object(
                Cause::NoPolicy,
                new,
                reason,
            )));
        };
        if admission.is_simulated {
            let declared = kind.filter(|kind| kind.is_declared);
            self.declared.extend(declared.map(|kind| kind.kind.clone()));
            let caveats = caveats(new, request, &verdict, names_namespace);
            admission.caveats.extend(caveats);
        }
        let unread = (verdict.findings.iter())
            .find(|finding| finding.rule == Rule::MalformedObject)
            .map(|finding| format!("the policy cannot read {}", finding.path))
            .map(|reason| Unchecked::object(Cause::Malformed, new, reason));
        let outcome = Outcome {
            manifest: new,
            admission,
            verdict,
        };
        Ok(Ruling::Judged(Box::new(outcome), unread))
    }

    /// What goes away with an old object, if its kind has pools.
    pub fn removal(&self, old: &Manifest<'_>) -> Option<Removal> {
        let kind = self.kinds.find(old.group(), old.kind)?;
        let object = old.sent_to(old.namespace).to_string();
        // Only the settings that declare a kind know its pools.
        let mut pools = self
            .policies
            .settings()
            .filter_map(|it| poolwarden::pools(&object, it).ok());
        let pools = pools.find(|pools| !pools.is_empty()).unwrap_or_default();
        let sizes = pools.into_iter().filter(|pool| pool.unit != "listeners");
        kind.has_pools.then(|| Removal {
            object: Object::new(old),
            pools: sizes
                .map(|pool| PoolSize {
                    pool: pool.name,
                    count: pool.count,
                })
                .collect(),
            renamed_to: None,
        })
    }

    /// Adds what there is to say about the settings and the context.
    pub fn finish(mut self, assessment: &mut Assessment) {
        let is_context_empty = self.doubts.iter().any(|doubt| doubt.what == "the context");
        for resource in self.context.listed_in_vain().filter(|_| !is_context_empty) {
            let reason = format!(
                "it holds no {} of {}, so a forecast or a denial that rests on those is missing",
                resource.kind(),
                resource.group()
            );
            (self.doubts).push(Unchecked::new(Cause::EmptyInput, "the context", "", reason));
        }
        for (policy, namespaces) in self.assumed {
            self.notes.push(format!(
                "The policy {policy} selects namespaces by label, and was taken to match {}. Put the Namespace objects into the context to be sure.",
                Vec::from_iter(namespaces).join(", ")
            ));
        }
        if !self.declared.is_empty() {
            self.notes.push(format!(
                "A declared kind gets no server defaults, so the server's forecast, hash and token can differ: {}",
                Vec::from_iter(self.declared).join(", ")
            ));
        }
        assessment.report.notes.splice(0..0, self.notes);
        assessment.unchecked.splice(0..0, self.doubts);
    }

    /// The request for a guarded object, and whether its namespace is certain.
    fn admission(
        &self,
        new: &Manifest<'_>,
        candidates: &[&Manifest<'_>],
    ) -> Result<Option<(Admission, bool)>, InputError> {
        if request::is_review(new) {
            return Ok(Some((Admission::replay(new)?, true)));
        }
        self.kinds.check_spelling(new)?;
        // An object selector matches if either side does.
        let is_guarded =
            self.kinds.guards(new) || candidates.iter().any(|old| self.kinds.guards(old));
        let Some(kind) = self
            .kinds
            .find(new.group(), new.kind)
            .filter(|_| is_guarded)
        else {
            return Ok(None);
        };
        let old = pairing::only(new, candidates)?;
        let named = (new.namespace)
            .or(self.inputs.namespace.as_deref())
            .or(old.and_then(|old| old.namespace));
        let user = self.inputs.user.as_deref().unwrap_or(DEFAULT_USER);
        let namespace = (!kind.is_cluster_scoped).then(|| named.unwrap_or(DEFAULT_NAMESPACE));
        let admission = Admission::simulate(kind, new, old, namespace, user)?;
        Ok(Some((admission, named.is_some() || kind.is_cluster_scoped)))
    }
}

/// The caveats that matter only because of what the verdict says.
fn caveats(
    manifest: &Manifest<'_>,
    request: &Value,
    verdict: &Verdict,
    names_namespace: bool,
) -> impl Iterator<Item = Caveat> + use<> {
    let (new, old) = (&request["object"], &request["oldObject"]);
    let has_token = verdict.approval_token.is_some();
    let mut fields = verdict.forecast.iter().flat_map(|entry| &entry.fields);
    [
        (
            Caveat::UnknownAuthor,
            fields.any(|field| !manifest.node.holds(field)) && server::lacks_apply_record(new, old),
        ),
        (
            Caveat::TokenFromManifest,
            has_token && !server::is_live(old),
        ),
        (Caveat::TokenNamespace, has_token && !names_namespace),
    ]
    .into_iter()
    .filter_map(|(caveat, applies)| applies.then_some(caveat))
}
