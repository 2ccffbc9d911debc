//! The promises that can be judged from one request. Every fixture, property test and fuzz
//! target goes through here.

use poolwarden::lookup::{Failure, Lookups, Query, Resource};
use poolwarden::{Action, Rule, Settings, Verdict, keys, limits};
use serde_json::{Value, json};

use crate::case::{review, stored};

/// These decide how a pool takes changes, and so which inputs are hashed at all.
pub const REGIME: [&str; 5] = [
    "/metadata/ownerReferences",
    "/spec/management",
    "/spec/platform/ibmcloud",
    "/spec/platform/type",
    "/spec/provider/type",
];

/// Inputs of worker pools whose forecast is narrower or wider than their stored hash.
const CORRECTED: [&str; 24] = [
    "/metadata/annotations/hypershift.openshift.io~1kubevirt-vm-jsonpatch",
    "/spec/config",
    "/spec/controlPlaneRelease",
    "/spec/infrastructureProviderStatus",
    "/spec/kubeadmConfigSpec/clusterConfiguration/scheduler/extraEnvs",
    "/spec/kubeadmConfigSpec/joinConfiguration/nodeRegistration/taints",
    "/spec/platform/agent",
    "/spec/platform/aws/placement",
    "/spec/platform/aws/region",
    "/spec/platform/aws/rootVolume",
    "/spec/platform/aws/securityGroups",
    "/spec/platform/aws/subnet",
    "/spec/platform/azure/diagnostics",
    "/spec/platform/azure/image",
    "/spec/platform/azure/osDisk",
    "/spec/platform/gcp/bootDisk",
    "/spec/platform/gcp/onHostMaintenance",
    "/spec/platform/gcp/serviceAccount",
    "/spec/platform/kubevirt/compute",
    "/spec/platform/kubevirt/hostDevices",
    "/spec/platform/kubevirt/rootVolume",
    "/spec/platform/openstack/additionalPorts",
    "/spec/platform/powervs/image",
    "/spec/platform/powervs/processorType",
];

/// Whether a write touches something on which the hash and the forecast may disagree.
pub fn touches_corrected_input(old: &Value, new: &Value) -> bool {
    let differs = |pointer: &str| old.pointer(pointer) != new.pointer(pointer);
    let platform = new["spec"]["platform"]["type"].as_str().unwrap_or_default();
    let is_of_other_platform = |name: &str| {
        !name.eq_ignore_ascii_case(platform) && differs(&format!("/spec/platform/{name}"))
    };
    let overrides_release = !new["spec"]["controlPlaneRelease"].is_null()
        || !new["metadata"]["annotations"]["hypershift.openshift.io/control-plane-operator-image"]
            .is_null();
    CORRECTED.into_iter().any(differs)
        || ["aws", "azure", "gcp", "kubevirt", "openstack", "powervs"]
            .into_iter()
            .any(is_of_other_platform)
        || (overrides_release && differs("/spec/release"))
}

/// A runner set's stored hash follows ARC 0.14, whichever version its forecast follows.
pub fn has_older_hash(object: &Value) -> bool {
    let metadata = &object["metadata"];
    object["kind"] == "AutoscalingRunnerSet"
        && (metadata["labels"]["app.kubernetes.io/version"] != "0.14.2"
            || !metadata["annotations"]["actions.github.com/integrity-hash"].is_null())
}

/// Reviews a request, and panics if a promise is broken. The request and the settings must be
/// valid, and the lookups must answer the same question in the same way.
#[track_caller]
pub fn check(request: &Value, settings: &Value, lookups: &mut dyn Lookups) -> Verdict {
    let allowed = Settings::parse(&settings.to_string()).expect("valid settings");
    let lookups = &mut OnlyAllowed(&allowed, lookups);
    let verdict = review(request, settings, lookups);
    assert_eq!(
        verdict,
        review(request, settings, lookups),
        "not deterministic"
    );
    wording(&verdict);
    never_in_the_way(request, &verdict);

    if verdict.mutated.is_some() {
        let result = stored(request, &verdict);
        minimal(request, &result, &allowed);
        let mut again = request.clone();
        again["object"] = result;
        let second = review(&again, settings, lookups);
        assert!(second.allowed(), "its own result is denied");
        assert_eq!(second.mutated, None, "its own result is mutated again");
        assert_eq!(
            second.forecast, verdict.forecast,
            "the forecast ignores a mutation"
        );
    }
    verdict
}

