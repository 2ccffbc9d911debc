//! An old object without a successor goes to the policy as a DELETE.

use poolwarden_cli::{Cause, Headline, Inputs, Report, TokenPlace, output};

use crate::command::Folder;
use crate::support::{RUNNERS, check, edited, inputs, node_class, source};

const GATE: &str = "approval: {minAffected: 10, covers: [rollout, delete]}";

fn annotated(annotation: &str) -> String {
    let annotations = format!("  annotations: {{{annotation}}}\n  name: ci");
    edited(RUNNERS, "  name: ci", &annotations)
}

fn under(settings: &str, new: &str, old: &str) -> Report {
    let settings = Some(source("settings.yaml", settings));
    let inputs = Inputs {
        settings,
        ..inputs(new, Some(old))
    };
    inputs.assess().unwrap()
}

#[test]
fn a_deletion_is_judged_and_takes_its_pools_along() {
    let report = check("", RUNNERS);
    assert_eq!(report.objects[0].operation, "DELETE");
    assert_eq!(report.objects[0].object.file, "old.yaml");
    assert_eq!(report.headline(), Headline::RemovalsOnly);
    assert_eq!(report.removed[0].pools[0].count, Some(12));
    assert_eq!(report.totals().members_disrupted, 12);
}

#[test]
fn protection_a_freeze_and_approval_each_deny_a_deletion_and_a_rename() {
    let protected = annotated("poolwarden.io/protect: 'true'");
    let renamed = edited(RUNNERS, "name: ci", "name: cd");
    let freeze = "{freeze: true, approval: {minAffected: 10, covers: [delete]}}";
    for (settings, old, rule) in [
        ("{}", &*protected, "protected"),
        (freeze, RUNNERS, "freeze"),
        (GATE, RUNNERS, "rollout-approval"),
    ] {
        for new in ["", &renamed] {
            let report = under(settings, new, old);
            let deletion = report.objects.last().unwrap();
            assert_eq!(report.headline(), Headline::Denied, "{rule}");
            assert_eq!(deletion.findings[0].finding.rule.id(), rule);
            let successor = (!new.is_empty()).then_some("RunnerDeployment build/cd");
            assert_eq!(report.removed[0].renamed_to.as_deref(), successor);
        }
    }
}

#[test]
fn a_deletion_passes_once_the_stored_object_has_its_token() {
    let report = under(GATE, "", RUNNERS);
    let approval = report.objects[0].approval.as_ref().unwrap();
    assert!(approval.is_missing && approval.place == TokenPlace::Stored);
    let value = &approval.value;
    assert_eq!(
        approval.command,
        format!(
            "kubectl annotate --overwrite runnerdeployments.actions.summerwind.dev ci poolwarden.io/approve-rollout={value} -n build"
        )
    );
    let approved = annotated(&format!("poolwarden.io/approve-rollout: '{value}'"));
    let report = under(GATE, "", &approved);
    let after = report.objects[0].approval.as_ref().unwrap();
    assert!(report.allowed() && !after.is_missing && after.value == *value);
}

#[test]
fn a_token_goes_into_the_manifest_only_if_the_requester_may_bring_one() {
    let new = edited(RUNNERS, "runner:1", "runner:2");
    for (terms, groups, place) in [
        ("", &[][..], TokenPlace::Manifest),
        ("secondPerson: true", &[], TokenPlace::Stored),
        ("approvers: {groups: [sre]}", &[], TokenPlace::Stored),
        ("approvers: {groups: [sre]}", &["sre"], TokenPlace::Manifest),
    ] {
        let settings = format!("approval: {{minAffected: 10, {terms}}}");
        let inputs = Inputs {
            settings: Some(source("settings.yaml", &settings)),
            groups: groups.iter().map(|&group| group.into()).collect(),
            ..inputs(&new, Some(RUNNERS))
        };
        let report = inputs.assess().unwrap();
        assert_eq!(
            report.objects[0].approval.as_ref().unwrap().place,
            place,
            "{terms}"
        );
    }
}

