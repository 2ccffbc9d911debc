FUZZ_TARGETS ?= validate validate_settings lookups reader kinds growth paths tokens
FUZZ_SECONDS ?= 60
FUZZ_TOOLCHAIN ?= nightly
# The code is safe Rust, so a sanitizer would only slow it. Assertions include overflow checks.
FUZZ_FLAGS := --sanitizer none --release --debug-assertions --codegen-units 16

.PHONY: fuzz lint-fuzz mutants

fuzz: $(FUZZ_TARGETS:%=fuzz-%)

fuzz-%: fuzz/Cargo.lock tool-cargo-fuzz
	rustup run $(FUZZ_TOOLCHAIN) rustc --version || rustup toolchain install --profile minimal $(FUZZ_TOOLCHAIN)
	$(WITH_CARGO_TOOLS) rustup run $(FUZZ_TOOLCHAIN) cargo fuzz run $(FUZZ_FLAGS) $* -- \
		-max_total_time=$(FUZZ_SECONDS) -max_len=16384 -timeout=20 -print_final_stats=1 \
		$(addprefix -dict=,$(wildcard fuzz/$*.dict))

lint-fuzz: fuzz/Cargo.lock
	$(CARGO) clippy --manifest-path fuzz/Cargo.toml --no-default-features --all-targets -- --deny warnings

mutants: tool-cargo-mutants
	$(WITH_CARGO_TOOLS) $(CARGO) mutants --package poolwarden $(MUTANTS_FLAGS)

# The targets get the dependency versions that the policy ships with.
fuzz/Cargo.lock: Cargo.lock
	cp $< $@