struct OnlyAllowed<'l>(&'l Settings, &'l mut dyn Lookups);

impl Lookups for OnlyAllowed<'_> {
    fn get(&mut self, resource: Resource, namespace: &str, name: &str) -> Result<Vec<u8>, Failure> {
        assert!(
            self.0.lookups().contains(&resource) && resource.is_fetched(),
            "got {resource:?}"
        );
        self.1.get(resource, namespace, name)
    }

    fn list(&mut self, resource: Resource) -> Result<Vec<u8>, Failure> {
        self.select(resource, &Query::default())
    }

    fn select(&mut self, resource: Resource, query: &Query) -> Result<Vec<u8>, Failure> {
        assert!(
            self.0.lookups().contains(&resource) && resource.is_listed(),
            "listed {resource:?}"
        );
        self.1.select(resource, query)
    }

    fn list_declared(&mut self, api_version: &str, kind: &str) -> Result<Vec<u8>, Failure> {
        self.1.list_declared(api_version, kind)
    }
}

fn wording(verdict: &Verdict) {
    let warnings = verdict.warnings();
    let chars = |text: &String| text.chars().count();
    assert!(warnings.iter().map(chars).sum::<usize>() <= limits::WARNINGS_CHARS);
    assert!(
        warnings
            .iter()
            .all(|warning| chars(warning) <= limits::WARNING_CHARS
                || warning.contains("] kubectl ")
                || warning.contains("] poolwarden.io/approve-rollout="))
    );
    for message in warnings.iter().chain(&verdict.denial()) {
        let id = message
            .strip_prefix('[')
            .and_then(|rest| rest.split_once("] "));
        assert!(
            id.is_some_and(|(id, _)| Rule::from_id(id).is_ok()),
            "no rule id: {message}"
        );
        assert!(
            !message.contains(char::is_control),
            "control character: {message:?}"
        );
    }
    assert_eq!(verdict.allowed(), verdict.denial().is_none());
    assert!(
        verdict.allowed() || !warnings.is_empty(),
        "monitor mode would hide this denial"
    );
}

fn never_in_the_way(request: &Value, verdict: &Verdict) {
    let is_update = request["operation"] == "UPDATE";
    let is_subresource = request["subResource"]
        .as_str()
        .is_some_and(|name| !name.is_empty());
    let is_delete = request["operation"] == "DELETE";
    let is_scale = is_update && request["subResource"] == "scale";
    assert!(!is_scale || verdict.mutated.is_none(), "a Scale is mutated");
    if (is_subresource && !is_scale)
        || !(is_update || is_delete || request["operation"] == "CREATE")
    {
        assert_eq!(
            *verdict,
            Verdict::default(),
            "only writes of the main resource and of its size are judged"
        );
    }
    let (old, new) = (&request["oldObject"], &request["object"]);
    if is_delete {
        assert_eq!(verdict.mutated, None, "Kubewarden denies a mutated DELETE");
        let asked = [Rule::Protected, Rule::Freeze, Rule::RolloutApproval];
        let mut findings = verdict.findings.iter();
        assert!(
            findings.all(|it| it.action != Action::Deny || asked.contains(&it.rule)),
            "a deletion is blocked unasked"
        );
    } else if !new["metadata"]["deletionTimestamp"].is_null() {
        assert_eq!(verdict.mutated, None, "a terminating object is mutated");
        let mut denials = verdict
            .findings
            .iter()
            .filter(|finding| finding.action == Action::Deny);
        assert!(
            denials.all(|finding| finding.rule == Rule::FinalizerRemoved),
            "a deletion is blocked"
        );
    }
    if is_update && old == new {
        let acts = |finding: &&poolwarden::Finding| finding.action == Action::Deny;
        assert_eq!(
            verdict.findings.iter().find(acts),
            None,
            "a no-op is denied"
        );
        let delivers = verdict
            .findings
            .iter()
            .any(|finding| finding.rule == Rule::CredentialsChanged);
        assert!(
            delivers || verdict.forecast.is_empty(),
            "a no-op has a forecast"
        );
    }
}

