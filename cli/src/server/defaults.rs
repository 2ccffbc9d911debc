//! The constants that a server puts in for absent fields.

use serde_json::Value;

use super::counterpart;

/// The end of a mapping's path (lists are looked through), a key in it, and its value as JSON.
type Row = (&'static str, &'static str, &'static str);

/// ARC's CRDs inherit these from the Pod types.
const POD: &[Row] = &[
    (".ports", "protocol", r#""TCP""#),
    (".grpc", "service", r#""""#),
    (".fileKeyRef", "optional", "false"),
    (".azureDisk", "fsType", r#""ext4""#),
    (".azureDisk", "readOnly", "false"),
    (".iscsi", "iscsiInterface", r#""default""#),
    (".rbd", "keyring", r#""/etc/ceph/keyring""#),
    (".rbd", "pool", r#""rbd""#),
    (".rbd", "user", r#""admin""#),
    (".scaleIO", "fsType", r#""xfs""#),
    (".scaleIO", "storageMode", r#""ThinProvisioned""#),
];

const NODE_POOL: &[Row] = &[
    ("$.spec", "arch", r#""amd64""#),
    (".management", "autoRepair", "false"),
    (
        ".management",
        "replace",
        r#"{"strategy":"RollingUpdate","rollingUpdate":{"maxSurge":1,"maxUnavailable":0}}"#,
    ),
    (".azure", "encryptionAtHost", r#""Enabled""#),
    (".azure.diagnostics", "storageAccountType", r#""Disabled""#),
    (".azureMarketplace", "imageGeneration", r#""Gen2""#),
    (".kubevirt", "attachDefaultNetwork", "true"),
    (".kubevirt", "compute", r#"{"cores":2,"memory":"8Gi"}"#),
    (".kubevirt", "networkInterfaceMultiqueue", r#""Enable""#),
    (
        ".kubevirt",
        "rootVolume",
        r#"{"type":"Persistent","persistent":{"size":"32Gi"}}"#,
    ),
    (".kubevirt.compute", "memory", r#""8Gi""#),
    (".kubevirt.compute", "qosClass", r#""Burstable""#),
    (".kubevirt.hostDevices", "count", "1"),
    (".kubevirt.rootVolume", "type", r#""Persistent""#),
    (".kubevirt.rootVolume.cacheStrategy", "type", r#""None""#),
    (".kubevirt.rootVolume.persistent", "size", r#""32Gi""#),
    (".powervs", "imageDeletePolicy", r#""delete""#),
    (".powervs", "memoryGiB", "32"),
    (".powervs", "processorType", r#""shared""#),
    (".powervs", "processors", r#""0.5""#),
    (".powervs", "storageType", r#""tier1""#),
    (".powervs", "systemType", r#""s922""#),
];

/// Only those that reach the nodes.
const HOSTED_CLUSTER: &[Row] = &[
    ("$.spec", "networking", "{}"),
    (
        "$.spec.networking",
        "clusterNetwork",
        r#"[{"cidr":"10.132.0.0/14"}]"#,
    ),
    ("$.spec.networking", "networkType", r#""OVNKubernetes""#),
    (
        "$.spec.networking",
        "serviceNetwork",
        r#"[{"cidr":"172.31.0.0/16"}]"#,
    ),
    (".platform.aws", "endpointAccess", r#""Public""#),
];

/// Only those that reach the nodes. A Shoot without workers gets none of them.
const SHOOT: &[Row] = &[
    ("$.spec.kubernetes", "kubeProxy", "{}"),
    ("$.spec.kubernetes.kubeProxy", "enabled", "true"),
    ("$.spec.kubernetes.kubeProxy", "mode", r#""IPTables""#),
    ("$.spec.kubernetes", "kubelet", "{}"),
    (".kubernetes.kubelet", "failSwapOn", "true"),
    (
        "$.spec.kubernetes.kubelet",
        "imageGCHighThresholdPercent",
        "50",
    ),
    (
        "$.spec.kubernetes.kubelet",
        "imageGCLowThresholdPercent",
        "40",
    ),
    ("$.spec.kubernetes.kubelet", "imageMaximumGCAge", r#""0s""#),
    (
        "$.spec.kubernetes.kubelet",
        "imageMinimumGCAge",
        r#""2m0s""#,
    ),
    ("$.spec.kubernetes.kubelet", "serializeImagePulls", "true"),
    ("$.spec.kubernetes.kubelet", "kubeReserved", "{}"),
    ("$.spec.kubernetes.kubelet.kubeReserved", "cpu", r#""80m""#),
    (
        "$.spec.kubernetes.kubelet.kubeReserved",
        "memory",
        r#""1Gi""#,
    ),
    ("$.spec.kubernetes.kubelet.kubeReserved", "pid", r#""20k""#),
    (".provider.workers", "cri", r#"{"name":"containerd"}"#),
    (
        ".provider.workers",
        "updateStrategy",
        r#""AutoRollingUpdate""#,
    ),
];

/// Fills in the defaults, except those that `live` shows its server not to have.
/// Tells whether there was any to fill in.
pub(super) fn fill(kind: &str, object: &mut Value, live: Option<&Value>) -> bool {
    let table = match kind {
        "AutoscalingRunnerSet"
        | "Runner"
        | "RunnerDeployment"
        | "RunnerReplicaSet"
        | "RunnerSet" => POD,
        "NodePool" => NODE_POOL,
        "HostedCluster" => HOSTED_CLUSTER,
        "Shoot" if object["spec"]["provider"]["workers"].get(0).is_some() => SHOOT,
        _ => return false,
    };
    let mut filler = Filler {
        table,
        path: "$.spec".into(),
        has_filled: false,
    };
    if kind == "Shoot" {
        super::shoot::derive_kubelet_defaults(object);
    }
    if let Some(spec) = object.get_mut("spec") {
        filler.visit(spec, live.and_then(|live| live.get("spec")));
    }
    filler.has_filled
}

struct Filler {
    table: &'static [Row],
    path: String,
    has_filled: bool,
}

impl Filler {
    fn visit(&mut self, value: &mut Value, live: Option<&Value>) {
        match value {
            Value::Array(items) => {
                for (index, item) in items.iter_mut().enumerate() {
                    let live = live.and_then(|live| counterpart(live, index, item));
                    self.visit(item, live);
                }
            }
            Value::Object(fields) => {
                for &(_, key, json) in self
                    .table
                    .iter()
                    .filter(|(parent, ..)| self.path.ends_with(parent))
                {
                    let server_has_it = live.is_none_or(|live| live.get(key).is_some());
                    if server_has_it && fields.get(key).is_none_or(Value::is_null) {
                        fields.insert(key.into(), serde_json::from_str(json).unwrap_or_default());
                        self.has_filled = true;
                    }
                }
                for (key, child) in fields {
                    let length = self.path.len();
                    self.path.extend([".", key]);
                    self.visit(child, live.and_then(|live| live.get(key)));
                    self.path.truncate(length);
                }
            }
            _ => {}
        }
    }
}
