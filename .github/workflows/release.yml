name: Release

on:
  push:
    tags: ["v*"]

permissions: {}

jobs:
  release:
    runs-on: ubuntu-24.04
    permissions:
      contents: write # the GitHub release
      packages: write # the push
      id-token: write # keyless signing
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2

      - name: Check that the tag is the module's version
        run: |
          grep --line-regexp --fixed-strings "  io.kubewarden.policy.version: ${GITHUB_REF_NAME#v}" policy-metadata.yml

      - name: Install the release tools
        run: scripts/conda-env release oras=1.2.3 cosign=3.0.4 kubernetes-helm=4.2.0 >>"$GITHUB_PATH"

      - name: Build and test
        run: make test e2e reproducible package dist

      - name: Write the SBOM
        run: scripts/with-rust cargo run --quiet --package xtask -- sbom >sbom.spdx.json

      - name: Push
        env:
          REGISTRY: ${{ vars.REGISTRY }}
          LOGIN: ${{ vars.REGISTRY_USER || github.actor }}
          TOKEN: ${{ secrets.REGISTRY_TOKEN || github.token }}
        run: |
          registry="${REGISTRY:?set the repository variable REGISTRY}"
          oras login "${registry%%/*}" --username "$LOGIN" --password-stdin <<<"$TOKEN"
          make push REGISTRY="$registry"
          digest=$(oras resolve "$registry/poolwarden:$GITHUB_REF_NAME")
          echo "MODULE_REFERENCE=$registry/poolwarden@$digest" >>"$GITHUB_ENV"

      # Kubewarden refuses an artifact with a second layer, so the SBOM is an attestation.
      - name: Sign, and attach the SBOM
        run: |
          cosign sign --yes --new-bundle-format=false --use-signing-config=false "$MODULE_REFERENCE"
          cosign attest --yes --type spdxjson --predicate sbom.spdx.json "$MODULE_REFERENCE"

      - name: Make the GitHub release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh release create "$GITHUB_REF_NAME" --verify-tag --notes "registry://$MODULE_REFERENCE" \
            annotated-policy.wasm sbom.spdx.json settings.schema.json dist/*.tar.gz
