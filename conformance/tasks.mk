# The systems whose oracle is built here. Any other needs ORACLE=PATH.
CONFORMANCE_ORACLES := arc-runner-deployments cluster-api gardener hypershift karpenter
# The systems whose plan has held-out objects.
CONFORMANCE_HELD_OUT := cluster-api gardener karpenter
CONFORMANCE_BIN := $(abspath $(TARGET_DIR))/conformance
GO := conformance/with-go go

.PHONY: conformance conformance-pages-write conformance-pages-check conformance-record e2e-controllers e2e-rollouts lint-conformance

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

GO_PACKAGE_cluster-api-controllers := ./controllers
GO_PACKAGE_karpenter-controllers := sigs.k8s.io/karpenter/kwok
GO_PACKAGE_kwok := sigs.k8s.io/kwok/cmd/kwok
go-module = "$$($(GO) -C conformance list -m -f '{{.Dir}}' sigs.k8s.io/$(1))"

go-program-%: FORCE
	$(GO) -C conformance build -o $(CONFORMANCE_BIN)/$* $(GO_PACKAGE_$*)

e2e-controllers: annotated-policy.wasm go-program-cluster-api-controllers
	PATH="$(CONFORMANCE_BIN):$$PATH" SUITE=controllers e2e-tests/run $(call go-module,cluster-api)

e2e-rollouts: $(addprefix e2e-rollouts-,$(or $(SYSTEM),karpenter cluster-api))

e2e-rollouts-%: go-program-%-controllers go-program-kwok
	PATH="$(CONFORMANCE_BIN):$$PATH" SUITE=rollouts ISOLATED=1 \
	  e2e-tests/run $* $(call go-module,$*) $(call go-module,kwok) $(SEED)

# Vetting an oracle compiles its upstream, which takes too long for every change. The scheduled
# workflow does that.
lint-conformance:
	unformatted=$$(conformance/with-go gofmt -d conformance) && test -z "$$unformatted" || { echo "$$unformatted"; exit 1; }
	$(GO) -C conformance vet ./recorder poolwarden/conformance/oracles/protocol
