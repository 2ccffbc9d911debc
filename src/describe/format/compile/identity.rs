//! Checks the names of a kind. They end up in webhook rules and in printed commands.

use super::Origin;
use crate::base::problem::Problem;
use crate::base::text::is_object_name;
use crate::describe::format::spec::KindSpec;
use crate::json::path::{item_path, member_path};

pub fn problems(spec: &KindSpec, origin: Origin, at: &str) -> Vec<Problem> {
    let mut problems = Vec::new();
    let mut require = |holds: bool, path: String, rest: &str| {
        problems.extend((!holds).then(|| Problem::at(&path, rest)));
    };
    let key = |key| member_path(at, key);
    let is_label = |name: &str| is_object_name(name) && name.len() <= 63 && !name.contains('.');
    let is_wildcard = origin == Origin::BuiltIn && spec.kind.starts_with('*');
    let is_kind = spec.kind.starts_with(|it: char| it.is_ascii_uppercase())
        && is_label(&spec.kind.to_ascii_lowercase());
    require(
        is_kind || is_wildcard,
        key("kind"),
        "must be a kind's name, such as MachineDeployment",
    );
    require(
        if is_wildcard {
            spec.plural == "*"
        } else {
            is_label(&spec.plural)
        },
        key("plural"),
        "must be a resource name in lower case, such as machinedeployments",
    );
    require(
        !spec.versions.is_empty(),
        key("versions"),
        "must name an API version",
    );
    for (position, version) in spec.versions.iter().enumerate() {
        let rest = "must be an API version without its group, such as v1";
        require(
            is_label(version),
            item_path(&key("versions"), position),
            rest,
        );
    }
    if origin == Origin::BuiltIn {
        return problems;
    }
    // A webhook on every Secret or Role could lock a cluster up, and could see credentials.
    let is_reserved = matches!(
        &*spec.group,
        "" | "core" | "v1" | "rbac.authorization.k8s.io"
    );
    require(
        !is_reserved,
        key("group"),
        "cannot be the core or the RBAC group",
    );
    require(
        is_reserved || is_object_name(&spec.group),
        key("group"),
        "must be an API group without a version, such as cluster.x-k8s.io",
    );
    require(
        spec.members.is_empty(),
        key("members"),
        "is only for built-in kinds",
    );
    require(
        !(spec.pools.is_empty() && spec.finalizers.is_empty()),
        at.to_owned(),
        "needs pools or finalizers, or there is nothing to guard",
    );
    problems
}
