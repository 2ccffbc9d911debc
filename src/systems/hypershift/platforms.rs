//! The platform fields that go into a NodePool's machine template.

use super::node_pool::field;
use super::strategy::{Class, Strategy};
use crate::engine::{Certainty, Effect, Input};
use crate::json::Json;
use crate::object::{Object, Write};
use crate::quantity;

pub const JSON_PATCH: &str =
    r#"metadata.annotations["hypershift.openshift.io/kubevirt-vm-jsonpatch"]"#;
pub const TOPOLOGY_SPREAD: &str = r#"metadata.annotations["hypershift.openshift.io/nodepool-supports-kubevirt-topology-spread-constraints"]"#;
const METADATA_TOKENS: &str =
    r#"metadata.annotations["hypershift.openshift.io/ec2-instance-metadata-http-tokens"]"#;
pub const AWS_TAGS: &str = "spec.platform.aws.resourceTags";

/// Machine types, images and zones.
const PRINTABLE: &[&str] = &[
    "spec.platform.aws.ami",
    "spec.platform.aws.instanceType",
    "spec.platform.azure.availabilityZone",
    "spec.platform.azure.vmSize",
    "spec.platform.gcp.image",
    "spec.platform.gcp.machineType",
    "spec.platform.openstack.flavor",
    "spec.platform.openstack.imageName",
    "spec.platform.powervs.systemType",
];
const PLAIN: &[&str] = &[
    "spec.platform.aws.placement",
    "spec.platform.aws.rootVolume",
    "spec.platform.aws.securityGroups",
    "spec.platform.aws.subnet",
    "spec.platform.azure.diagnostics",
    "spec.platform.azure.encryptionAtHost",
    "spec.platform.azure.osDisk",
    "spec.platform.gcp.bootDisk",
    "spec.platform.gcp.networkTags",
    "spec.platform.gcp.onHostMaintenance",
    "spec.platform.gcp.provisioningModel",
    "spec.platform.gcp.serviceAccount",
    "spec.platform.kubevirt.additionalNetworks",
    "spec.platform.kubevirt.hostDevices",
    "spec.platform.kubevirt.networkInterfaceMultiqueue",
    "spec.platform.openstack.additionalPorts",
    "spec.platform.powervs.image",
    "spec.platform.powervs.memoryGiB",
    "spec.platform.powervs.processorType",
    "spec.platform.powervs.processors",
];
/// Failure domains, which only the replacing strategies use.
const ZONES: &[&str] = &[
    "spec.platform.gcp.zone",
    "spec.platform.openstack.availabilityZone",
];

