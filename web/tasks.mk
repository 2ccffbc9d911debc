.PHONY: web-build playground test-web lint-web bench-cli playground-screenshot

WEB_MODULE := $(TARGET_DIR)/wasm32-unknown-unknown/module/poolwarden_web.wasm
WEB_TOOLS := web/node_modules/.package-lock.json

$(WEB_TOOLS): web/package-lock.json
	cd web && npm ci --no-audit --no-fund

# web/dist/page is the whole site. The bindgen step needs a section that a full strip drops.
web-build: $(WEB_TOOLS)
	scripts/build-module --package poolwarden-web -- -C strip=debuginfo
	rm -rf web/dist
	$(CARGO) run --quiet --package poolwarden-web --features bindgen --bin bindgen -- $(WEB_MODULE) web/dist/page/pkg
	cd web && npx tsc && node dist/tools/assemble.js

playground: web-build
	node web/dist/tools/playground.js $(PORT)

test-web: web-build annotated-policy.wasm
	$(CARGO) build --quiet --package poolwarden-cli --bins --examples
	POOLWARDEN_BUILD=$(abspath $(TARGET_DIR))/debug node --test web/dist/tests/*.test.js

# web-build runs the type checker.
lint-web: web-build
	cd web && npx biome ci --error-on-warnings
	$(CARGO) clippy --no-deps --package poolwarden-web --target wasm32-unknown-unknown -- --deny warnings
	$(CARGO) clippy --no-deps --package poolwarden-web --features bindgen --bin bindgen -- --deny warnings

playground-screenshot: web-build
	node web/dist/tools/screenshot.js docs/guide/playground.png

bench-cli:
	$(CARGO) bench --quiet --package poolwarden-cli --bench approve --bench check --bench fix --bench diff
