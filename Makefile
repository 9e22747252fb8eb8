.DEFAULT_GOAL := help
SHELL := bash
.SHELLFLAGS := -euo pipefail -c
.DELETE_ON_ERROR:

export CGO_ENABLED := 0
# These tags leave out gRPC's debug pages and validator's validateFn rule. Usher uses neither, but both look methods up by
# name, so the linker would keep every unused method and the binary would grow by a third. e2e/tools/fetch.go has the same tags.
BUILD_TAGS := grpcnotrace,validator_novalidatefn

# These are the Go modules that hold Usher's own code.
MODULES := $(patsubst %/go.mod,%,$(wildcard ./go.mod hack/go.mod e2e/go.mod e2e/tools/jaeger/go.mod))
# make generate writes only below these folders.
GENERATED := api charts config schemas internal/jaeger/rawconfig/keys

include $(wildcard hack/make/*.mk)

GOLANGCI_LINT ?= golangci-lint
# Each checkout has its own cache. The linter stores findings with their paths, so a shared cache would bring back excluded ones.
export GOLANGCI_LINT_CACHE ?= $(CURDIR)/bin/lint-cache

.PHONY: help
help: ## List the targets
	@awk -F ':.*## ' '/^[a-z0-9-]+:.*## / { printf "  %-18s %s\n", $$1, $$2 }' $(MAKEFILE_LIST) | sort

.PHONY: build
build: ## Build bin/usher
	go build -tags $(BUILD_TAGS) -o bin/usher .

.PHONY: generate
generate: key-trees ## Write deepcopy functions, manifests, key trees and the chart from the source (KINDS=jaeger reads the markers of one kind)
	go build -C hack -o ../bin/generate ./generate
	bin/generate $(KINDS)
	go run ./cmd/install/generate

.PHONY: vet
vet: ## Run go vet
	for module in $(MODULES); do go vet -C $$module -tags node ./...; done

.PHONY: lint
lint: ## Run golangci-lint
	lint=$(GOLANGCI_LINT); for module in $(MODULES); do (cd $$module && "$$lint" run --config $(CURDIR)/.golangci.yml ./...); done

.PHONY: verify
verify: verify-generated verify-modules vet lint ## Run every check that is not a test

checksums = find $(wildcard $(GENERATED)) -type f -exec cksum {} + | sort -k 3

.PHONY: verify-generated
verify-generated:
	@before=$$($(checksums)); $(MAKE) --no-print-directory generate KINDS=; \
	diff <(echo "$$before") <($(checksums)) || { echo "These generated files were stale and have been rewritten: commit them." >&2; exit 1; }

.PHONY: verify-modules
verify-modules:
	for module in $(MODULES); do go mod tidy -C $$module -diff; done

.PHONY: clean
clean: ## Remove bin and dist
	rm -rf bin dist
