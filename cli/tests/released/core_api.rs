//! Every released item of the crate `poolwarden`. Most of the checking is the compiler's: each
//! function is coerced to its signature, and each exhaustive enum is matched without a wildcard.

use std::collections::BTreeMap;

use poolwarden::lookup::{Failure, Lookups, Resource, Snapshot};
use poolwarden::registry::{Kind, Label, SYSTEMS, System};
use poolwarden::{
    Action, Certainty, Effect, Entry, Finding, InvalidRequest, InvalidSettings, Request, Rule,
    Settings, UnknownName, Verdict, keys, limits, printed_quantity, protocol, review,
};
use serde_json::Value;

use crate::{is_error, is_serializable, is_shareable, is_value, is_word};

const _: fn(&Request<'_>, &Settings, &mut dyn Lookups) -> Verdict = review;
const _: fn(&'static str) -> Result<Request<'static>, InvalidRequest> = Request::parse;
const _: fn(&'static Request<'static>) -> Request<'static> = Request::clone;
const _: fn(&str) -> String = printed_quantity;
const _: fn(&[u8], &mut dyn Lookups) -> Vec<u8> = protocol::validate;
const _: fn(&[u8]) -> Vec<u8> = protocol::validate_settings;

const _: fn(&str) -> Result<Settings, InvalidSettings> = Settings::parse;
const _: fn() -> Settings = Settings::default;
const _: fn(&Settings, Rule) -> Action = Settings::action;
const _: fn(&Settings) -> Option<u64> = Settings::min_affected;
const _: fn(&Settings) -> &[Resource] = Settings::lookups;
const _: fn(&Settings, &[Resource]) -> Settings = Settings::with_lookups;

const _: fn() -> Verdict = Verdict::default;
const _: fn(&Verdict) -> bool = Verdict::allowed;
const _: fn(&Verdict) -> Option<String> = Verdict::denial;
const _: fn(&Verdict) -> Vec<String> = Verdict::warnings;
const _: fn(Verdict) -> (Vec<Finding>, Vec<Entry>) = |it| (it.findings, it.forecast);
const _: fn(Verdict) -> [Option<String>; 3] = |it| [it.mutated, it.rollout_hash, it.approval_token];
const _: fn(Finding) -> (Rule, Action, Vec<String>) = |it| (it.rule, it.action, it.help);
const _: fn(Finding) -> [String; 2] = |it| [it.path, it.message];
const _: fn(Entry) -> (String, Effect, Certainty) = |it| (it.pool, it.effect, it.certainty);
const _: fn(Entry) -> (Option<u64>, bool) = |it| (it.count, it.deferred);
const _: fn(Entry) -> Vec<String> = |it| it.fields;
const _: fn(Entry) -> BTreeMap<&'static str, String> = |it| it.upstream;

const _: fn(Action) -> &'static str = Action::as_str;
const _: fn(Effect) -> &'static str = Effect::as_str;
const _: fn(Effect) -> bool = Effect::is_disruptive;
const _: fn(Certainty) -> &'static str = Certainty::as_str;
const _: fn(Action) = |(Action::Off | Action::Fix | Action::Warn | Action::Deny)| ();
const _: fn(Certainty) = |(Certainty::May | Certainty::Likely | Certainty::Will)| ();
const _: fn(Effect) = |effect| match effect {
    Effect::NewOnly | Effect::Restart | Effect::Remove | Effect::InPlace | Effect::Replace => (),
};

const _: [fn(Rule) -> &'static str; 3] = [Rule::id, Rule::summary, Rule::explanation];
const _: fn(&str) -> Result<Rule, UnknownName> = Rule::from_id;
const _: fn(Rule) -> Action = Rule::default_action;
const _: fn(Rule) -> &'static [Action] = Rule::actions;

const _: fn(Vec<Value>) -> Snapshot = Snapshot::new;
const _: fn(&Snapshot) -> Box<dyn Lookups> = |it| Box::new(it.clone());
const _: fn() -> Snapshot = Snapshot::default;
const _: fn(&str) -> Failure = Failure::from_host_error;
const _: [Failure; 6] = [
    Failure::NotFound,
    Failure::NotServed,
    Failure::Forbidden,
    Failure::NotGranted,
    Failure::Garbled,
    Failure::Other,
];
const _: [fn(Resource) -> &'static str; 4] = [
    Resource::plural,
    Resource::kind,
    Resource::api_version,
    Resource::group,
];
const _: [fn(Resource) -> bool; 2] = [Resource::is_fetched, Resource::is_listed];
const _: fn(Resource) -> &'static [&'static str] = Resource::listed_fields;

const _: fn() -> &'static [&'static System] = || SYSTEMS;
const _: fn(&System) -> [&'static str; 2] = |it| [it.id, it.title];
const _: fn(&System) -> &'static [Kind] = |it| it.kinds;
const _: fn(&System) -> &'static [&'static str] = |it| it.controllers;
const _: fn(&System) -> &'static [Resource] = |it| it.lookups;
const _: fn(&Kind) -> [&'static str; 4] = |it| [it.group, it.version, it.kind, it.plural];
const _: fn(&Kind) -> &'static [Label] = |it| it.labels;
const _: fn(&Kind) -> [bool; 3] = |it| [it.gated, it.needs_lookups, it.has_pools()];
const _: fn(&'static str, Option<&'static str>) -> Label = |key, value| Label { key, value };

const _: [usize; 15] = [
    limits::SECTION_BYTES,
    limits::SECTION_VALUES,
    limits::ENTRIES,
    limits::QUANTITIES,
    limits::DEPTH,
    limits::POOLS,
    limits::INHERITED_BYTES,
    limits::INHERITED_VALUES,
    limits::INHERITED_TEXT_BYTES,
    limits::FIELDS,
    limits::FORECAST_PATH_BYTES,
    limits::WARNING_CHARS,
    limits::WARNINGS_CHARS,
    limits::DENIAL_REASONS,
    limits::ANNOTATION_BYTES,
];

const _: &[fn()] = &[
    is_value::<Settings>,
    is_value::<Verdict>,
    is_value::<Finding>,
    is_value::<Entry>,
    is_value::<Label>,
    is_value::<Failure>,
    is_value::<InvalidRequest>,
    is_value::<InvalidSettings>,
    is_value::<UnknownName>,
    is_shareable::<Snapshot>,
    is_word::<Action>,
    is_word::<Certainty>,
    is_word::<Effect>,
    is_word::<Resource>,
    is_word::<Rule>,
    is_error::<InvalidRequest>,
    is_error::<InvalidSettings>,
    is_error::<UnknownName>,
    is_serializable::<(Action, Certainty, Effect, Entry, Finding, Rule)>,
];
const _: fn(&Label, &Failure) -> (Label, Failure) = |label, failure| (*label, *failure);

#[test]
fn lookups_can_be_implemented_with_two_methods() {
    struct Locked;
    impl Lookups for Locked {
        fn get(&mut self, _: Resource, _: &str, _: &str) -> Result<Vec<u8>, Failure> {
            Err(Failure::Forbidden)
        }
        fn list(&mut self, _: Resource) -> Result<Vec<u8>, Failure> {
            Err(Failure::Forbidden)
        }
    }
    let request = r#"{"operation": "CREATE", "kind": {"group": "", "kind": "Pod"}, "object": {}}"#;
    let request = Request::parse(request).unwrap();
    assert!(review(&request, &Settings::default(), &mut Locked).allowed());
}

#[test]
fn rules_keep_their_order_ids_and_actions() {
    use Action::{Deny, Fix, Off, Warn};
    let released: [(Rule, &str, &[Action]); 24] = [
        (Rule::Rollout, "rollout", &[Warn]),
        (Rule::RolloutHash, "rollout-hash", &[Fix]),
        (Rule::RolloutApproval, "rollout-approval", &[Deny, Warn]),
        (Rule::SelectorDefault, "selector-default", &[Fix, Warn]),
        (Rule::SelectorMismatch, "selector-mismatch", &[Deny, Warn]),
        (Rule::SelectorBroad, "selector-broad", &[Warn, Deny]),
        (
            Rule::FinalizerMissing,
            "finalizer-missing",
            &[Fix, Warn, Deny],
        ),
        (Rule::CleanupList, "cleanup-list", &[Fix, Warn]),
        (Rule::FinalizerRemoved, "finalizer-removed", &[Warn, Deny]),
        (Rule::FinalizerUnowned, "finalizer-unowned", &[Warn, Deny]),
        (Rule::CredentialsChanged, "credentials-changed", &[Warn]),
        (
            Rule::CredentialsInvalid,
            "credentials-invalid",
            &[Deny, Warn],
        ),
        (Rule::NameTooLong, "name-too-long", &[Deny, Warn]),
        (Rule::ScaleBounds, "scale-bounds", &[Deny, Warn]),
        (Rule::RunnerTemplate, "runner-template", &[Deny, Warn]),
        (Rule::GithubTarget, "github-target", &[Deny, Warn]),
        (Rule::AutoscalerConfig, "autoscaler-config", &[Deny, Warn]),
        (Rule::VersionLabel, "version-label", &[Deny, Warn]),
        (Rule::InPlaceImmutable, "in-place-immutable", &[Deny, Warn]),
        (Rule::MissingReference, "missing-reference", &[Warn]),
        (Rule::DroppedAnnotation, "dropped-annotation", &[Warn, Deny]),
        (Rule::ScaleToZero, "scale-to-zero", &[Warn, Deny]),
        (Rule::SuspectConfig, "suspect-config", &[Warn]),
        (Rule::MalformedObject, "malformed-object", &[Warn]),
    ];
    assert!(Rule::ALL.is_sorted());
    for (index, (rule, id, actions)) in released.into_iter().enumerate() {
        assert_eq!((Rule::ALL[index], rule.id()), (rule, id));
        assert_eq!(rule.default_action(), actions[0], "{id}");
        for action in actions.iter().chain([&Off]) {
            assert!(rule.actions().contains(action), "{id}: {action:?}");
        }
    }
}

#[test]
fn words_keep_their_order_and_spelling() {
    use Effect::{InPlace, NewOnly, Remove, Replace, Restart};
    let effects = [NewOnly, Restart, Remove, InPlace, Replace];
    let certainties = [Certainty::May, Certainty::Likely, Certainty::Will];
    let actions = [Action::Off, Action::Fix, Action::Warn, Action::Deny];
    let resources = [
        Resource::Secrets,
        Resource::NodePools,
        Resource::HostedClusters,
        Resource::AutoscalingRunnerSets,
    ];
    assert!(effects.is_sorted() && certainties.is_sorted() && actions.is_sorted());
    assert!(Resource::ALL.starts_with(&resources) && Resource::ALL.is_sorted());
    let words = [
        effects.map(Effect::as_str).join(" "),
        certainties.map(Certainty::as_str).join(" "),
        actions.map(Action::as_str).join(" "),
        resources.map(Resource::plural).join(" "),
    ];
    let released = [
        "new-only restart remove in-place replace",
        "may likely will",
        "off fix warn deny",
        "secrets nodepools hostedclusters autoscalingrunnersets",
    ];
    assert_eq!(words, released);
}

#[test]
fn keys_keep_their_values() {
    for (key, released) in [
        (keys::ROLLOUT_HASH, "poolwarden.io/rollout-hash"),
        (keys::APPROVE_ROLLOUT, "poolwarden.io/approve-rollout"),
        (keys::TRACK_CREDENTIALS, "poolwarden.io/track-credentials"),
        (keys::CREDENTIALS_HASH, "poolwarden.io/credentials-hash"),
        (keys::WATCH, "poolwarden.io/watch"),
        (
            keys::ALLOW_FINALIZER_REMOVAL,
            "poolwarden.io/allow-finalizer-removal",
        ),
    ] {
        assert_eq!(key, released);
    }
}

#[test]
fn systems_keep_their_folders_under_deploy() {
    for id in [
        "arc-runner-deployments",
        "arc-scale-sets",
        "gardener-shoots",
        "gardener-workers",
        "hypershift",
    ] {
        assert!(SYSTEMS.iter().any(|system| system.id == id), "{id}");
    }
}
