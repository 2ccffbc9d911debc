module poolwarden/conformance/oracles/protocol

go 1.26.0
