//! Terraform: `diff` names an edited module, and `check --terraform-plan` judges its plan.

use serde_json::{Value, json};

use crate::support::{RUNNERS, Repo, Run};
use crate::tools::CHART;

const SECRET: &str = "hush.example/runner";
const TEMPLATED: &str = r#"
variable "image" {}
resource "kubectl_manifest" "ci" {
  yaml_body = templatefile("${path.module}/files/ci.yaml", { image = var.image })
  user_data = file("${path.module}/files/start.txt")
  values = [file("set.yaml"), "one"]
}
"#;

fn modules() -> Repo {
    Repo::new(&[
        ("modules/ci/pools.tf", TEMPLATED),
        ("modules/ci/README.md", "one"),
        ("modules/ci/files/start.txt", "one"),
        (
            "modules/ci/files/ci.yaml",
            &RUNNERS.replace("runner:1", "${image} # one"),
        ),
        (
            "prod/main.tf",
            "module \"ci\" {\n  source = \"../modules/ci\"\n  image = \"one\"\n}\n",
        ),
        ("prod/prod.auto.tfvars", "region = \"one\"\n"),
        ("stages/test.tfvars", "image = \"one\"\n"),
        ("prod/set.yaml", "githubConfigUrl: one\n"),
        ("stages/dns.tfvars", "zone = \"one\"\n"),
        ("live/shared.hcl", "locals { image = \"one\" }\n"),
        (
            "live/eu/terragrunt.hcl",
            "include { path = find_in_parent_folders(\"shared.hcl\") }\nterraform { source = \"${get_repo_root()}/modules//ci\" }\n",
        ),
        (
            "helm/main.tf",
            "resource \"helm_release\" \"a\" {\n  chart = \"own\"\n  name = \"one\"\n}\n",
        ),
        (
            "helm/own/Chart.yaml",
            "{apiVersion: v2, name: own, version: 1.0.0}",
        ),
        ("helm/own/templates/pool.yaml", RUNNERS),
        (
            "arc/main.tf",
            "resource \"helm_release\" \"a\" {\n  chart = \"gha-runner-scale-set-controller\"\n  version = \"one\"\n}\n",
        ),
        (
            "dns/main.tf",
            "variable \"zone\" {}\nresource \"aws_route53_zone\" \"one\" {}\n",
        ),
    ])
}

#[test]
fn an_edit_that_can_reach_a_pool_names_the_modules_to_plan() {
    let repo = modules();
    let callers = ["module live/eu", "module prod"];
    for (file, expected) in [
        ("modules/ci/files/ci.yaml", &callers[..]),
        ("modules/ci/files/start.txt", &callers),
        ("modules/ci/pools.tf", &callers),
        ("prod/main.tf", &["module prod"]),
        ("prod/prod.auto.tfvars", &["module prod"]),
        ("prod/set.yaml", &["module prod"]),
        ("stages/test.tfvars", &["variables"]),
        ("live/shared.hcl", &["module live/eu"]),
        ("helm/main.tf", &["module helm"]),
        ("arc/main.tf", &["module arc"]),
        ("modules/ci/README.md", &[]),
        ("stages/dns.tfvars", &[]),
        ("dns/main.tf", &[]),
    ] {
        repo.edit(file, "one", "two");
        let run = repo.diff("--offline");
        let report = run.json();
        let gaps = report["unchecked"].as_array().unwrap();
        let mut named = Vec::from_iter(gaps.iter().map(|it| {
            it["what"]
                .as_str()
                .unwrap()
                .trim_start_matches("Terraform ")
        }));
        named.sort_unstable();
        assert_eq!(named, expected, "{file}: {}", run.stdout);
        assert_eq!((run.status, &report["objects"]), (0, &json!([])), "{file}");
        repo.git("checkout --quiet .");
    }
}

