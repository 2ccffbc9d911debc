.PHONY: push reproducible lint-workflows

# oras is installed only where neither it nor kwctl is at hand.
push: annotated-policy.wasm
	command -v kwctl >/dev/null || command -v oras >/dev/null || \
	  PATH="$$(scripts/conda-env oras oras=1.2.3):$$PATH" && \
	$(CARGO) run --quiet --package xtask -- push $< policy-metadata.yml "$(REGISTRY)" $(if $(PLAIN_HTTP),--plain-http)

reproducible: annotated-policy.wasm
	xtask/check-reproducible

lint-workflows:
	tools=$$(scripts/conda-env workflows actionlint=1.7.12 shellcheck) && \
	PATH="$$tools:$$PATH" actionlint .github/workflows/*.yml
