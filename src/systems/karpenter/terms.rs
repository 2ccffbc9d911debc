//! An EC2NodeClass's selector terms. They are alternatives, and only AWS knows what they select.

use std::collections::BTreeSet;

use crate::describe::functions::Side;
use crate::json::Json;
use crate::kube::object::Object;
use crate::outcome::forecast::Certainty;

pub const AMI_FAMILY: &str = "spec.amiFamily";
pub const AMI_TERMS: &str = "spec.amiSelectorTerms";

/// The family and version of an alias such as `al2023@latest`, which is always the only term.
pub fn alias<'t>(terms: &'t Json<'_>) -> Option<(&'t str, &'t str)> {
    terms.items().first()?.get("alias").text().split_once('@')
}

pub fn is_pinned_alias(terms: &Json<'_>) -> bool {
    alias(terms).is_some_and(|(_, version)| version != "latest")
}

/// In lower case, as an alias spells it.
pub fn family(class: &Object<'_>) -> String {
    match class.at(AMI_FAMILY).text() {
        "" => alias(class.at(AMI_TERMS))
            .map_or("custom", |(family, _)| family)
            .to_owned(),
        family => family.to_ascii_lowercase(),
    }
}

pub fn ami_family(side: Side<'_>) -> Json<'_> {
    family(side.object).into()
}

/// The ids of a list that is not empty, and whose items all have one.
fn ids<'t>(list: &'t Json<'_>) -> Option<BTreeSet<&'t str>> {
    let mut ids = BTreeSet::new();
    ids.extend(list.items().iter().map(|item| item.get("id").text()));
    (!ids.is_empty() && !ids.contains("")).then_some(ids)
}

fn keeps_all(old: &BTreeSet<&str>, new: &BTreeSet<&str>) -> bool {
    old.iter().all(|id| new.contains(id))
}

/// Pinning `@latest` can name the image that runs, and an added image can be the newer one.
pub fn other_images(old: &Json<'_>, new: &Json<'_>) -> Option<Certainty> {
    let drops_an_id = ids(old)
        .zip(ids(new))
        .is_some_and(|(old, new)| !keeps_all(&old, &new));
    Some(
        if drops_an_id || (is_pinned_alias(old) && is_pinned_alias(new)) {
            Certainty::Likely
        } else {
            Certainty::May
        },
    )
}

pub fn other_groups(old: &Json<'_>, new: &Json<'_>) -> Option<Certainty> {
    Some(match (ids(old), ids(new)) {
        (Some(_), Some(_)) => Certainty::Will,
        _ => Certainty::May,
    })
}

/// More terms select more, which no node minds. Both lists are in the order of the form `set`.
pub fn dropped_term(old: &Json<'_>, new: &Json<'_>) -> Option<Certainty> {
    let mut kept = new.items().iter();
    let are_all_kept = (old.items().iter()).all(|term| kept.any(|other| other == term));
    (!are_all_kept).then_some(Certainty::May)
}

/// The ids that the stored terms select, by the status, and those that the new terms spell out.
fn used_and_named<'a>(side: Side<'a>, status: &str, terms: &str) -> Option<[BTreeSet<&'a str>; 2]> {
    Some([
        ids(side.write.old?.at(status))?,
        ids(side.write.new.at(terms))?,
    ])
}

pub fn names_the_groups_in_use(side: Side<'_>) -> bool {
    used_and_named(
        side,
        "status.securityGroups",
        "spec.securityGroupSelectorTerms",
    )
    .is_some_and(|[used, named]| used.len() == named.len() && keeps_all(&used, &named))
}

pub fn names_the_subnets_in_use(side: Side<'_>) -> bool {
    used_and_named(side, "status.subnets", "spec.subnetSelectorTerms")
        .is_some_and(|[used, named]| keeps_all(&used, &named))
}

pub fn names_the_reservations_in_use(side: Side<'_>) -> bool {
    used_and_named(
        side,
        "status.capacityReservations",
        "spec.capacityReservationSelectorTerms",
    )
    .is_some_and(|[used, named]| keeps_all(&used, &named))
}
