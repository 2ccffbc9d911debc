//! What the API server asks of each field of a pod, seen alone.

use super::part::Test::{At, Fields, Holds, Needed, OneOf, Text};
use super::part::{Test, refused};
use crate::json::Json;
use crate::kube::quantity::nanos;
use crate::kube::selector::{is_dns_label, is_dns_name, is_key, is_value};

const LABEL: Test = Text(
    is_dns_label,
    refused!(
        "is no valid name",
        "use up to 63 lower-case letters, digits and inner dashes"
    ),
);
const NAME: Test = Text(
    is_dns_name,
    refused!(
        "is no valid name",
        "use lower-case letters, digits, and inner dashes and dots"
    ),
);
const RELATIVE: Test = Text(
    |path| !path.starts_with('/') && stays_inside(path),
    refused!(
        "starts with / or has a .. in it",
        "use a plain relative path"
    ),
);
const MODE: Test = Holds(
    |mode| mode.count().is_some_and(|mode| mode <= 0o777),
    refused!(
        "is no file mode",
        "write it in octal, as 0644, or in decimal, as 420"
    ),
);
const LABELS: Test = Holds(
    |map| {
        map.members()
            .iter()
            .all(|(key, value)| is_key(key) && is_value(value.text()))
    },
    refused!(
        "has an invalid label",
        "keys and values take up to 63 letters, digits, and inner - _ or ."
    ),
);
const ONE_SOURCE: Test = Holds(
    |value| count_set(value, "") == 1,
    refused!("must have exactly one source", "keep one"),
);
const PORT_RANGE: &str = refused!("is no port number", "use 1 to 65535");
const VARIABLE: Test = Text(
    |name| {
        name.bytes()
            .all(|byte| matches!(byte, b' '..=b'~') && byte != b'=')
    },
    refused!(
        "is no name for a variable",
        "use printable ASCII without =, and give the value in a field of its own"
    ),
);

pub const METADATA: &[Test] = &[Fields(&[
    ("labels", &[LABELS]),
    (
        "annotations",
        &[Holds(
            |map| {
                map.members()
                    .iter()
                    .all(|(key, _)| is_key(&key.to_ascii_lowercase()))
            },
            refused!(
                "has an invalid key",
                "use up to 63 letters, digits, and inner - _ or . after the prefix"
            ),
        )],
    ),
])];

/// The fields that every runner kind passes on to its pods.
pub const SPEC: &[Test] = &[
    Fields(&[
        (
            "dnsPolicy",
            &[OneOf(&[
                "",
                "ClusterFirst",
                "ClusterFirstWithHostNet",
                "Default",
                "None",
            ])],
        ),
        (
            "ephemeralContainers",
            &[Holds(
                |_| false,
                refused!("cannot be part of a new pod", "remove it"),
            )],
        ),
        ("nodeSelector", &[LABELS]),
        ("priorityClassName", &[NAME]),
        (
            "resourceClaims",
            &[
                Fields(&[("name", &[Needed, LABEL])]),
                Holds(
                    |claim| count_set(claim, "name") == 1,
                    refused!("must name either a claim or a template", "set one"),
                ),
            ],
        ),
        ("runtimeClassName", &[NAME]),
        ("tolerations", TOLERATION),
        ("volumes", VOLUME),
    ]),
    Holds(
        |spec| {
            spec.get("dnsPolicy").text() != "None"
                || !spec.at("dnsConfig.nameservers").items().is_empty()
        },
        refused!(
            "has the dnsPolicy None and no dnsConfig.nameservers",
            "add one"
        ),
    ),
];

/// The fields that only a scale set's controller leaves as they are.
pub const WHOLE_SPEC: &[Test] = &[Fields(&[
    ("hostname", &[LABEL]),
    (
        "restartPolicy",
        &[OneOf(&["", "Always", "Never", "OnFailure"])],
    ),
    ("serviceAccountName", ACCOUNT),
    ("subdomain", &[LABEL]),
])];

pub const ACCOUNT: &[Test] = &[NAME];

const TOLERATION: &[Test] = &[
    Fields(&[
        (
            "effect",
            &[OneOf(&["", "NoExecute", "NoSchedule", "PreferNoSchedule"])],
        ),
        (
            "key",
            &[Text(
                is_key,
                refused!("is no valid key of a taint", "give only the key here"),
            )],
        ),
        // Kubernetes 1.35 brings the last two.
        ("operator", &[OneOf(&["", "Equal", "Exists", "Gt", "Lt"])]),
        (
            "value",
            &[Text(
                is_value,
                refused!("is no valid value of a taint", "give only the value here"),
            )],
        ),
    ]),
    Holds(
        |it| match it.get("operator").text() {
            "Exists" => it.get("value").text().is_empty(),
            _ => !it.get("key").text().is_empty(),
        },
        refused!(
            "has the wrong operator",
            "Exists takes no value, and Equal needs a key"
        ),
    ),
    Holds(
        |it| it.get("tolerationSeconds").is_null() || it.get("effect").text() == "NoExecute",
        refused!(
            "has tolerationSeconds without the effect NoExecute",
            "remove them"
        ),
    ),
];

