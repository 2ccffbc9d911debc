# A Secret that runner sets name. The members are those sets.
group: ""
kind: Secret
plural: secrets
versions: [v1]
anyVersion: true

shape:
  data: string-map
  stringData: string-map

facts:
  forProxy: {code: is-for-proxy, of: member}

members:
  - name: listener
    unit: listeners
    count: [1]
    inputs: &content
      # As a digest, so that no key is named.
      - {path: data, form: [digest], effect: new-only, certainty: likely}
  - name: runners
    when: forProxy
    unit: runners
    count: [.spec.maxRunners, .status.currentRunners]
    inputs: *content
