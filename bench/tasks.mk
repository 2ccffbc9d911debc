.PHONY: check-cost bench bench-server bench-profile lint-bench

# It has the wasm host's features and profile, so Cargo reuses that build of wasmtime.
BENCH := $(CARGO) run --quiet --package poolwarden-bench
# A module calls into wasmtime for every copy of memory, so timing it needs wasmtime optimised.
TIMED_BENCH := $(BENCH) --config bench/wasmtime.toml

BASELINE_MANIFEST := --manifest-path bench/baselines/Cargo.toml
BASELINE_DIR := $(TARGET_DIR)/baselines
BASELINES := $(BASELINE_DIR)/usual.wasm $(BASELINE_DIR)/accept.wasm

# Kubewarden's policy-server takes only annotated modules, and any metadata will do.
$(BASELINE_DIR)/%.wasm: FORCE
	scripts/build-module $(BASELINE_MANIFEST) --target-dir $(BASELINE_DIR) --locked --package $*
	$(CARGO) run --quiet --package xtask -- annotate \
	  $(BASELINE_DIR)/wasm32-unknown-unknown/module/$*.wasm policy-metadata.yml $@

# Checks the targets that do not depend on the machine.
check-cost: annotated-policy.wasm
	$(BENCH) -- check $<

bench: annotated-policy.wasm $(BASELINES)
	$(TIMED_BENCH) -- measure $^

POLICY_SERVER ?= policy-server
bench-server: annotated-policy.wasm $(BASELINES)
	$(BENCH) -- server "$(POLICY_SERVER)" $^

REQUEST ?= image edit
bench-profile:
	scripts/build-module --package poolwarden --features wapc -- -C strip=debuginfo
	$(BENCH) -- profile $(MODULE) "$(REQUEST)"

lint-bench:
	$(CARGO) clippy $(BASELINE_MANIFEST) --target-dir $(BASELINE_DIR) --locked --target wasm32-unknown-unknown -- --deny warnings
