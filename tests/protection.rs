//! What approval covers, who may give it, and how its tokens combine.

use poolwarden::{Rule, keys, limits};
use poolwarden_testkit::path::edited;
use poolwarden_testkit::{Case, nested_lists, object, summary};
use serde_json::{Value, json};

const TYPE: &str = "spec.platform.aws.instanceType";
const RELEASE: &str = "spec.release.image";
const TOKENS: &str = r#"metadata.annotations["poolwarden.io/approve-rollout"]"#;
const RECORD: &str = r#"metadata.annotations["poolwarden.io/approved-by"]"#;

fn approval(keys: Value) -> Value {
    json!({"approval": edited(&json!({"minAffected": 4}), &keys)})
}

fn pool() -> Value {
    object("node-pool", json!({"metadata.uid": "1"}))
}

fn update(old: &Value, change: Value, settings: &Value) -> Case {
    Case::update(old, &edited(old, &change)).with_settings(settings.clone())
}

fn passes(case: Case) -> bool {
    case.review().allowed()
}

/// The whole value that the denial prints.
#[track_caller]
fn printed(case: &Case) -> String {
    let verdict = case.review();
    let denial = verdict.denial().expect("a denial");
    let (_, rest) = denial
        .split_once("poolwarden.io/approve-rollout=")
        .expect("a value");
    let value = rest.split([' ', ';']).next().unwrap();
    assert_eq!(verdict.approval_annotation.as_deref(), Some(value));
    assert!(
        verdict
            .warnings()
            .iter()
            .any(|warning| warning.contains(value))
    );
    value.to_owned()
}

#[test]
fn each_word_of_covers_gates_its_own_change_and_no_other() {
    let shoot = object("shoot", json!({}));
    let changes = [
        (
            "rollout",
            update(
                &shoot,
                json!({"spec.provider.workers[cpu].machine.type": "a"}),
                &json!({}),
            ),
        ),
        (
            "restart",
            update(
                &shoot,
                json!({"spec.kubernetes.version": "1.32.9"}),
                &json!({}),
            ),
        ),
        (
            "scale-down",
            update(
                &shoot,
                json!({"spec.provider.workers[cpu].maximum": 20}),
                &json!({}),
            ),
        ),
        (
            "hibernate",
            update(
                &shoot,
                json!({"spec.hibernation.enabled": true}),
                &json!({}),
            ),
        ),
        ("delete", Case::delete(&shoot)),
    ];
    for (word, case) in &changes {
        assert_eq!(
            passes(case.clone().with_settings(approval(json!({})))),
            *word == "restart"
        );
        for (cover, _) in &changes {
            let mut case = case
                .clone()
                .with_settings(approval(json!({"covers": [cover]})));
            assert_eq!(passes(case.clone()), word != cover, "{word} under {cover}");
            if word == cover {
                let value = printed(&case);
                assert_eq!(
                    value.starts_with(|first: char| first.is_ascii_hexdigit()),
                    *word == "rollout"
                );
                case.request["oldObject"] = edited(&shoot, &json!({TOKENS: value}));
                assert!(passes(case), "{word} with its token");
            }
        }
    }
}

#[test]
fn a_scale_down_counts_by_its_difference_and_cannot_ride_along() {
    let settings = approval(json!({"covers": ["rollout", "scale-down"]}));
    assert!(passes(update(
        &pool(),
        json!({"spec.replicas": 9}),
        &settings
    )));
    assert!(!passes(update(
        &pool(),
        json!({"spec.replicas": 8}),
        &settings
    )));
    assert!(!passes(update(
        &pool(),
        json!({"spec.replicas": 0, "spec.nodeLabels.a": "b"}),
        &settings
    )));
    let value = printed(&update(&pool(), json!({TYPE: "a"}), &settings));
    assert!(!passes(update(
        &pool(),
        json!({TYPE: "a", TOKENS: value, "spec.replicas": 0}),
        &settings
    )));
    let value = printed(&update(&pool(), json!({"spec.replicas": 5}), &settings));
    assert!(!passes(update(
        &pool(),
        json!({TOKENS: value, "spec.replicas": 4}),
        &settings
    )));

    let shoot = object("shoot", json!({}));
    for cover in ["scale-down", "delete"] {
        assert!(!passes(update(
            &shoot,
            json!({"spec.provider.workers[cpu]": null}),
            &approval(json!({"covers": [cover]}))
        )));
    }
}