const FILES: (&str, &[Test]) = (
    "items",
    &[Fields(&[
        ("key", &[Needed]),
        ("mode", &[MODE]),
        ("path", &[Needed, RELATIVE]),
    ])],
);
const DEFAULT_MODE: (&str, &[Test]) = ("defaultMode", &[MODE]);
const NAMED_FILES: &[Test] = &[Fields(&[("name", &[Needed]), DEFAULT_MODE, FILES])];
const HOST_PATH_TYPES: &[&str] = &[
    "",
    "BlockDevice",
    "CharDevice",
    "Directory",
    "DirectoryOrCreate",
    "File",
    "FileOrCreate",
    "Socket",
];

const VOLUME: &[Test] = &[
    // A volume without a source becomes an emptyDir.
    Holds(
        |volume| count_set(volume, "name") <= 1,
        refused!("has more than one source", "keep one"),
    ),
    Fields(&[
        ("name", &[Needed, LABEL]),
        ("configMap", NAMED_FILES),
        ("csi", &[Fields(&[("driver", &[Needed])])]),
        (
            "emptyDir",
            &[At(
                "sizeLimit",
                &[Holds(
                    |size| nanos(size).is_none_or(|size| size >= 0),
                    refused!("is negative", "correct it"),
                )],
            )],
        ),
        ("ephemeral", &[At("volumeClaimTemplate.spec", CLAIM)]),
        (
            "hostPath",
            &[Fields(&[
                (
                    "path",
                    &[
                        Needed,
                        Text(stays_inside, refused!("has a .. in it", "use a plain path")),
                    ],
                ),
                ("type", &[OneOf(HOST_PATH_TYPES)]),
            ])],
        ),
        (
            "nfs",
            &[Fields(&[
                (
                    "path",
                    &[
                        Needed,
                        Text(
                            |path| path.starts_with('/'),
                            refused!("is not absolute", "start it with /"),
                        ),
                    ],
                ),
                ("server", &[Needed]),
            ])],
        ),
        (
            "persistentVolumeClaim",
            &[Fields(&[("claimName", &[Needed])])],
        ),
        (
            "projected",
            &[Fields(&[DEFAULT_MODE, ("sources", PROJECTION)])],
        ),
        (
            "secret",
            &[Fields(&[("secretName", &[Needed]), DEFAULT_MODE, FILES])],
        ),
    ]),
];

const PROJECTION: &[Test] = &[
    Holds(
        |source| count_set(source, "") <= 1,
        refused!("has more than one source", "give each an item of its own"),
    ),
    Fields(&[
        ("configMap", NAMED_FILES),
        ("secret", NAMED_FILES),
        (
            "serviceAccountToken",
            &[Fields(&[
                (
                    "expirationSeconds",
                    &[Holds(
                        |seconds| seconds.int() >= Some(600),
                        refused!("is below 600", "raise it"),
                    )],
                ),
                ("path", &[Needed, RELATIVE]),
            ])],
        ),
    ]),
];

/// The spec of a PersistentVolumeClaim.
pub const CLAIM: &[Test] = &[
    Needed,
    Fields(&[
        (
            "accessModes",
            &[
                Needed,
                OneOf(&[
                    "ReadOnlyMany",
                    "ReadWriteMany",
                    "ReadWriteOnce",
                    "ReadWriteOncePod",
                ]),
            ],
        ),
        ("volumeMode", &[OneOf(&["Block", "Filesystem"])]),
    ]),
    Holds(
        |claim| {
            let modes = claim.get("accessModes");
            !modes.holds("ReadWriteOncePod")
                || modes
                    .items()
                    .iter()
                    .all(|mode| mode.text() == "ReadWriteOncePod")
        },
        refused!(
            "has ReadWriteOncePod beside another access mode",
            "keep one"
        ),
    ),
    CLAIM_SIZE,
    CLAIM_CLASS,
];

/// The size that a claim asks for.
pub const CLAIM_SIZE: Test = At(
    "resources.requests.storage",
    &[
        Needed,
        Holds(
            |size| nanos(size).is_none_or(|size| size > 0),
            refused!("is not above 0", "raise it"),
        ),
    ],
);
pub const CLAIM_CLASS: Test = Fields(&[("storageClassName", &[NAME])]);

pub const MOUNT: &[Test] = &[
    Fields(&[
        ("name", &[Needed]),
        ("mountPath", &[Needed]),
        (
            "mountPropagation",
            &[OneOf(&["Bidirectional", "HostToContainer", "None"])],
        ),
        ("subPath", &[RELATIVE]),
        ("subPathExpr", &[RELATIVE]),
    ]),
    Holds(
        |mount| {
            mount.get("subPath").text().is_empty() || mount.get("subPathExpr").text().is_empty()
        },
        refused!("has both subPath and subPathExpr", "keep one"),
    ),
];

