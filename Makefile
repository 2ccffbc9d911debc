CARGO := scripts/with-rust cargo
TARGET_DIR := $(or $(CARGO_TARGET_DIR),target)
MODULE := $(TARGET_DIR)/wasm32-unknown-unknown/module/poolwarden.wasm
CARGO_TOOLS := $(abspath $(or $(POOLWARDEN_TOOLS),.tools))/cargo
WITH_CARGO_TOOLS := PATH="$$PATH:$(CARGO_TOOLS)/bin"

.DEFAULT_GOAL := annotated-policy.wasm
.PHONY: run test scheduled lint lint-shell generate crd-defaults FORCE

# Cargo knows best what is stale, so it is always asked.
$(MODULE): FORCE
	scripts/build-module --locked --package poolwarden --features wapc

annotated-policy.wasm: $(MODULE) policy-metadata.yml
	$(CARGO) run --package xtask -- annotate $(MODULE) policy-metadata.yml $@

run: annotated-policy.wasm
	@echo "Building the wasm host. The first time, wasmtime takes some minutes."
	$(CARGO) run --package poolwarden-e2e --bin tour

# The ignored tests are those that need upstream's manifests and vectors.
TEST_FLAGS := $(if $(POOLWARDEN_UPSTREAM),-- --include-ignored)
# The wasm host is tested by itself. Beside the other packages, its dependencies would get more
# features, and `make run` would compile wasmtime a second time. The benchmark has no tests.
test: annotated-policy.wasm
	$(CARGO) test --workspace --exclude poolwarden-e2e --exclude poolwarden-bench $(TEST_FLAGS)
	$(CARGO) test --package poolwarden-e2e $(TEST_FLAGS)

# The checks that take too long for every change. A workflow runs them daily.
scheduled: load e2e-controllers e2e-rollouts fuzz package lint-fuzz lint-bench lint-conformance

generate:
	$(CARGO) run --quiet --package xtask -- generate

# cli/src/admission/server/README.md says what these are. It needs POOLWARDEN_UPSTREAM.
crd-defaults:
	POOLWARDEN_RECORD_DEFAULTS=1 $(CARGO) test --package poolwarden-cli --test offline -- --ignored crd_defaults

lint:
	$(CARGO) fmt --all --check
	$(CARGO) fmt --check --manifest-path fuzz/Cargo.toml
	$(CARGO) fmt --all --check $(BASELINE_MANIFEST)
	$(CARGO) clippy --workspace --all-targets -- --deny warnings
	$(CARGO) clippy --target wasm32-unknown-unknown --package poolwarden --features wapc --all-targets -- --deny warnings
	$(CARGO) run --quiet --package xtask -- generate --check

lint-shell:
	tools=$$(scripts/conda-env shell shellcheck) && \
	"$$tools/shellcheck" $$(git grep --files-with-matches '^#!/usr/bin/env bash')

# Installs a subcommand of Cargo where it is missing.
tool-%: FORCE
	$(WITH_CARGO_TOOLS) command -v $* || $(CARGO) install --debug --locked --root $(CARGO_TOOLS) $*

include e2e-tests/tasks.mk xtask/tasks.mk web/tasks.mk bench/tasks.mk fuzz/tasks.mk conformance/tasks.mk
