//! Tools that `diff` names and never runs.

use crate::support::{RUNNERS, Repo};

const HELMFILE: &str = "\
environments:
  prod:
    values: [env/prod.yaml]
---
releases:
- name: linux
  chart: ./chart
  values: ['values/{{ .Environment.Name }}-linux.yaml.gotmpl']
- name: web
  chart: ./web
  values: [values/web.yaml]
";

#[test]
fn a_helmfile_is_named_for_each_file_that_a_release_with_pools_reads() {
    let repo = Repo::with_chart(&[
        ("helmfile.yaml.gotmpl", HELMFILE),
        ("env/prod.yaml", "tag: one\n"),
        (
            "values/prod-linux.yaml.gotmpl",
            "image: one{{ .Values.tag }}\n",
        ),
        ("values/web.yaml", "title: one\n"),
        (
            "web/Chart.yaml",
            "{apiVersion: v2, name: web, version: 1.0.0}",
        ),
    ]);
    repo.edit("values/web.yaml", "one", "two");
    repo.edit("helmfile.yaml.gotmpl", "name: web", "name: shop");
    repo.diff("--offline").forecasts(&[]);
    for file in ["env/prod.yaml", "values/prod-linux.yaml.gotmpl"] {
        repo.commit();
        repo.edit(file, "one", "two");
        let run = repo.diff("--offline");
        run.names(0, "not-rendered helmfile.yaml.gotmpl", file);
        assert!(run.stdout.contains("helmfile --environment NAME template"));
    }
}

#[test]
fn a_fleet_bundle_is_named_if_it_can_hold_pools() {
    let repo = Repo::with_chart(&[
        (
            "ci/fleet.yaml",
            "helm: {chart: ../chart, valuesFiles: [small.yaml], values: {tag: one}}\n",
        ),
        ("ci/small.yaml", "size: one\n"),
        ("web/fleet.yaml", "defaultNamespace: one\n"),
        (
            "web/web.yaml",
            "{apiVersion: v1, kind: Service, metadata: {name: one}}\n",
        ),
    ]);
    repo.edit("web/fleet.yaml", "one", "two");
    repo.edit("web/web.yaml", "one", "two");
    repo.diff("--offline").forecasts(&[]);
    for file in ["ci/fleet.yaml", "ci/small.yaml"] {
        repo.commit();
        repo.edit(file, "one", "two");
        repo.diff("--offline")
            .names(0, "not-rendered ci/fleet.yaml", "Fleet");
    }
}

#[test]
fn a_bundle_in_the_directory_of_its_chart_is_named() {
    let repo = Repo::with_chart(&[("chart/fleet.yaml", "helm: {values: {image: one}}\n")]);
    repo.edit("chart/fleet.yaml", "one", "two");
    repo.diff("--offline")
        .names(0, "not-rendered chart/fleet.yaml", "Fleet");
}

#[test]
fn jsonnet_and_scripts_are_named_for_the_files_that_they_read() {
    let jsonnet = format!("local tag = import 'tag.libsonnet';\n|||\n{RUNNERS}|||\n");
    let script = "TAG=one\nhelm upgrade --install ci ./chart \\\n  -f prod.yaml --set image=$TAG\n";
    let repo = Repo::with_chart(&[
        ("main.jsonnet", &jsonnet),
        ("tag.libsonnet", "'one'\n"),
        ("install.sh", script),
        ("prod.yaml", "size: one\n"),
    ]);
    for (file, named) in [
        ("tag.libsonnet", "main.jsonnet"),
        ("install.sh", "install.sh"),
        ("prod.yaml", "install.sh"),
    ] {
        repo.commit();
        repo.edit(file, "one", "two");
        repo.diff("--offline")
            .names(0, &format!("not-rendered {named}"), "run");
    }
}

#[test]
fn a_script_that_fills_in_a_template_is_named_for_its_variables() {
    let repo = Repo::new(&[
        (
            "apply.sh",
            ". ./prod.env\nenvsubst <pool.yaml | kubectl apply -f -\n",
        ),
        ("prod.env", "export TAG=one\n"),
        ("pool.yaml", &RUNNERS.replace(":1", ":${TAG}")),
    ]);
    repo.edit("prod.env", "one", "two");
    repo.diff("").names(0, "not-rendered apply.sh", "prod.env");
}

#[test]
fn an_edited_data_file_is_named_if_a_program_makes_pools_from_it() {
    let repo = Repo::new(&[
        (
            "nodes/make.py",
            "for f in glob('sizes/*.yaml'): write('karpenter.sh/v1', 'NodePool', f)\n",
        ),
        ("nodes/sizes/small.yaml", "cores: 2\n"),
        ("nodes/docs/site.yaml", "cores: 2\n"),
        ("spot/deploy.sh", "SIZES=$HERE/sizes $ROOT/nodes/make.py\n"),
        ("spot/sizes/small.yaml", "cores: 2\n"),
        ("shop/make.py", "glob('sizes/*.yaml')\n"),
        ("shop/sizes/small.yaml", "cores: 2\n"),
    ]);
    for quiet in ["nodes/docs/site.yaml", "shop/sizes/small.yaml"] {
        repo.edit(quiet, "2", "4");
    }
    repo.diff("--offline").forecasts(&[]);
    for (file, program) in [
        ("nodes/sizes/small.yaml", "nodes/make.py"),
        ("spot/sizes/small.yaml", "spot/deploy.sh"),
    ] {
        repo.edit(file, "2", "4");
        repo.diff("--offline")
            .names(0, &format!("not-rendered {file}"), program);
        repo.commit();
    }
}
