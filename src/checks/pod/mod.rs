//! Rule `pod-refused`: pods that a pool's CRD accepts as a template, and the API server refuses.
//!
//! A system says what its controller makes of the template. Each part keeps the path at which the
//! user wrote it. `make e2e STEPS=pods` holds these checks against a real API server.

pub mod fields;
pub mod part;
mod resources;

use std::collections::BTreeSet;

use super::faults::Faults;
use crate::json::Json;
use crate::outcome::config_checks::ConfigCheck;
use part::{Part, refused};

pub struct Pod<'a> {
    pub spec: Part<'a>,
    pub containers: Vec<Container<'a>>,
    /// The volumes that the controller adds.
    pub added_volumes: Vec<&'a str>,
}

pub struct Container<'a> {
    /// Its value is null for a container that the controller adds.
    pub written: Part<'a>,
    pub name: &'a str,
    pub is_init: bool,
    pub is_privileged: bool,
    /// `None` where the controller has a default.
    pub image: Option<Part<'a>>,
    pub mounts: Vec<Part<'a>>,
    /// The volumes that the controller mounts, and where.
    pub added_mounts: Vec<(&'a str, &'a str)>,
    pub requests: Part<'a>,
    pub limits: Part<'a>,
}

impl<'a> Container<'a> {
    pub fn new(written: Part<'a>) -> Self {
        Container {
            name: written.name(),
            is_init: false,
            is_privileged: written.value.at("securityContext.privileged").is_true(),
            image: Some(written.at("image")),
            mounts: written.items("volumeMounts"),
            added_mounts: Vec::new(),
            requests: written.at("resources.requests"),
            limits: written.at("resources.limits"),
            written,
        }
    }

    fn check(&self, volumes: &BTreeSet<&str>, claims: &BTreeSet<&str>, faults: &mut Faults) {
        let written = &self.written;
        written.test(fields::CONTAINER, faults);
        if let Some(image) = &self.image {
            image.test(fields::IMAGE, faults);
            if image.value.text().is_empty() {
                faults.add(ConfigCheck::ContainerImage, &image.path, NO_IMAGE);
            }
        }
        resources::check(&self.requests, &self.limits, faults);
        self.check_mounts(volumes, faults);
        for claim in written.items("resources.claims") {
            if !claims.contains(claim.name()) {
                claim.refuse(
                    refused!("is not among the pod's resourceClaims", "add it there"),
                    faults,
                );
            }
        }
        names(&written.items("ports"), faults);

        let escalation = written.value.at("securityContext.allowPrivilegeEscalation");
        if self.is_privileged && *escalation == Json::Flag(false) {
            let text = refused!("is false in a privileged container", "remove it");
            written
                .at("securityContext.allowPrivilegeEscalation")
                .refuse(text, faults);
        }
        if self.is_init && written.value.get("restartPolicy").text() != "Always" {
            for key in [
                "lifecycle",
                "livenessProbe",
                "readinessProbe",
                "startupProbe",
            ] {
                if written.value.get(key).is_set() {
                    let text = refused!(
                        "is set on an init container that is no sidecar",
                        "remove it, or set restartPolicy: Always"
                    );
                    written.at(key).refuse(text, faults);
                }
            }
        }
    }

    fn check_mounts(&self, volumes: &BTreeSet<&str>, faults: &mut Faults) {
        let mut paths = BTreeSet::new();
        for mount in &self.mounts {
            mount.test(fields::MOUNT, faults);
            let path = mount.value.get("mountPath").text();
            let propagation = mount.value.get("mountPropagation").text();
            let text = if self.added_mounts.iter().any(|(_, added)| *added == path) {
                refused!(
                    "has a mountPath at which the controller mounts a volume too",
                    "choose another"
                )
            } else if !path.is_empty() && !paths.insert(path) {
                refused!("has the mountPath of another mount", "choose another")
            } else if propagation == "Bidirectional" && !self.is_privileged {
                refused!(
                    "is Bidirectional in a container that is not privileged",
                    "use HostToContainer"
                )
            } else {
                continue;
            };
            mount.refuse(text, faults);
        }
        for user in self
            .mounts
            .iter()
            .chain(&self.written.items("volumeDevices"))
        {
            if !user.name().is_empty() && !volumes.contains(user.name()) {
                user.refuse(
                    refused!(
                        "names no volume of the pod",
                        "add the volume, or correct the name"
                    ),
                    faults,
                );
            }
        }
    }
}

pub const NO_IMAGE: &str = "is not set, so the pod is refused unless another webhook fills it in";

impl<'a> Pod<'a> {
    /// The pod as it is written.
    pub fn new(spec: Part<'a>) -> Self {
        let mut containers = Vec::new();
        for (list, is_init) in [("containers", false), ("initContainers", true)] {
            for written in spec.items(list) {
                containers.push(Container {
                    is_init,
                    ..Container::new(written)
                });
            }
        }
        Pod {
            spec,
            containers,
            added_volumes: Vec::new(),
        }
    }

    pub fn check(&self, faults: &mut Faults) {
        let spec = &self.spec;
        spec.test(fields::SPEC, faults);
        let claims = names(&spec.items("resourceClaims"), faults);
        let mut volumes = names(&spec.items("volumes"), faults);
        volumes.extend(self.added_volumes.iter().copied());

        let mut taken = BTreeSet::new();
        for container in &self.containers {
            if container.name.is_empty() || !taken.insert(container.name) {
                let text =
                    "must have a name that no other container has, or every runner pod is refused";
                faults.add(ConfigCheck::PodNames, &container.written.path, text);
            }
            container.check(&volumes, &claims, faults);
        }
        self.check_host_ports(faults);
    }

    /// For a kind whose `resources` beside the containers are the pod's own.
    pub fn check_own_resources(&self, faults: &mut Faults) {
        let resources = self.spec.at("resources");
        resources::check(&resources.at("requests"), &resources.at("limits"), faults);
    }

    fn check_host_ports(&self, faults: &mut Faults) {
        let is_on_host = self.spec.value.get("hostNetwork").is_true();
        let mut taken = BTreeSet::new();
        for (position, container) in self.containers.iter().enumerate() {
            // The API server takes each init container by itself.
            let group = if container.is_init { position + 1 } else { 0 };
            for port in container.written.items("ports") {
                let field = |key| port.value.get(key);
                let own = field("containerPort").int();
                let given = field("hostPort").int().filter(|number| *number != 0);
                let Some(number) = given.or(own.filter(|_| is_on_host)) else {
                    continue;
                };
                let protocol = Some(field("protocol").text()).filter(|it| !it.is_empty());
                let (protocol, address) = (protocol.unwrap_or("TCP"), field("hostIP").text());
                if is_on_host && !container.is_init && own != Some(number) {
                    port.refuse(
                        refused!(
                            "has a hostPort other than its containerPort under hostNetwork",
                            "make them equal"
                        ),
                        faults,
                    );
                } else if !taken.insert(format!("{group} {number} {protocol} {address}")) {
                    port.refuse(
                        refused!(
                            "takes the same port of the host as another",
                            "choose another"
                        ),
                        faults,
                    );
                }
            }
        }
    }
}

/// The names of a list's items, each of which must be there once.
fn names<'a>(items: &[Part<'a>], faults: &mut Faults) -> BTreeSet<&'a str> {
    let mut names = BTreeSet::new();
    for item in items {
        if !item.name().is_empty() && !names.insert(item.name()) {
            item.refuse(refused!("is there twice", "remove or rename one"), faults);
        }
    }
    names
}