#[test]
fn each_format_has_the_command_that_stores_a_deletions_token() {
    let report = under(
        GATE,
        "",
        &format!("{RUNNERS}---\n{}", edited(RUNNERS, "name: ci", "name: cd")),
    );
    for printed in [output::text(&report, false), output::markdown(&report)] {
        for object in &report.objects {
            let command = &object.approval.as_ref().unwrap().command;
            assert!(printed.contains(command), "{printed}");
        }
    }
}

#[test]
fn an_old_object_that_may_hide_a_pool_is_named() {
    let release =
        "{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: ci}}";
    for (old, cause) in [
        (
            edited(RUNNERS, "RunnerDeployment", "runnerdeployment"),
            Cause::Unpaired,
        ),
        (edited(RUNNERS, "  name: ci\n", ""), Cause::Unpaired),
        (edited(RUNNERS, "summerwind", "sumerwind"), Cause::Lookalike),
        (release.into(), Cause::NotRendered),
    ] {
        let gaps = check(RUNNERS, &old).unchecked;
        let gaps = Vec::from_iter(gaps.iter().map(|gap| (gap.cause, &*gap.file)));
        assert_eq!(gaps, [(cause, "old.yaml")], "{old}");
    }
}

#[test]
fn deleting_a_namespace_is_judged_by_the_pools_in_it() {
    let namespace =
        |name| format!("{{apiVersion: v1, kind: Namespace, metadata: {{name: {name}}}}}");
    let values = "mode: protect\naddOns: {approval: true}\n";
    let elsewhere = format!(
        "{values}namespaceExpressions: [{{key: kubernetes.io/metadata.name, operator: NotIn, values: [build]}}]"
    );
    for (name, values, is_denied) in [
        ("build", values, true),
        ("other", values, false),
        ("build", &elsewhere, false),
    ] {
        let inputs = Inputs {
            settings: Some(source("values.yaml", values)),
            context: Some(vec![source("context.yaml", RUNNERS)]),
            ..inputs("", Some(&namespace(name)))
        };
        let report = inputs.assess().unwrap();
        let commands = report
            .objects
            .iter()
            .map(|it| &it.approval.as_ref().unwrap().command);
        let is_for_namespace = |it: &&String| it.contains(" namespaces build ");
        assert_eq!(
            commands.filter(is_for_namespace).count(),
            usize::from(is_denied)
        );
        assert_eq!(report.allowed(), !is_denied, "{name}, {values}");
    }
}

#[test]
fn a_node_class_takes_no_pool_along() {
    let report = check("", &node_class("spare", "worker"));
    assert_eq!((report.disappearing.len(), report.removed.len()), (1, 0));
    assert_eq!(report.totals().pools_affected, 0);
}

#[test]
fn an_empty_file_deletes_everything_but_an_empty_pipe_never_passes() {
    let folder = Folder::new();
    folder.write("empty.yaml", "");
    folder.write("gate.yaml", GATE);
    folder.write("exempt.yaml", &format!("{GATE}\nexemptGroups: [sre]"));
    for (arguments, status) in [
        ("check empty.yaml --old old.yaml", 0),
        ("check empty.yaml --old old.yaml --settings gate.yaml", 1),
        ("check empty.yaml --old old.yaml --settings exempt.yaml", 1),
        (
            "check empty.yaml --old old.yaml --settings exempt.yaml --as-group sre",
            0,
        ),
        ("check - --old old.yaml --settings gate.yaml", 1),
        ("check - --old old.yaml", 2),
        ("check /dev/null --old old.yaml", 0),
        ("check empty.yaml", 2),
        // Applying what `fix` prints deletes nothing.
        ("fix empty.yaml --old old.yaml --settings gate.yaml", 0),
    ] {
        let run = folder.pipe("", arguments);
        assert_eq!(run.status, status, "{arguments}: {run:?}");
    }
}