const KEY_REFERENCE: &[Test] = &[Fields(&[
    ("name", &[Needed, NAME]),
    (
        "key",
        &[
            Needed,
            Text(
                |key| {
                    key.bytes()
                        .all(|byte| byte.is_ascii_alphanumeric() || b"-._".contains(&byte))
                },
                refused!("is no valid key", "use letters, digits, and - _ or ."),
            ),
        ],
    ),
])];

pub const ENV: &[Test] = &[
    Fields(&[
        ("name", &[Needed, VARIABLE]),
        (
            "valueFrom",
            &[
                ONE_SOURCE,
                Fields(&[
                    ("configMapKeyRef", KEY_REFERENCE),
                    ("secretKeyRef", KEY_REFERENCE),
                    (
                        "fieldRef",
                        &[Fields(&[(
                            "fieldPath",
                            &[
                                Needed,
                                Text(
                                    is_pod_field,
                                    refused!(
                                        "is no field that a variable can read",
                                        "use one such as metadata.name"
                                    ),
                                ),
                            ],
                        )])],
                    ),
                    (
                        "resourceFieldRef",
                        &[Fields(&[(
                            "resource",
                            &[
                                Needed,
                                Text(
                                    is_resource_field,
                                    refused!(
                                        "is no resource that a variable can read",
                                        "use one such as limits.cpu"
                                    ),
                                ),
                            ],
                        )])],
                    ),
                ]),
            ],
        ),
    ]),
    Holds(
        |variable| variable.get("value").text().is_empty() || variable.get("valueFrom").is_null(),
        refused!("has both value and valueFrom", "keep one"),
    ),
];

const REFERENCE: &[Test] = &[Fields(&[("name", &[Needed, NAME])])];

pub const ENV_FROM: &[Test] = &[
    Holds(
        |source| count_set(source, "prefix") == 1,
        refused!(
            "must have either configMapRef or secretRef",
            "give each an item of its own"
        ),
    ),
    Fields(&[
        ("configMapRef", REFERENCE),
        ("prefix", &[VARIABLE]),
        ("secretRef", REFERENCE),
    ]),
];

pub const IMAGE: &[Test] = &[Text(
    |image| image.trim() == image,
    refused!("starts or ends with white space", "remove that"),
)];
pub const PULL_POLICY: &[Test] = &[OneOf(&["", "Always", "IfNotPresent", "Never"])];

const HANDLER: &[Test] = &[Holds(
    |probe| {
        count_set(
            &probe.only(&["exec", "grpc", "httpGet", "sleep", "tcpSocket"]),
            "",
        ) == 1
    },
    refused!(
        "must have exactly one action, such as exec or httpGet",
        "set one"
    ),
)];

/// Without the image, mounts and resources, which can come from elsewhere.
pub const CONTAINER: &[Test] = &[Fields(&[
    ("name", &[LABEL]),
    ("env", ENV),
    ("envFrom", ENV_FROM),
    ("imagePullPolicy", PULL_POLICY),
    ("livenessProbe", HANDLER),
    (
        "ports",
        &[Fields(&[
            (
                "containerPort",
                &[
                    Needed,
                    Holds(|port| matches!(port.int(), Some(1..=65535)), PORT_RANGE),
                ],
            ),
            (
                "hostPort",
                &[Holds(
                    |port| matches!(port.int(), Some(0..=65535)),
                    PORT_RANGE,
                )],
            ),
            (
                "name",
                &[Text(
                    is_port_name,
                    refused!(
                        "is no name for a port",
                        "use up to 15 lower-case letters, digits and single inner dashes"
                    ),
                )],
            ),
            ("protocol", &[OneOf(&["", "SCTP", "TCP", "UDP"])]),
        ])],
    ),
    ("readinessProbe", HANDLER),
    ("startupProbe", HANDLER),
])];

/// How many of a map's members are set, apart from one.
fn count_set(map: &Json<'_>, apart_from: &str) -> usize {
    let members = map.members().iter();
    members
        .filter(|(key, value)| key != apart_from && value.is_set())
        .count()
}

fn stays_inside(path: &str) -> bool {
    path.split('/').all(|step| step != "..")
}

fn is_port_name(name: &str) -> bool {
    name.len() <= 15
        && is_dns_label(name)
        && !name.contains("--")
        && name.bytes().any(|byte| byte.is_ascii_lowercase())
}

fn is_pod_field(path: &str) -> bool {
    let is_entry = |map| {
        path.strip_prefix(map)
            .is_some_and(|rest: &str| rest.ends_with("']"))
    };
    is_entry("metadata.labels['")
        || is_entry("metadata.annotations['")
        || matches!(
            path,
            "metadata.name"
                | "metadata.namespace"
                | "metadata.uid"
                | "spec.host"
                | "spec.nodeName"
                | "spec.serviceAccountName"
                | "status.hostIP"
                | "status.hostIPs"
                | "status.podIP"
                | "status.podIPs"
        )
}

fn is_resource_field(path: &str) -> bool {
    matches!(path.split_once('.'), Some(("limits" | "requests", name)) if is_standard_resource(name))
}

pub fn is_standard_resource(name: &str) -> bool {
    matches!(name, "cpu" | "ephemeral-storage" | "memory") || name.starts_with("hugepages-")
}
