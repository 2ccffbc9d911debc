//! What a class's images offer, and the user data and disks that were chosen for other images.
//!
//! User data can hold secrets, so no message repeats any of it.

use super::terms::{AMI_TERMS, alias, family};
use crate::checks::kubelet;
use crate::json::Json;
use crate::kube::object::Object;
use crate::kube::quantity::nanos;
use crate::outcome::config_checks::ConfigCheck;
use crate::outcome::note::Note;

const OS_LABEL: &str = "kubernetes.io/os";
const ARCH_LABEL: &str = "kubernetes.io/arch";
pub const USER_DATA: &str = "spec.userData";
pub const DISKS: &str = "spec.blockDeviceMappings";
/// In the unit of [`nanos`]: the 20 GiB that Bottlerocket's data disk has by default.
const DEFAULT_DATA_DISK: i128 = (20 << 30) * 1_000_000_000;

/// The labels that have one value on all nodes of a class, with that value. Every family gives one
/// operating system, and a custom one counts as Linux.
pub fn platform(class: &Object<'_>) -> Vec<(&'static str, &'static str)> {
    let of_azure = class.at("spec.imageFamily").text();
    if family(class).starts_with("windows") || of_azure.starts_with("Windows") {
        return vec![(OS_LABEL, "windows"), (ARCH_LABEL, "amd64")];
    }
    let mut labels = vec![(OS_LABEL, "linux")];
    let terms = class.at(AMI_TERMS).items().iter();
    let mut architectures = terms.map(|term| architecture(class, term));
    if let Some(first) = architectures.next().flatten()
        && architectures.all(|other| other == Some(first))
    {
        labels.push((ARCH_LABEL, first));
    }
    labels
}

/// Read from the image's name. The status has the name of an image that is chosen by its id.
fn architecture(class: &Object<'_>, term: &Json<'_>) -> Option<&'static str> {
    const MOST_IMAGES: usize = 30;
    let mut resolved = class.at("status.amis").items().iter().take(MOST_IMAGES);
    let image = resolved.find(|image| image.get("id") == term.get("id"));
    let name = image.unwrap_or(term).name();
    let spellings = [
        ("arm64", "arm64"),
        ("aarch64", "arm64"),
        ("amd64", "amd64"),
        ("x86_64", "amd64"),
    ];
    let found = spellings
        .iter()
        .find(|(spelling, _)| name.contains(spelling));
    found.map(|(_, architecture)| *architecture)
}

pub fn unfit_user_data(class: &Object<'_>) -> Vec<Note> {
    let data = class.at(USER_DATA).text().trim_start();
    let Some(first) = statements(data).next() else {
        return Vec::new();
    };
    let is_for_bottlerocket = first.starts_with("[settings");
    let is_mime = data.starts_with("MIME-Version:") || data.starts_with("Content-Type:");
    let mentions = |text| statements(data).any(|line| line.contains(text));
    let text = match family(class).as_str() {
        "bottlerocket"
            if !could_be_toml(first) || (data.starts_with("#!") && !mentions("settings")) =>
        {
            "is not TOML, which Bottlerocket needs, so every launch fails; write [settings] tables, and run a script in a bootstrap container"
        }
        "bottlerocket" if statements(data).any(is_folded_table) => {
            "has a table's heading and more on one line, which is not TOML, so every launch fails; in YAML, begin the text with | in place of >"
        }
        "bottlerocket" if !mentions("settings") => {
            "has nothing under [settings], and Bottlerocket reads nothing else; write Bottlerocket's own settings, such as [settings.kubernetes]"
        }
        "al2" | "al2023" if is_for_bottlerocket || first.starts_with("<powershell>") => {
            "is written for another image family, so Amazon Linux cannot run it; write a shell script or a MIME archive"
        }
        "al2" | "al2023" if data.starts_with("#cloud-config") => {
            "is a bare cloud-config, which Karpenter does not hand to cloud-init as one; put it in a MIME archive, as a part of the type text/cloud-config"
        }
        "al2" | "al2023" if is_mime && has_content_among_headers(data) => {
            "has a MIME part without an empty line after its headers, so the archive cannot be read and no node starts; add that line"
        }
        "al2" if mentions("node.eks.aws") => {
            "holds a NodeConfig, which only AL2023 reads, so its settings are lost; use that family, or spec.kubelet"
        }
        "al2023" if mentions("/etc/eks/bootstrap.sh") => {
            "calls /etc/eks/bootstrap.sh, which only fails on AL2023, so its arguments are lost; use spec.kubelet or a NodeConfig"
        }
        name if name.starts_with("windows")
            && (is_for_bottlerocket || is_mime || data.starts_with("#!/")) =>
        {
            "is written for Linux, but Karpenter runs it as PowerShell before the node joins; write PowerShell commands"
        }
        _ => return Vec::new(),
    };
    vec![Note::at(ConfigCheck::UserData, USER_DATA, text)]
}