/// Everything outside the declared paths comes back as it came.
fn minimal(request: &Value, result: &Value, settings: &Settings) {
    let object = &request["object"];
    let mut expected = object.clone();
    let mut allow = |path: &[&str]| {
        let value = path.iter().fold(result, |value, key| &value[key]);
        if path.iter().fold(object, |value, key| &value[key]) != value {
            assert!(!value.is_null(), "{path:?} is removed");
            *path
                .iter()
                .fold(&mut expected, |value, key| &mut value[key]) = value.clone();
        }
    };
    for key in result["metadata"]["annotations"]
        .as_object()
        .into_iter()
        .flat_map(|map| map.keys())
    {
        if [
            keys::ROLLOUT_HASH,
            keys::CREDENTIALS_HASH,
            keys::APPROVED_BY,
            keys::OPERATIONS,
            keys::DEFAULTS,
            keys::CREDENTIALS_RECREATED,
        ]
        .contains(&key.as_str())
            || key.starts_with("actions.github.com/cleanup-")
        {
            allow(&["metadata", "annotations", key]);
        }
    }
    if request["operation"] == "CREATE" {
        let finalizers = |object: &Value| {
            object["metadata"]["finalizers"]
                .as_array()
                .cloned()
                .unwrap_or_default()
        };
        assert!(
            finalizers(result).starts_with(&finalizers(object)),
            "a finalizer is lost"
        );
        allow(&["metadata", "finalizers"]);
    }
    if object["spec"]["selector"].is_null() && request["kind"]["group"] == "actions.summerwind.dev"
    {
        allow(&["spec", "selector"]);
    }
    if !result["metadata"]["annotations"][keys::DEFAULTS].is_null() {
        for field in ["nodeSelector", "tolerations"] {
            allow(&["spec", "template", "spec", field]);
            allow(&["spec", "pod", field]);
        }
    }
    let stamp = [
        "spec",
        "listenerTemplate",
        "metadata",
        "annotations",
        keys::CREDENTIALS_HASH,
    ];
    let was_stamped = !stamp
        .iter()
        .fold(&request["oldObject"], |value, key| &value[key])
        .is_null();
    let has_consent = !object["metadata"]["annotations"][keys::TRACK_CREDENTIALS].is_null();
    if request["operation"] == "UPDATE"
        && has_consent
        && (was_stamped || !settings.lookups().is_empty())
    {
        allow(&stamp);
        let made =
            json!({"containers": [{"name": "listener"}], "terminationGracePeriodSeconds": 60});
        if object["spec"]["listenerTemplate"]["spec"].is_null()
            && result["spec"]["listenerTemplate"]["spec"] == made
        {
            allow(&["spec", "listenerTemplate", "spec"]);
        }
    }
    let mut result = result.clone();
    // The policy writes these anew. Only a malformed one holds a number, which may be respelled.
    for path in ["/metadata/ownerReferences", "/metadata/uid"] {
        let sides = [&mut result, &mut expected].map(|side| side.pointer_mut(path));
        sides.into_iter().flatten().for_each(numbers_to_floats);
    }
    assert_eq!(result, expected, "a mutation leaves its declared paths");
}

fn numbers_to_floats(value: &mut Value) {
    match value {
        Value::Number(number) => *value = json!(number.as_f64()),
        Value::Array(items) => items.iter_mut().for_each(numbers_to_floats),
        Value::Object(members) => members.values_mut().for_each(numbers_to_floats),
        _ => {}
    }
}
