//! Deletions, lookups among the rendered objects, and the file that a finding points at.

use serde_json::Value;

use crate::support::{RUNNERS, Repo};

const CLASS: &str = "\
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: standard}
spec: {role: one, amiSelectorTerms: [{alias: al2023@v1}]}
";

fn pool(name: &str) -> String {
    format!(
        "{{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {{name: {name}}}, spec: {{replicas: 4, \
         template: {{spec: {{nodeClassRef: {{group: karpenter.k8s.aws, kind: EC2NodeClass, name: standard}}}}}}}}}}"
    )
}

fn report(repo: &Repo) -> (i32, Value) {
    let run = repo.run("diff --base HEAD -o json");
    (run.status, serde_json::from_str(&run.stdout).unwrap())
}

#[test]
fn a_protected_pool_can_be_neither_deleted_nor_renamed() {
    let protected = RUNNERS.replace(
        "  name:",
        "  annotations: {poolwarden.io/protect: 'true'}\n  name:",
    );
    for new in [String::new(), protected.replace("name: ci", "name: cd")] {
        let repo = Repo::new(&[("ci.yaml", &protected)]);
        repo.write("ci.yaml", &new);
        let (status, report) = report(&repo);
        let deletion = report["objects"].as_array().unwrap().last().unwrap();
        assert_eq!(status, 1, "{report}");
        assert_eq!(deletion["operation"], "DELETE");
        assert_eq!(deletion["file"], "ci.yaml");
        assert_eq!(deletion["findings"][0]["rule"], "protected");
    }
}

#[test]
fn a_class_reaches_the_pools_of_its_own_environment() {
    let (prod, test) = (pool("shop"), pool("trial"));
    let plain = [
        ("prod/class.yaml", CLASS),
        ("prod/pools.yaml", &prod),
        ("test/class.yaml", CLASS),
        ("test/pools.yaml", &test),
    ];
    let overlay = "resources: [class.yaml, pools.yaml]";
    let overlays = [
        ("prod/kustomization.yaml", overlay),
        ("test/kustomization.yaml", overlay),
    ];
    for files in [plain.to_vec(), [&plain[..], &overlays].concat()] {
        let repo = Repo::new(&files);
        repo.edit("prod/class.yaml", "one", "two");
        repo.edit("test/class.yaml", "one", "two");
        let (_, report) = report(&repo);
        let reached = report["objects"].as_array().unwrap().iter().map(|object| {
            let pools = object["forecast"].as_array().unwrap().iter();
            String::from_iter(pools.map(|entry| format!("{} {}", entry["pool"], entry["count"])))
        });
        assert_eq!(Vec::from_iter(reached), ["\"shop\" 4", "\"trial\" 4"]);
    }
}

#[test]
fn a_finding_points_at_the_edited_template() {
    let release = "\
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: web, namespace: ci}
spec: {chart: {spec: {chart: ./chart, sourceRef: {kind: GitRepository, name: flux-system}}}}
";
    let template = RUNNERS.replace("name: ci", "name: '{{ .Release.Name }}'");
    let repo = Repo::new(&[
        ("release.yaml", release),
        (
            "chart/Chart.yaml",
            "{apiVersion: v2, name: pool, version: 1.0.0}",
        ),
        ("chart/templates/pool.yaml", &template),
    ]);
    repo.edit("chart/templates/pool.yaml", "runner:1", "runner:2");
    let object = &report(&repo).1["objects"][0];
    assert_eq!(object["file"], "chart/templates/pool.yaml");
    assert_eq!(object["findings"][0]["line"], 10);
}
