writtenByOthers:
  - field.cattle.io/creatorId
  - provisioning.cattle.io/management-cluster-display-name
kinds:
  - group: provisioning.cattle.io
    kind: Cluster
    kept:
      # Rancher's webhook turns the template into a file and an argument of the API server.
      - ifSet: spec.defaultPodSecurityAdmissionConfigurationTemplateName
        paths: [spec.rkeConfig.machineSelectorFiles, spec.rkeConfig.machineGlobalConfig.kube-apiserver-arg]
