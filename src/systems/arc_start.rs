//! What keeps a runner of either ARC API from working, though its pod is accepted.

use crate::checks::faults::Faults;
use crate::checks::pod::part::Part;
use crate::json::Json;
use crate::kube::object::Object;
use crate::outcome::config_checks::ConfigCheck;

/// The container hook names a job's pod after this much of the runner's.
const HOOK_NAME_CHARS: usize = 54;

/// Other images often have an entrypoint, so only GitHub's own is known to need a command.
pub fn stock_image(image: &Part<'_>, container: &Json<'_>, faults: &mut Faults) {
    let reference = image.value.text().split('@').next().unwrap_or_default();
    // A pull-through cache puts its own address in front.
    let tag = reference.split_once("ghcr.io/actions/actions-runner");
    let is_stock = tag.is_some_and(|(_, tag)| tag.is_empty() || tag.starts_with(':'));
    if is_stock
        && ["command", "args"]
            .iter()
            .all(|key| container.get(key).items().is_empty())
    {
        let text = "starts no runner by itself, so each pod exits at once; give its container command: [/home/runner/run.sh]";
        faults.add(ConfigCheck::RunnerCommand, &image.path, text);
    }
}

/// For kubernetes mode. `infix_chars` lie between the pool's name and the random end of a pod's.
pub fn hook_pod_name(
    pool: &Object<'_>,
    infix_chars: usize,
    text: &'static str,
    faults: &mut Faults,
) {
    if pool.name().len() + infix_chars >= HOOK_NAME_CHARS {
        faults.add(ConfigCheck::JobPodName, "metadata.name", text);
    }
}

/// The text for [`hook_pod_name`], with the longest name that still works.
macro_rules! too_long_for_hook {
    ($longest:literal) => {
        concat!("has over ", $longest, " characters, so in kubernetes mode all job pods get one name, and parallel jobs fail; shorten it")
    };
}
pub(super) use too_long_for_hook;