#[test]
fn a_manifest_is_judged_until_it_becomes_a_template() {
    let repo = Repo::new(&[("main.tf", TEMPLATED), ("files/ci.yaml", RUNNERS)]);
    repo.edit("files/ci.yaml", "runner:1", "runner:2");
    assert_eq!(repo.diff("--offline").replaced().len(), 1);
    repo.edit("files/ci.yaml", "runner:2", "${image}");
    let run = repo.diff("--offline");
    run.names(0, "not-rendered main.tf", "files/ci.yaml");
    assert_eq!(run.json()["objects"], json!([]));
}

fn resource(kind: &str, actions: &[&str], before: Value, after: Value) -> Value {
    let change = json!({"actions": actions, "before": before, "after": after});
    json!({"address": format!("{kind}.ci"), "type": kind, "change": change})
}

/// The kubectl provider marks every body as sensitive.
fn kubectl(actions: &[&str], before: Option<&str>, after: Option<&str>) -> Value {
    let [before, after] =
        [before, after].map(|body| json!(body.map(|it| json!({"yaml_body": it}))));
    let mut resource = resource("kubectl_manifest", actions, before, after);
    resource["change"]["before_sensitive"] = json!({"yaml_body": true});
    resource["change"]["after_sensitive"] = json!({"yaml_body": true});
    resource
}

fn new_image() -> Value {
    kubectl(
        &["update"],
        Some(RUNNERS),
        Some(&RUNNERS.replace("runner:1", "runner:2")),
    )
}

fn helm(before: Value, after: Value) -> Value {
    let release = |own: Value| {
        let mut all = json!({"name": "linux", "namespace": "ci", "chart": CHART, "values": ["maxRunners: 50\nimage: runner:1"]});
        all.as_object_mut()
            .unwrap()
            .extend(own.as_object().unwrap().clone());
        all
    };
    resource("helm_release", &["update"], release(before), release(after))
}

fn plan(resource: Value) -> Value {
    json!({"format_version": "1.2", "resource_changes": [resource]})
}

fn check(plan: &Value) -> Run {
    let repo = Repo::new(&[("plan.json", &plan.to_string())]);
    repo.run("check --terraform-plan plan.json --offline --output json")
}

#[test]
fn each_type_of_resource_is_forecast() {
    let manifest = |image: &str| {
        let text = RUNNERS.replace("runner:1", image);
        let stream = poolwarden_cli::yaml::read(text.as_bytes()).unwrap();
        json!({"manifest": stream.roots().next().unwrap().to_value()})
    };
    for (resource, expected) in [
        (new_image(), "default/ci 12 at plan.json:1"),
        (
            resource(
                "kubernetes_manifest",
                &["update"],
                manifest("a"),
                manifest("b"),
            ),
            "default/ci 12 at plan.json:1",
        ),
        (
            helm(
                json!({}),
                json!({"set": [{"name": "image", "value": "runner:2"}]}),
            ),
            "ci/linux 50 at plan.json:1",
        ),
    ] {
        let run = check(&plan(resource.clone()));
        run.forecasts(&[expected]);
        assert_eq!(
            run.json()["objects"][0]["origin"]["via"][0],
            resource["address"]
        );
    }
}

#[test]
fn a_pool_goes_only_if_terraform_deletes_it() {
    for (actions, after, removed) in [
        (&["delete"][..], None, 1),
        (&["delete", "create"], Some(RUNNERS), 1),
        (&["forget"], None, 0),
        (&["no-op"], Some(RUNNERS), 0),
    ] {
        let run = check(&plan(kubectl(actions, Some(RUNNERS), after)));
        assert_eq!(run.json()["totals"]["removed"], removed, "{actions:?}");
    }
}

