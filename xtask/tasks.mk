.PHONY: push dist package reproducible lint-workflows

# Helm and oras are installed only where they are missing, and oras only without kwctl.
push: annotated-policy.wasm
	command -v helm >/dev/null || PATH="$$(scripts/conda-env helm kubernetes-helm=4.2.0):$$PATH"; \
	command -v kwctl >/dev/null || command -v oras >/dev/null || \
	  PATH="$$(scripts/conda-env oras oras=1.2.3):$$PATH" && \
	$(CARGO) run --quiet --package xtask -- push $< policy-metadata.yml deploy/chart "$(REGISTRY)" $(if $(PLAIN_HTTP),--plain-http)

dist: annotated-policy.wasm
	$(CARGO) build --locked --release --package poolwarden-cli
	xtask/dist $(TARGET_DIR)/release

# Each crate builds only against those before it, so they are packed together.
package:
	$(CARGO) package --locked --package poolwarden-json --package poolwarden --package poolwarden-cli $(PACKAGE_FLAGS)

reproducible: annotated-policy.wasm
	xtask/check-reproducible

lint-workflows:
	tools=$$(scripts/conda-env workflows actionlint=1.7.12 shellcheck) && \
	PATH="$$tools:$$PATH" actionlint .github/workflows/*.yml
