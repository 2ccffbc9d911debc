.PHONY: e2e replays check-replays

# STEPS="approval outage" runs only those.
e2e: annotated-policy.wasm
	e2e-tests/run $(STEPS)

replays: annotated-policy.wasm
	$(CARGO) run --quiet --package poolwarden-e2e --bin replays

check-replays: annotated-policy.wasm
	$(CARGO) run --quiet --package poolwarden-e2e --bin replays -- --check
