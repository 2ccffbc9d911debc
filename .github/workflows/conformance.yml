name: Conformance

# A failure means that upstream has moved: docs/develop/conformance.md says what to do.
on:
  schedule:
    - cron: "23 4 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  newest-release:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        include:
          - system: arc-runner-deployments
            modules: github.com/actions/actions-runner-controller@latest
          - system: cluster-api
            modules: sigs.k8s.io/cluster-api@latest
          - system: gardener
            modules: github.com/gardener/gardener@latest github.com/gardener/gardener-extension-provider-openstack@latest
          - system: hypershift
            modules: github.com/openshift/hypershift@latest github.com/openshift/hypershift/api@latest
          - system: karpenter
            modules: sigs.k8s.io/karpenter@latest github.com/aws/karpenter-provider-aws@latest
    env:
      SYSTEM: ${{ matrix.system }}
      MODULES: ${{ matrix.modules }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
      - uses: actions/setup-go@v5
        with:
          go-version: stable
          cache: false

      - name: Move the oracle to upstream's newest release
        working-directory: conformance/oracles/${{ matrix.system }}
        run: |
          xargs go get . <<<"$MODULES"
          go vet .

      - name: Record afresh, with other sampled edits each week
        run: make conformance-record SEED="$GITHUB_RUN_NUMBER"

      - name: Replay
        run: make conformance

      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: ${{ matrix.system }}
          path: conformance/records/${{ matrix.system }}.jsonl

  # No Go module has this controller, so the job can only notice that the record is behind.
  arc-scale-sets:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false

      - name: Check that the record is of the newest minor release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          recorded=$(head -n 1 conformance/records/arc-scale-sets.jsonl | jq --raw-output '.upstream[]')
          newest=$(gh release list --repo actions/actions-runner-controller --exclude-pre-releases --json tagName \
            --jq 'map(.tagName | select(startswith("gha-runner-scale-set-")))[0]')
          echo "Recorded: $recorded. Newest: $newest."
          test "${recorded%.*}" = "${newest%.*}"
