//! A pool's roles say whether it is a control plane.

use crate::checks::gate::GateChecks;

pub const CLUSTER: GateChecks = GateChecks {
    control_planes: |cluster| {
        let pools = cluster.at("spec.rkeConfig.machinePools").items().iter();
        pools
            .filter(|pool| pool.get("etcdRole").is_true() || pool.get("controlPlaneRole").is_true())
            .map(|pool| pool.name())
            .collect()
    },
    ..GateChecks::NONE
};
