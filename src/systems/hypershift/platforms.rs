//! The forms and weighers of single platforms' fields.

use crate::describe::functions::unless_default;
use crate::json::Json;
use crate::kube::quantity;
use crate::outcome::forecast::Certainty;

/// Without a profile, AWS machines get `<infraID>-worker-profile`.
pub fn unless_default_profile(old: &Json<'_>, new: &Json<'_>) -> Option<Certainty> {
    if [old.text(), new.text()]
        .concat()
        .ends_with("-worker-profile")
    {
        unless_default(old, new)
    } else {
        Some(Certainty::Will)
    }
}

pub fn is_whole_marketplace_image(image: &Json<'_>) -> bool {
    let marketplace = image.get("azureMarketplace");
    ["publisher", "offer", "sku", "version"]
        .iter()
        .all(|key| !marketplace.get(key).text().is_empty())
}

/// The generation only picks the default image.
pub fn azure_image<'a>(image: &Json<'a>) -> Json<'a> {
    if is_whole_marketplace_image(image) {
        image
            .rewrite(|_, value| value.without(&["imageGeneration"]))
            .pruned()
    } else {
        image.pruned()
    }
}

/// The operator fills in the release's marketplace image, which is the one in use already.
pub fn unless_filled_in(old: &Json<'_>, new: &Json<'_>) -> Option<Certainty> {
    let has_id = old.get("imageID").is_set() || new.get("imageID").is_set();
    let is_fill = !has_id && is_whole_marketplace_image(old) != is_whole_marketplace_image(new);
    Some(if is_fill {
        Certainty::May
    } else {
        Certainty::Will
    })
}

pub fn kubevirt_quantities<'a>(block: &Json<'a>) -> Json<'a> {
    block.rewrite(|key, value| match key {
        "memory" | "size" => quantity::printed(value),
        _ => kubevirt_quantities(value),
    })
}
