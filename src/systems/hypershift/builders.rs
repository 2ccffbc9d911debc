//! What each platform's builder makes of a NodePool's fields. HyperShift hashes the machine
//! template that it returns, so two spellings that build the same template roll nothing.
//!
//! These forms are for the forecast alone, and get values that are already pruned.

use crate::describe::functions::Side;
use crate::json::{self, Json, Plan};
use crate::kube::object::Object;
use crate::outcome::forecast::Certainty;

const GCP_DEFAULT_SCOPES: [&str; 6] = [
    "devstorage.read_only",
    "logging.write",
    "monitoring.write",
    "servicecontrol",
    "service.management.readonly",
    "trace.append",
];

/// The block without the members that `is_ignored` picks, or null if none is left.
fn except<'a>(block: &Json<'a>, is_ignored: &dyn Fn(&str, &Json<'a>) -> bool) -> Json<'a> {
    block
        .rewrite(|key, value| value.when(!is_ignored(key, value)))
        .unless_empty()
}

/// The type defaults only within the block, so a pool without the block is another template.
pub fn aws_root_volume<'a>(volume: &Json<'a>) -> Json<'a> {
    let volume = except(volume, &|key, value| key == "iops" && value.int() < Some(1));
    match volume.get("type") {
        Json::Null => volume.with(&["type"], "gp3".into()),
        _ => volume,
    }
}

/// The market type has a deprecated place in the reservation, and a reservation's id implies one.
pub fn aws_placement<'a>(placement: &Json<'a>) -> Json<'a> {
    let reservation = placement.get("capacityReservation");
    let implies_blocks =
        reservation.get("id").is_set() && placement.get("tenancy").text() != "host";
    let market = [placement, reservation]
        .into_iter()
        .map(|block| block.get("marketType"))
        .find(|market| market.is_set())
        .cloned()
        .unwrap_or_else(|| Json::from("CapacityBlocks").when(implies_blocks));
    let is_spot = market.text() == "Spot";
    placement
        .with(&["marketType"], market)
        .with(&["capacityReservation", "marketType"], Json::Null)
        .with(&["spot"], placement.get("spot").when(is_spot))
        .pruned()
}

/// The builder adds the cluster's own tag anyway, which the operator also writes into the spec.
pub fn aws_own_tags<'a>(tags: &Json<'a>) -> Json<'a> {
    let is_implied = |tag: &Json<'_>| {
        tag.get("key").text().starts_with("kubernetes.io/cluster/")
            && tag.get("value").text() == "owned"
    };
    Json::list(tags.items().iter().filter(|tag| !is_implied(tag)).cloned())
}

pub fn azure_os_disk<'a>(disk: &Json<'a>) -> Json<'a> {
    except(disk, &|key, value| {
        key == "persistence" && value.text() != "Ephemeral"
    })
}

pub fn azure_diagnostics<'a>(diagnostics: &Json<'a>) -> Json<'a> {
    let is_user_managed = diagnostics.get("storageAccountType").text() == "UserManaged";
    except(diagnostics, &|key, _| {
        key == "userManaged" && !is_user_managed
    })
}

/// Without an image of its own, a pool gets the release's, of the second generation by default.
pub fn azure_default_image<'a>(image: &Json<'a>) -> Json<'a> {
    let marketplace = except(image.get("azureMarketplace"), &|key, value| {
        key == "imageGeneration" && value.text() == "Gen2"
    });
    image
        .only(&["imageID"])
        .with(&["azureMarketplace"], marketplace)
        .pruned()
}

pub fn gcp_boot_disk<'a>(disk: &Json<'a>) -> Json<'a> {
    except(disk, &|key, value| match key {
        "diskSizeGB" => matches!(value.int(), Some(0 | 64)),
        "diskType" => value.text() == "pd-balanced",
        _ => false,
    })
}

/// An account without members is still one, so the block stays.
pub fn gcp_service_account<'a>(account: &Json<'a>) -> Json<'a> {
    let scopes = account.get("scopes");
    let names = (scopes.items().iter()).map(|scope| {
        scope
            .text()
            .strip_prefix("https://www.googleapis.com/auth/")
    });
    let is_default = names.eq(GCP_DEFAULT_SCOPES.map(Some));
    account.rewrite(|key, value| value.when(key != "scopes" || !is_default))
}

