lookups: [clusters.provisioning.cattle.io]
