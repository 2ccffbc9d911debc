# A ConfigMap with the certificate of a GitHub server. The members are the sets that name it.
group: ""
kind: ConfigMap
plural: configmaps
versions: [v1]
anyVersion: true

shape:
  data: string-map
  stringData: string-map

members:
  - name: listener
    unit: listeners
    count: [1]
    inputs:
      - {path: data, form: [digest], effect: new-only, certainty: likely}