/// The default is to migrate, except for machines that Google may take away anyway.
pub fn changes_gcp_maintenance(Side { write, .. }: Side<'_>) -> bool {
    let terminates = |pool: &Object<'_>| {
        let gcp = pool.at("spec.platform.gcp");
        match gcp.get("onHostMaintenance").text() {
            "" => matches!(gcp.get("provisioningModel").text(), "Spot" | "Preemptible"),
            behaviour => behaviour == "TERMINATE",
        }
    };
    terminates(write.stored()) != terminates(write.new)
}

pub fn kubevirt_compute<'a>(compute: &Json<'a>) -> Json<'a> {
    except(compute, &|key, value| {
        key == "qosClass" && value.text() != "Guaranteed"
    })
}

/// Only the release's own image is ever cached.
pub fn kubevirt_root_volume<'a>(volume: &Json<'a>) -> Json<'a> {
    except(volume, &|key, value| match key {
        "type" => true,
        "cacheStrategy" => value.get("type").text() != "PVC" || volume.get("diskImage").is_set(),
        _ => false,
    })
}

/// A disk image that is named for the first time can be the release's own.
pub fn unless_release_image(old: &Json<'_>, new: &Json<'_>) -> Option<Certainty> {
    let rest = |volume: &Json<'_>| volume.without(&["diskImage"]).pruned().to_json();
    let is_named_once = old.get("diskImage").is_set() != new.get("diskImage").is_set();
    Some(if is_named_once && rest(old) == rest(new) {
        Certainty::May
    } else {
        Certainty::Will
    })
}

/// The builder lists each device as often as its count says, so neighbours of one name add up.
pub fn kubevirt_devices<'a>(devices: &Json<'a>) -> Json<'a> {
    let is_same =
        |one: &Json<'a>, other: &Json<'a>| one.get("deviceName") == other.get("deviceName");
    Json::list(devices.items().chunk_by(is_same).filter_map(|run| {
        let counts = run
            .iter()
            .map(|device| device.get("count").int().unwrap_or(1));
        Some(
            run.first()?
                .with(&["count"], Json::Int(counts.fold(0, i64::saturating_add))),
        )
    }))
}

/// The operations of a JSON patch, if the text is one.
pub fn patch_operations<'t>(text: &'t Json<'_>) -> Option<Json<'t>> {
    let patch = json::parse(text.text(), Plan::Tree).ok()?;
    matches!(patch, Json::List(_)).then_some(patch)
}

/// The patched template is hashed, so the text's layout does not count.
pub fn other_patch(old: &Json<'_>, new: &Json<'_>) -> Option<Certainty> {
    let operations = |text: &Json<'_>| match text {
        Json::Null => Some("[]".to_owned()),
        _ => patch_operations(text).map(|patch| patch.to_json()),
    };
    match operations(old).zip(operations(new)) {
        Some((before, after)) if before != after => Some(Certainty::Will),
        Some(_) if old.is_set() && new.is_set() => None,
        // A patch that cannot be read stops the pool. Even an empty one has the template decoded
        // anew.
        _ => Some(Certainty::May),
    }
}

/// The builder writes its own description, and of the address pairs it keeps the last address.
pub fn openstack_port<'a>(port: &Json<'a>) -> Json<'a> {
    let built = port.rewrite(|key, value| match key {
        "description" => Json::Null,
        "allowedAddressPairs" => {
            Json::list(value.items().last().map(|pair| pair.only(&["ipAddress"])))
        }
        _ => value.clone(),
    });
    built.unless_empty()
}

/// Just what pruning drops: the empty texts and blocks, each as `true`. Where Go has a pointer,
/// these differ from absent ones.
pub fn blanks<'a>(value: &Json<'a>) -> Json<'a> {
    let within = match value {
        Json::Map(_) => value.rewrite(|_, member| blanks(member)).unless_empty(),
        Json::List(_) => {
            let items = value.each(&blanks);
            return items.when(items.items().iter().any(Json::is_set));
        }
        _ => Json::Null,
    };
    match within {
        Json::Null => Json::Flag(true).when(value.is_set() && value.pruned().is_null()),
        _ => within,
    }
}

pub fn blank_networks<'a>(ports: &Json<'a>) -> Json<'a> {
    blanks(&ports.each(&|port| port.get("network").clone()))
}
