# A seed of the targets `kinds` and `growth`: settings that use the whole format, an old object and a new one.
approval: {minAffected: 1}
kinds:
  - group: example.com
    kind: Fleet
    plural: fleets
    versions: [v1]
    managed: {ownedBy: example.com}
    rollingAnnotations: [example.com/]
    finalizers: [{name: example.com/drain, leak: machines stay behind}]
    shape: {"spec.groups[].zones": string-list, spec.version: string}
    facts:
      paused: {path: spec.paused, is: [true]}
      old: {path: spec.version, versionBelow: "1.34"}
      busy: {any: [{path: status.size, above: 0, of: old}, {changed: [spec.version]}]}
      plain: {all: [{not: paused}, {path: .image, form: [image-tag], set: true}]}
    effects:
      update:
        - {when: old, effect: in-place, certainty: likely, note: old versions keep their machines}
        - {effect: replace}
    pools:
      - name: control
        when: {path: spec.control, set: true}
        unit: runners
        count: [{path: spec.control.size, default: 1}, status.size, 2]
        holds: [{when: paused, text: until the pause ends}]
        notes: [{effect: replace, when: busy, text: jobs finish first}]
        inputs:
          - {path: spec.version, form: [minor], effect: update, print: true}
          - {path: spec.control.image, else: spec.image, form: [trimmed], effect: replace}
          - {path: spec.control.selector, form: [label-selector], twin: [pruned], effect: replace}
          - {path: 'metadata.annotations["example.com/restart"]', weigh: newly-set, effect: restart, timing: now}
          - {fact: old, name: old, shownAt: [spec.version], effect: replace, since: 2}
          - {path: spec.off, weigh: turned-on, effect: remove, gated: false}
      - each: spec.groups
        nameAt: id
        inherit: {.limits: spec.limits}
        count: [.size]
        inputs:
          - {path: .image, when: plain, form: [image-tag], effect: update, print: true}
          - {path: .script, else: spec.image, effect: replace, print: true}
          - {path: .zones, form: [set], weigh: swap-is-likely, effect: replace}
          - {path: .limits, form: [only: [cpu, memory], values: [amount]], weigh: unless-default, effect: replace}
          - {path: ".disks[root].size", form: [printed], effect: new-only, note: only new disks grow}
          - {path: .disks, form: [items: [without: [size], zero-is-absent], by-name, digest], effect: replace, retired: true}
          - {path: [.mode, ".zones[0]"], form: [text, drop: [auto], keep: [fast], as: set], effect: replace, certainty: may}
          - {path: metadata.labels, form: [labels], effect: restart, hashed: false}
---
apiVersion: example.com/v1
kind: Fleet
metadata: {name: shop, namespace: retail, finalizers: [example.com/drain], labels: {team: web}}
spec:
  version: 1.33.4
  image: registry.example.com/node:1
  limits: {cpu: "1", memory: 1Gi}
  control: {size: 3, selector: {matchLabels: {role: control}}}
  groups:
    - {id: web, size: 4, image: "node:1", mode: auto, zones: [a, b], disks: [{name: root, size: 50Gi}]}
    - {id: batch, size: 2, limits: {memory: 4Gi}}
status: {size: 9}
---
apiVersion: example.com/v1
kind: Fleet
metadata: {name: shop, namespace: retail, labels: {team: shop}, annotations: {example.com/restart: now}}
spec:
  version: 1.34.1
  paused: false
  image: registry.example.com/node:2
  limits: {cpu: 1000m, memory: 2Gi}
  control: {size: 3, selector: {matchLabels: {role: control}, matchExpressions: []}}
  groups:
    - {id: web, size: 4, image: "node:2", mode: fast, zones: [b, c], disks: [{name: root, size: 80Gi, shared: false}]}
    - {id: search, size: 2}
status: {size: 9}