#[test]
fn an_orphaning_deletion_is_only_a_may() {
    let mut case = Case::delete(&pool());
    case.request["options"] = json!({"propagationPolicy": "Orphan"});
    assert_eq!(summary(&case.review().forecast), "nodes remove may 12");
    case.request["options"] = json!({"orphanDependents": true});
    assert_eq!(summary(&case.review().forecast), "nodes remove may 12");
}

#[test]
fn change_tokens_alone_combine_in_a_row_and_side_by_side() {
    let settings = approval(json!({}));
    let token = |old: &Value, change| printed(&update(old, change, &settings))[..16].to_owned();
    let first = token(&pool(), json!({TYPE: "a"}));
    let after_first = token(&edited(&pool(), &json!({TYPE: "a"})), json!({RELEASE: "b"}));
    let beside_first = token(&pool(), json!({RELEASE: "b"}));
    for second in [after_first, beside_first] {
        let both = json!({TYPE: "a", RELEASE: "b", TOKENS: format!("{first},{second}")});
        let stored = update(&pool(), both.clone(), &settings).stored();
        assert!(passes(
            Case::update(&stored, &pool()).with_settings(settings.clone())
        ));
        for other in [
            json!({TOKENS: first}),
            json!({TOKENS: second}),
            json!({RELEASE: "c"}),
            json!({"spec.platform.aws.ami": "c"}),
        ] {
            let new = edited(&edited(&pool(), &both), &other);
            assert!(
                !passes(Case::update(&pool(), &new).with_settings(settings.clone())),
                "{other}"
            );
        }
    }
}

#[test]
fn tokens_combine_for_four_inputs_and_no_more() {
    let settings = approval(json!({}));
    let aws = |field| format!("spec.platform.aws.{field}");
    let inputs = [
        RELEASE.to_owned(),
        TYPE.to_owned(),
        aws("rootVolume.type"),
        aws("subnet.id"),
        aws("instanceProfile"),
    ];
    let (mut new, mut tokens) = (pool(), Vec::new());
    for input in &inputs {
        tokens.push(printed(&update(&new, json!({input: "a"}), &settings))[..16].to_owned());
        new = edited(&new, &json!({input: "a"}));
        let passes_with = |tokens: &[String]| {
            let new = edited(&new, &json!({TOKENS: tokens.join(",")}));
            passes(Case::update(&pool(), &new).with_settings(settings.clone()))
        };
        assert_eq!(passes_with(&tokens), tokens.len() <= 4, "{input}");
        for missing in 0..tokens.len() {
            let others = [&tokens[..missing], &tokens[missing + 1..]].concat();
            assert!(!passes_with(&others), "{input} without token {missing}");
        }
    }
}

#[test]
fn an_input_that_changes_in_several_pools_counts_once() {
    let settings = approval(json!({}));
    let worker = |pool, field| format!("spec.provider.workers[{pool}].{field}");
    let rolling = json!({worker("db", "updateStrategy"): "AutoRollingUpdate"});
    let old = object("shoot", rolling);
    let (mut new, mut tokens) = (old.clone(), Vec::new());
    for (field, value) in [
        ("machine.type", "a"),
        ("machine.image.version", "2000.0.0"),
        ("volume.size", "99Gi"),
        ("volume.type", "a"),
    ] {
        let change = json!({worker("cpu", field): value, worker("db", field): value});
        tokens.push(printed(&update(&new, change.clone(), &settings))[..16].to_owned());
        new = edited(&new, &change);
    }
    let new = edited(&new, &json!({TOKENS: tokens.join(",")}));
    assert!(passes(Case::update(&old, &new).with_settings(settings)));
}

