.PHONY: e2e load bench-status bench-plan replays check-replays corpus corpus-replies

# STEPS="approval outage" runs only those.
e2e: annotated-policy.wasm
	e2e-tests/run $(STEPS)

load: annotated-policy.wasm
	e2e-tests/run load

# It needs GNU time.
bench-status:
	SUITE=status-speed RELEASE=1 e2e-tests/run

# It needs kubectl and GNU time, and kubectl takes several gigabytes.
bench-plan:
	$(CARGO) bench --quiet --package poolwarden-cli --bench plan

replays: annotated-policy.wasm
	$(CARGO) run --quiet --package poolwarden-e2e --bin replays

check-replays: annotated-policy.wasm
	$(CARGO) run --quiet --package poolwarden-e2e --bin replays -- --check

# tests/corpus/README.md explains these two.
CORPUS_MODULE ?= annotated-policy.wasm
corpus: $(CORPUS_MODULE)
	$(CARGO) run --quiet --package poolwarden-e2e --bin corpus -- $(CORPUS_MODULE)

corpus-replies:
	POOLWARDEN_RECORD_REPLIES=1 $(CARGO) test --package poolwarden --test corpus
