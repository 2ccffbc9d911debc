# The systems whose oracle is built here. Any other needs ORACLE=PATH.
CONFORMANCE_ORACLES := arc-runner-deployments cluster-api gardener hypershift karpenter
# The systems whose plan has held-out objects.
CONFORMANCE_HELD_OUT := cluster-api gardener karpenter
CONFORMANCE_BIN := $(abspath $(TARGET_DIR))/conformance
GO := conformance/with-go go

.PHONY: conformance conformance-pages-write conformance-pages-check conformance-record e2e-controllers lint-conformance

conformance:
	$(CARGO) run --quiet --package poolwarden-conformance -- $(SYSTEM) \
		$(if $(SHOW),--show $(SHOW)) $(if $(EXAMPLES),--examples $(EXAMPLES))

generate: conformance-pages-write
lint: conformance-pages-check

conformance-pages-write conformance-pages-check: conformance-pages-%:
	$(CARGO) run --quiet --package poolwarden-conformance -- --pages $*

conformance-record: $(addprefix conformance-record-,$(or $(SYSTEM),$(if $(HELD_OUT),$(CONFORMANCE_HELD_OUT),$(CONFORMANCE_ORACLES))))

conformance-record-%: FORCE
	$(if $(ORACLE)$(filter $*,$(CONFORMANCE_ORACLES)),,$(error There is no oracle for $* here: pass ORACLE=PATH))
	$(if $(ORACLE),,$(GO) -C conformance/oracles/$* build -o $(CONFORMANCE_BIN)/$* .)
	$(GO) -C conformance build -o $(CONFORMANCE_BIN)/recorder ./recorder
	conformance/with-go $(CONFORMANCE_BIN)/recorder --plan conformance/plans/$*.yaml $(if $(HELD_OUT),--held-out) \
		--record conformance/records/$*$(if $(HELD_OUT),.held-out).jsonl \
		--oracle $(or $(abspath $(ORACLE)),$(CONFORMANCE_BIN)/$*) $(if $(SEED),--seed $(SEED)) $(if $(VERBOSE),--verbose)

e2e-controllers: annotated-policy.wasm
	$(GO) -C conformance build -o $(CONFORMANCE_BIN)/cluster-api-controllers ./controllers
	module=$$($(GO) -C conformance list -m -f '{{.Dir}}' sigs.k8s.io/cluster-api) && \
	PATH="$(CONFORMANCE_BIN):$$PATH" SUITE=controllers e2e-tests/run "$$module"

# Vetting an oracle compiles its upstream, which takes too long for every change. The scheduled
# workflow does that.
lint-conformance:
	unformatted=$$(conformance/with-go gofmt -d conformance) && test -z "$$unformatted" || { echo "$$unformatted"; exit 1; }
	$(GO) -C conformance vet ./recorder poolwarden/conformance/oracles/protocol