pub fn add_inputs<'a>(pool: &Object<'a>, write: Write<'_, 'a>, inputs: &mut Vec<Input<'a>>) {
    let strategy = Strategy::of(pool);
    let platform = pool.at("spec.platform.type").text();
    let template_if = |applies: bool, path| match field(pool, path) {
        input if applies => for_template(strategy, input),
        input => input,
    };
    let template = |path| template_if(true, path);
    // Only the platforms that some side has a block for can differ.
    let blocks = [write.old.unwrap_or(write.new), write.new].map(|side| side.at("spec.platform"));
    let is_used = |path: &&&'static str| {
        let in_block = path.get("spec.platform.".len()..).unwrap_or_default();
        let mut names = blocks.iter().flat_map(|block| block.members());
        names.any(|(name, _)| in_block.starts_with(name.as_ref()))
    };

    inputs.extend(
        PRINTABLE
            .iter()
            .filter(is_used)
            .map(|path| template(path).printable()),
    );
    inputs.extend(PLAIN.iter().filter(is_used).map(|path| template(path)));
    inputs.extend(
        ZONES
            .iter()
            .map(|path| template_if(strategy.replaces(), path).printable()),
    );
    let has_ami = !pool.at("spec.platform.aws.ami").text().is_empty();
    inputs.extend([
        template("spec.platform.agent.agentLabelSelector").normalised(|selector| {
            selector
                .rewrite(|key, value| {
                    if key == "matchLabels" {
                        value.unless_empty()
                    } else {
                        value.pruned()
                    }
                })
                .unless_empty()
        }),
        template_if(!has_ami, "spec.platform.aws.imageType")
            .normalised(|os| os.when(!matches!(os.text(), "" | "Linux")))
            .printable(),
        template("spec.platform.aws.instanceProfile").weighed(|old, new| {
            let could_be_default = [old.text(), new.text()]
                .concat()
                .ends_with("-worker-profile");
            if could_be_default {
                unless_default(old, new)
            } else {
                Some(Certainty::Will)
            }
        }),
        template_if(platform == "AWS", METADATA_TOKENS)
            .normalised(|tokens| tokens.when(tokens.text() == "required")),
        aws_tags(pool, strategy == Strategy::InPlace, Certainty::Likely),
        template("spec.platform.azure.image")
            .normalised(azure_image)
            .weighed(unless_filled_in),
        template("spec.platform.gcp.subnet").weighed(unless_default),
        template("spec.platform.kubevirt.attachDefaultNetwork")
            .normalised(|flag| flag.when(!flag.is_true())),
        template("spec.platform.kubevirt.compute")
            .normalised(|compute| with_printed_quantities(compute).pruned()),
        template("spec.platform.kubevirt.rootVolume")
            .normalised(|volume| with_printed_quantities(volume).pruned()),
        template("spec.platform.kubevirt.nodeSelector").normalised(|labels| labels.unless_empty()),
        template_if(platform == "KubeVirt", JSON_PATCH),
        template_if(platform == "KubeVirt", TOPOLOGY_SPREAD)
            .normalised(|value| Json::Flag(true).when(value.is_set())),
    ]);
}

pub fn for_template(strategy: Strategy, input: Input<'_>) -> Input<'_> {
    let input = strategy.feeds(Class::Template, Certainty::Will, input);
    if strategy == Strategy::InPlace {
        input.note("an InPlace pool never replaces a machine, so only later ones get this; make a new NodePool to change them all")
    } else {
        input
    }
}

/// Tags are applied to running machines, except to those of an InPlace pool.
pub fn aws_tags<'a>(object: &Object<'a>, is_missed: bool, certainty: Certainty) -> Input<'a> {
    let input = field(object, AWS_TAGS).causes(is_missed.then_some(Effect::NewOnly), certainty);
    input.note("the running machines of an InPlace pool keep their tags")
}

/// For a field whose default admission cannot see: setting it could only spell that out.
pub fn unless_default(old: &Json<'_>, new: &Json<'_>) -> Option<Certainty> {
    Some(if old.is_set() && new.is_set() {
        Certainty::Will
    } else {
        Certainty::May
    })
}

pub fn is_whole_marketplace_image(image: &Json<'_>) -> bool {
    let marketplace = image.get("azureMarketplace");
    ["publisher", "offer", "sku", "version"]
        .iter()
        .all(|key| !marketplace.get(key).text().is_empty())
}

/// The generation only picks the default image.
fn azure_image<'a>(image: &Json<'a>) -> Json<'a> {
    if is_whole_marketplace_image(image) {
        image
            .rewrite(|_, value| value.without(&["imageGeneration"]))
            .pruned()
    } else {
        image.pruned()
    }
}

/// The operator fills in the release's marketplace image, which is the one in use already.
fn unless_filled_in(old: &Json<'_>, new: &Json<'_>) -> Option<Certainty> {
    let has_id = old.get("imageID").is_set() || new.get("imageID").is_set();
    let is_fill = !has_id && is_whole_marketplace_image(old) != is_whole_marketplace_image(new);
    Some(if is_fill {
        Certainty::May
    } else {
        Certainty::Will
    })
}

fn with_printed_quantities<'a>(block: &Json<'a>) -> Json<'a> {
    block.rewrite(|key, value| match key {
        "memory" | "size" => quantity::printed(value),
        _ => with_printed_quantities(value),
    })
}