#[test]
fn what_a_plan_does_not_tell_is_named() {
    let unknown = |mut resource: Value, marks: Value| {
        resource["change"]["after_unknown"] = marks;
        resource
    };
    let remote = json!({"chart": "gha-runner-scale-set", "repository": "oci://registry.example/charts", "version": "0.1.0"});
    for (resource, status, reason) in [
        (
            unknown(new_image(), json!({"yaml_body": true})),
            0,
            "yaml_body is known only after",
        ),
        (
            unknown(
                helm(json!({}), json!({})),
                json!({"set": [{"value": true}]}),
            ),
            0,
            "set is known only after",
        ),
        (
            helm(json!({}), json!({"postrender": {"binary_path": "./patch"}})),
            0,
            "post-renderer",
        ),
        (
            helm(json!({"version": "1.0.0"}), json!({"version": "1.1.0"})),
            0,
            "new version",
        ),
        (helm(remote.clone(), remote), 2, "--offline forbids"),
        (
            resource(
                "kustomization_resource",
                &["delete"],
                json!({"manifest": RUNNERS}),
                Value::Null,
            ),
            0,
            "this type of resource",
        ),
    ] {
        let run = check(&plan(resource));
        run.names(status, "", reason);
        assert_eq!(run.json()["removed"], json!([]));
    }
}

#[test]
fn no_sensitive_value_is_printed() {
    let [old, new] = [1, 2].map(|tag| format!("{SECRET}:{tag}"));
    let bodies = [&old, &new].map(|image| RUNNERS.replace("runner:1", image));
    let update = plan(kubectl(&["update"], Some(&bodies[0]), Some(&bodies[1])));

    let mut variable = update.clone();
    variable["variables"] = json!({"image": {"value": new}});
    variable["configuration"] =
        json!({"root_module": {"variables": {"image": {"sensitive": true}}}});
    let mut vault = update.clone();
    let stored = json!({"values": {"json": json!({"image": new}).to_string()}, "sensitive_values": {"json": true}});
    vault["prior_state"] = json!({"values": {"root_module": {"resources": [stored]}}});
    let mut field = update.clone();
    field["resource_changes"][0]["change"]["after"]["sensitive_fields"] =
        json!(["spec.template.spec.image"]);
    let [before, after] = [&old, &new].map(|image| json!({"values": [format!("image: {image}")]}));
    let mut values = helm(before, after);
    values["change"]["before_sensitive"] = json!({"values": [true]});
    values["change"]["after_sensitive"] = json!({"values": true});

    assert!(check(&update).stdout.contains(SECRET));
    for plan in [variable, vault, field, plan(values)] {
        let run = check(&plan);
        assert_eq!(run.replaced().len(), 1, "{run:?}");
        assert!(!run.stdout.contains("hush"), "{}", run.stdout);
    }
}

#[test]
fn another_file_than_a_plan_in_json_is_refused() {
    for (text, cause) in [
        ("PK\u{3}\u{4}", "binary plan"),
        (
            r#"{"format_version": "1.0", "values": {}}"#,
            "may be a state",
        ),
        (
            "{\"type\": \"version\"}\n{\"type\": \"planned_change\"}\n",
            "line 2",
        ),
        (r#"{"resource_changes": "hush"}"#, "not the JSON of a plan"),
        ("", "not the JSON of a plan"),
    ] {
        let run = Repo::new(&[("plan", text)]).run("check --terraform-plan plan");
        assert!(
            run.status == 2 && run.stderr.contains(cause) && !run.stderr.contains("hush"),
            "{run:?}"
        );
    }
}

/// A script stands in for Terraform, whose providers would need a cluster.
#[test]
fn the_commands_of_the_guide_and_of_the_report_check_a_plan() {
    let repo = modules();
    repo.write("../planned.json", &format!("\u{feff}{}", plan(new_image())));
    let terraform = "#!/bin/sh\ncase \"$*\" in\n'plan -out=tfplan') cp ../planned.json tfplan;;\n'show -json tfplan') cat tfplan;;\n*) exit 1;;\nesac\n";
    repo.executable("../bin/terraform", terraform);
    repo.edit("prod/main.tf", "one", "two");
    let report = repo.diff("--offline").json();
    let guide = include_str!("../../../docs/guide/terraform.md");
    let block = guide.split("```").nth(1).unwrap().trim_start_matches("sh");
    for script in [block, report["unchecked"][0]["command"].as_str().unwrap()] {
        let run = repo.output(repo.command("sh").args(["-ec", script]));
        assert!(
            run.stdout
                .contains("\nReplaces up to 12 runners in 1 pool\n"),
            "{run:?}"
        );
    }
}