/// Labels that a script or a NodeConfig passes to the kubelet.
pub fn refused_labels(class: &Object<'_>) -> Vec<Note> {
    let refused = statements(class.at(USER_DATA).text()).find_map(|line| {
        let (_, rest) = line.split_once("--node-labels=")?;
        let labels = rest
            .trim_start_matches(['"', '\''])
            .split([' ', '"', '\''])
            .next()?;
        kubelet::refused_label(USER_DATA, labels)
    });
    Vec::from_iter(refused)
}

/// The lines that are neither empty nor comments.
fn statements(data: &str) -> impl Iterator<Item = &str> {
    let lines = data.split('\n').map(str::trim_ascii);
    lines.filter(|line| !line.is_empty() && !line.starts_with('#'))
}

fn is_folded_table(line: &str) -> bool {
    let heading = line
        .strip_prefix("[settings")
        .and_then(|it| it.split_once("] "));
    heading.is_some_and(|(_, rest)| !rest.trim_ascii().starts_with('#'))
}

/// Whether a script, a YAML document or a boundary follows a header at once.
fn has_content_among_headers(archive: &str) -> bool {
    let lines = archive.split('\n');
    let mut pairs = lines.clone().zip(lines.skip(1));
    pairs.any(|(line, next)| {
        line.starts_with("Content-Type:") && (next.starts_with("#!") || next.starts_with("--"))
    })
}

/// TOML begins with a table or an assignment. This tells it from scripts, YAML and MIME, and does
/// not validate it.
fn could_be_toml(line: &str) -> bool {
    let is_key = |key: &str| key.contains(['"', '\'']) || !key.trim_ascii().contains([' ', ':']);
    line.starts_with('[') || line.split_once('=').is_some_and(|(key, _)| is_key(key))
}

/// How the names of AWS's own images begin, and their family.
const IMAGE_NAMES: [(&str, &str); 6] = [
    ("amazon-eks-node-al2023-", "al2023"),
    ("amazon-eks-node-1.", "al2"),
    ("amazon-eks-arm64-node-", "al2"),
    ("amazon-eks-gpu-node-", "al2"),
    ("bottlerocket-aws-k8s-", "bottlerocket"),
    ("Windows_Server-", "windows"),
];

/// An alias is checked by the CRD, and an id tells nothing. Only a name shows what an image is.
pub fn unfit_images(class: &Object<'_>) -> Vec<Note> {
    let own = family(class);
    let own = if own.starts_with("windows") {
        "windows"
    } else {
        &own
    };
    let flaw = |term: &Json<'_>| {
        let name = term.name();
        let known = IMAGE_NAMES
            .iter()
            .find(|(start, _)| name.starts_with(start));
        if known.is_some_and(|(_, family)| own != *family && own != "custom") {
            Some(
                "names an image of another family than spec.amiFamily, so nodes get user data that they cannot read and never join; set the image's family",
            )
        } else if (known.is_some() || name.starts_with("amazon-eks-node-")) && !name.contains("1.")
        {
            Some(
                "has a name without a Kubernetes version, so the newest image of any version is chosen; put the cluster's version in the name, or use an alias",
            )
        } else {
            None
        }
    };
    let text = class.at(AMI_TERMS).items().iter().find_map(flaw);
    Vec::from_iter(text.map(|text| Note::at(ConfigCheck::ImageName, AMI_TERMS, text)))
}

/// A disk that is sized, while images and pods go to another one.
pub fn unused_disk(class: &Object<'_>) -> Vec<Note> {
    let disks = class.at(DISKS).items();
    let device = |name| disks.iter().find(|it| it.get("deviceName").text() == name);
    let size = |name| nanos(device(name)?.at("ebs.volumeSize"));
    let is_root = |disk: &Json<'_>| disk.get("rootVolume").is_true();
    // User data can mount a second disk, and an image of one's own can have another root device.
    let lacks = |root| {
        !disks.is_empty()
            && device(root).is_none()
            && !disks.iter().any(is_root)
            && class.at(USER_DATA).text().is_empty()
            && alias(class.at(AMI_TERMS)).is_some()
    };
    let (system, right) = match family(class).as_str() {
        "bottlerocket" if device("/dev/xvda").is_some_and(is_root) => {
            let text = "has rootVolume on /dev/xvda, so Karpenter plans pods' storage by Bottlerocket's system disk, and they may not fit; move rootVolume to /dev/xvdb";
            return vec![Note::at(ConfigCheck::UnusedDisk, DISKS, text)];
        }
        "bottlerocket" if size("/dev/xvda") > size("/dev/xvdb").max(Some(DEFAULT_DATA_DISK)) => {
            ("Bottlerocket", "/dev/xvdb")
        }
        "al2" | "al2023" if lacks("/dev/xvda") => ("Amazon Linux", "/dev/xvda"),
        name if name.starts_with("windows") && lacks("/dev/sda1") => ("Windows", "/dev/sda1"),
        _ => return Vec::new(),
    };
    let text = format!(
        "sizes a disk that stays unused, because {system} keeps images and pods on {right}; give the size to that device"
    );
    vec![Note::at(ConfigCheck::UnusedDisk, DISKS, &text)]
}