#[test]
fn combined_tokens_carry_no_change_of_a_later_row_or_of_the_pools() {
    let settings = approval(json!({}));
    let worker = |field| format!("spec.provider.workers[cpu].{field}");
    let shoot = object("shoot", json!({}));
    let changes = [
        json!({worker("machine.type"): "a"}),
        json!({worker("volume.size"): "99Gi"}),
    ];
    let tokens = changes
        .clone()
        .map(|change| printed(&update(&shoot, change, &settings))[..16].to_owned());
    let both = edited(&edited(&shoot, &changes[0]), &changes[1]);
    for (more, is_approved) in [
        (json!({}), true),
        (
            json!({r#"metadata.annotations["gardener.cloud/operation"]"#: "maintain"}),
            false,
        ),
        (json!({"spec.provider.workers[db]": null}), false),
        (json!({"spec.provider.workers[db].name": "other"}), false),
    ] {
        let new = edited(&edited(&both, &more), &json!({TOKENS: tokens.join(",")}));
        let case = Case::update(&shoot, &new).with_settings(settings.clone());
        assert_eq!(passes(case), is_approved, "{more}");
    }
}

#[test]
fn the_printed_value_keeps_recent_approvals_and_repeats_nothing_else() {
    let settings = approval(json!({}));
    let mut states = vec![edited(&pool(), &json!({TOKENS: "hunter2; rm -rf"}))];
    for step in 0..20 {
        let (stored, change) = (states.last().unwrap(), json!({TYPE: format!("m{step}")}));
        let value = printed(&update(stored, change.clone(), &settings));
        assert!(value.split(',').count() <= limits::APPROVAL_TOKENS && !value.contains("hunter2"));
        states.push(update(&edited(stored, &json!({TOKENS: value})), change, &settings).stored());
    }
    let rolls_back = |to: usize| {
        let plain = edited(&states[to], &json!({TOKENS: null}));
        passes(Case::update(&states[20], &plain).with_settings(settings.clone()))
    };
    assert!(rolls_back(19) && !(0..19).any(rolls_back));
}

#[test]
fn the_reverse_of_a_change_with_only_its_first_token_passes() {
    let (old, settings) = (object("replica-set", json!({})), approval(json!({})));
    let change =
        json!({"spec.template.spec.image": "a", "metadata.labels.runner-template-hash": "b"});
    let token = &printed(&update(&old, change.clone(), &settings))[..16];
    let stored = update(&edited(&old, &json!({TOKENS: token})), change, &settings).stored();
    assert!(passes(Case::update(&stored, &old).with_settings(settings)));
}

#[test]
fn dropping_the_owner_in_the_same_write_does_not_get_by() {
    let owner = json!([{"apiVersion": "actions.summerwind.dev/v1alpha1", "controller": true}]);
    let old = object("replica-set", json!({"metadata.ownerReferences": owner}));
    let settings = approval(json!({}));
    assert!(passes(update(
        &old,
        json!({"metadata.ownerReferences": null}),
        &settings
    )));
    assert!(!passes(update(
        &old,
        json!({"metadata.ownerReferences": null, "spec.template.spec.image": "a"}),
        &settings
    )));
}

#[test]
fn an_object_past_a_limit_can_be_scaled_and_hibernated() {
    let deep = nested_lists(100);
    for (base, change, cover) in [
        ("deployment", json!({"spec.replicas": 1}), "scale-down"),
        (
            "scale-set",
            json!({"spec.maxRunners": 1, "spec.minRunners": 1}),
            "scale-down",
        ),
        (
            "node-pool",
            json!({"spec.replicas": null, "spec.autoScaling": {"min": 1, "max": 2}}),
            "scale-down",
        ),
        (
            "shoot",
            json!({"spec.provider.workers[cpu].maximum": 9}),
            "scale-down",
        ),
        (
            "shoot",
            json!({"spec.hibernation.enabled": true}),
            "hibernate",
        ),
        ("fleet", json!({"spec.asleep": true}), "hibernate"),
    ] {
        let old = object(base, json!({"spec.future": deep}));
        let of_rollouts = approval(json!({"covers": ["rollout"]}));
        assert!(
            passes(update(&old, change.clone(), &of_rollouts)),
            "{change}"
        );
        let mut with_more = change.clone();
        with_more["spec.other"] = json!(1);
        assert!(!passes(update(&old, with_more, &of_rollouts)), "{change}");
        let covered = update(&old, change, &approval(json!({"covers": [cover]})));
        assert!(!passes(covered.clone()));
        assert_eq!(
            passes(covered.by("system:serviceaccount:a:cluster-autoscaler")),
            cover == "scale-down"
        );
    }
}

fn very_many_entries() -> Value {
    let entries = (0..limits::SECTION_VALUES).map(|number| (format!("{number:x}"), ""));
    Value::from_iter(entries)
}

#[test]
fn very_many_annotations_or_labels_hide_nothing_from_the_gate() {
    let settings = approval(json!({}));
    let shoot = object(
        "shoot",
        json!({"metadata.annotations": very_many_entries()}),
    );
    let maintain = json!({r#"metadata.annotations["gardener.cloud/operation"]"#: "maintain"});
    let token = printed(&update(&shoot, maintain.clone(), &settings));
    let shoot_with_token = edited(&shoot, &json!({TOKENS: token}));
    assert!(passes(update(&shoot_with_token, maintain, &settings)));

    let protect = json!({r#"metadata.annotations["poolwarden.io/protect"]"#: "true"});
    assert!(!passes(Case::delete(&edited(&shoot, &protect))));

    let labelled = edited(&pool(), &json!({"metadata.labels": very_many_entries()}));
    let scope = json!({"selector": {"matchLabels": {"0": ""}}, "freeze": true});
    let frozen = json!({"scopes": [scope]});
    assert!(!passes(update(&labelled, json!({TYPE: "a"}), &frozen)));
}

#[test]
fn the_record_is_neither_forged_nor_written_at_the_cost_of_oversized_metadata() {
    let settings = approval(json!({"secondPerson": true}));
    let tokens = json!({TOKENS: "0123456789abcdef"});
    let by_bob = update(&pool(), tokens.clone(), &settings)
        .by("bob")
        .stored();
    let very_many = vec!["a"; limits::SECTION_VALUES];
    for (key, value) in [
        ("finalizers", json!(very_many)),
        ("labels", very_many_entries()),
    ] {
        let large = json!({format!("metadata.{key}"): value});
        let old = edited(&pool(), &large);
        let stored = update(&old, tokens.clone(), &settings).stored();
        assert!(stored["metadata"][key] == value, "{key} are lost");

        let planted = Case::update(&old, &edited(&by_bob, &large))
            .with_settings(settings.clone())
            .by("ann");
        let keeps_bob = passes(planted.clone()) && planted.stored().to_string().contains("bob");
        assert!(!keeps_bob, "{key}");
    }
}

#[test]
fn only_an_approver_adds_a_token() {
    let settings = approval(json!({"approvers": {"groups": ["sre"], "users": ["boss"]}}));
    let value = printed(&update(&pool(), json!({TYPE: "a"}), &settings));
    let adding = update(&pool(), json!({TOKENS: value}), &settings);
    assert!(
        adding
            .review()
            .denial()
            .unwrap()
            .contains("not among approval.approvers")
    );
    assert!(passes(adding.clone().by("boss")));
    assert!(passes(update(
        &adding.in_group("sre").stored(),
        json!({TYPE: "a"}),
        &settings
    )));

    let at_once = update(&pool(), json!({TYPE: "a", TOKENS: value}), &settings);
    assert!(!passes(at_once.clone()) && passes(at_once.in_group("sre")));

    let created =
        Case::create(&edited(&pool(), &json!({TOKENS: value}))).with_settings(settings.clone());
    let retry = update(&created.stored(), json!({TYPE: "a"}), &settings);
    assert!(
        retry
            .review()
            .denial()
            .unwrap()
            .contains("approve-rollout- ")
    );

    let smuggled = update(
        &pool(),
        json!({TYPE: "a", TOKENS: "0123456789abcdef"}),
        &settings,
    );
    assert_eq!(smuggled.review().approval_annotation, Some(value));
}

#[test]
fn whoever_added_a_token_cannot_use_it() {
    let settings = approval(json!({"secondPerson": true}));
    let value = printed(&update(&pool(), json!({TYPE: "a"}), &settings));
    let marked = update(&pool(), json!({TOKENS: value}), &settings)
        .by("ann")
        .stored();
    let is_usable =
        |stored: &Value, user| passes(update(stored, json!({TYPE: "a"}), &settings).by(user));
    assert!(is_usable(&marked, "bob") && !is_usable(&marked, "ann"));

    let forged = marked["metadata"]["annotations"][keys::APPROVED_BY]
        .as_str()
        .unwrap()
        .replace("ann", "bob");
    for record in [json!(forged), json!(null)] {
        assert!(!is_usable(
            &update(&marked, json!({RECORD: record}), &settings)
                .by("ann")
                .stored(),
            "ann"
        ));
    }
    let planted = edited(&marked, &json!({RECORD: forged}));
    assert!(!is_usable(
        &Case::create(&planted)
            .with_settings(settings.clone())
            .by("ann")
            .stored(),
        "ann"
    ));
    assert!(
        !is_usable(&edited(&planted, &json!({"metadata.uid": "2"})), "ann"),
        "on another object"
    );
    assert!(
        !is_usable(&edited(&pool(), &json!({TOKENS: value})), "ann"),
        "without a record"
    );

    let gate = edited(&settings, &json!({"gate": true}));
    let behind = |new: &Value| {
        passes(
            Case::update(&pool(), new)
                .with_settings(gate.clone())
                .by("ann"),
        )
    };
    assert!(behind(&marked) && !behind(&planted));
}

#[test]
fn a_freeze_takes_no_token_and_lets_the_exempt_pass() {
    let value = printed(&update(&pool(), json!({TYPE: "a"}), &approval(json!({}))));
    let frozen = edited(
        &approval(json!({})),
        &json!({"freeze": {"message": "until May"}, "exemptGroups": ["on-call*"]}),
    );
    for gate in [false, true] {
        let case = update(
            &pool(),
            json!({TYPE: "a", TOKENS: value}),
            &edited(&frozen, &json!({"gate": gate})),
        );
        let denial = case.review().denial().unwrap();
        assert!(
            denial.contains("until May") && !denial.contains(keys::APPROVE_ROLLOUT),
            "{denial}"
        );
        assert!(passes(case.in_group("on-call-eu")));
    }
}

#[test]
fn a_denial_says_what_changed_and_advises_the_way_that_fits() {
    let owned_by = |manager| json!([{"manager": manager, "fieldsV1": {"f:metadata": {"f:annotations": {"f:poolwarden.io/approve-rollout": {}}}}}]);
    let helm = json!({"meta.helm.sh/release-name": "a"});
    let earlier = "0123456789abcdef";
    for (given, advice, has_command) in [
        (json!({}), "into the manifest, or run", true),
        (
            json!({"metadata.annotations": helm}),
            r#"annotations."poolwarden.io/approve-rollout""#,
            false,
        ),
        (
            json!({"metadata.labels": {"kustomize.toolkit.fluxcd.io/name": "a"}}),
            "commit this",
            false,
        ),
        (
            json!({TOKENS: earlier, "metadata.managedFields": owned_by("kubectl")}),
            "in the manifest",
            false,
        ),
        (
            json!({"metadata.annotations": helm, TOKENS: earlier, "metadata.managedFields": owned_by("kubectl-annotate")}),
            "run this",
            true,
        ),
    ] {
        let case = update(
            &edited(&pool(), &given),
            json!({TYPE: "a"}),
            &approval(json!({"minAffected": 1})),
        );
        let denial = case.review().denial().unwrap();
        assert!(
            denial.contains("instanceType m5.large -> a") && denial.contains(advice),
            "{denial}"
        );
        assert_eq!(denial.contains("kubectl annotate"), has_command, "{denial}");
        printed(&case);
    }
}

#[test]
fn own_finalizers_are_added_guarded_and_not_unowned() {
    let settings = json!({"finalizers": {"required": ["example.com/billing"], "known": ["example.com/audit"]}});
    let rules = |case: Case| {
        Vec::from_iter(
            case.review()
                .findings
                .iter()
                .map(|it| it.rule)
                .filter(|rule| *rule != Rule::RolloutHash),
        )
    };
    let manifest = object(
        "deployment",
        json!({"metadata.finalizers": ["example.com/audit"]}),
    );
    let creation = Case::create(&manifest).with_settings(settings.clone());
    assert_eq!(rules(creation.clone()), [Rule::FinalizerMissing]);
    let stored = creation.stored();
    assert_eq!(
        stored["metadata"]["finalizers"],
        json!(["example.com/audit", "example.com/billing"])
    );
    assert_eq!(
        rules(update(
            &stored,
            json!({"metadata.finalizers": null}),
            &settings
        )),
        [Rule::FinalizerRemoved; 2]
    );
    assert_eq!(
        rules(update(&manifest, json!({"spec.replicas": 9}), &settings)),
        []
    );
    assert_eq!(
        rules(Case::create(&object("autoscaler", json!({}))).with_settings(settings)),
        []
    );
}

#[test]
fn an_own_finalizer_is_guarded_beside_the_controllers_and_each_once() {
    let names = ["example.com/audit", "fleets.example.org/machines"];
    let old = object("fleet", json!({"metadata.finalizers": names}));
    let settings = json!({"finalizers": {"known": names}});
    let verdict = update(&old, json!({"metadata.finalizers": null}), &settings).review();
    for name in names {
        let findings = verdict.findings.iter();
        let about = findings.filter(|finding| finding.message.contains(name));
        assert_eq!(about.count(), 1, "{name}");
    }
}

#[test]
fn what_a_controller_makes_gets_no_house_rule_and_no_record() {
    let settings = edited(
        &approval(json!({"secondPerson": true})),
        &json!({"finalizers.required": ["example.com/billing"]}),
    );
    let manifest = object("replica-set", json!({TOKENS: "0123456789abcdef"}));
    let stored = |object: &Value| {
        Case::create(object)
            .with_settings(settings.clone())
            .stored()
    };
    let owner = json!([{"apiVersion": "actions.summerwind.dev/v1alpha1", "controller": true}]);
    let owned = edited(&manifest, &json!({"metadata.ownerReferences": owner}));
    assert_eq!(stored(&owned), owned);
    assert_eq!(
        stored(&manifest)["metadata"]["finalizers"],
        json!(["example.com/billing"])
    );
}

#[test]
fn a_default_keeps_its_place_and_can_be_dropped_or_overridden() {
    const RECORDED: &str = r#"metadata.annotations["poolwarden.io/defaults"]"#;
    const SELECTOR: &str = "spec.template.spec.nodeSelector";
    const TOLERATIONS: &str = "spec.template.spec.tolerations";
    let settings =
        json!({"defaults": {"nodeSelector": {"pool": "ci"}, "tolerations": [{"key": "d"}]}});
    let stored = Case::create(&object("deployment", json!({})))
        .with_settings(settings.clone())
        .stored();
    let pod = |old: &Value, change| {
        update(old, change, &settings).stored()["spec"]["template"]["spec"].clone()
    };

    let between = edited(
        &stored,
        &json!({TOLERATIONS: [{"key": "a"}, {"key": "d"}, {"key": "b"}]}),
    );
    let replaced = pod(
        &between,
        json!({TOLERATIONS: [{"key": "a"}, {"key": "b"}], SELECTOR: null}),
    );
    assert_eq!(replaced, between["spec"]["template"]["spec"]);

    let dropped = pod(
        &stored,
        json!({RECORDED: "v1:tolerations=d", SELECTOR: null, TOLERATIONS: null}),
    );
    assert_eq!(
        (&dropped["nodeSelector"], &dropped["tolerations"]),
        (&json!(null), &json!([{"key": "d"}]))
    );

    let own = update(&stored, json!({SELECTOR: {"pool": "own"}}), &settings).stored();
    assert_eq!(
        pod(&own, json!({SELECTOR: null}))["nodeSelector"],
        json!(null)
    );
}
