.PHONY: bench bench-profile lint-bench

BASELINES := --manifest-path bench/baselines/Cargo.toml
BASELINE_DIR := $(TARGET_DIR)/baselines
# A module calls into wasmtime for every copy of memory, so its time needs that optimised.
BENCH := $(CARGO) run --quiet --package poolwarden-bench --config bench/wasmtime.toml --

# BENCH_REQUESTS=FOLDER adds the two recorded requests and their fuel targets.
bench: annotated-policy.wasm
	scripts/build-module $(BASELINES) --target-dir $(BASELINE_DIR) --locked --package usual
	scripts/build-module $(BASELINES) --target-dir $(BASELINE_DIR) --locked --package accept
	$(BENCH) measure $< $(patsubst %,$(BASELINE_DIR)/wasm32-unknown-unknown/module/%.wasm,usual accept)

REQUEST ?= Shoot rolling
bench-profile:
	scripts/build-module --package poolwarden --features wapc -- -C strip=debuginfo
	$(BENCH) profile $(MODULE) "$(REQUEST)"

lint-bench:
	$(CARGO) fmt $(BASELINES) --all --check
	$(CARGO) clippy $(BASELINES) --target-dir $(BASELINE_DIR) --locked --target wasm32-unknown-unknown -- --deny warnings
