# A release gives its tag as VERSION. Any other build has the version that internal/version declares.
# An empty VERSION counts as none, because that is what the Dockerfile gives by default.
override VERSION := $(or $(VERSION),$(shell sed -n 's/^const Development = "\(.*\)"$$/\1/p' internal/version/version.go))
IMAGE ?= ghcr.io/usher-operator/usher:$(VERSION)
CHART_REPOSITORY ?= oci://ghcr.io/usher-operator/charts
DIST ?= dist
IMAGE_PLATFORMS ?= linux_amd64 linux_arm64
ARCHIVE_PLATFORMS ?= linux_amd64 linux_arm64 darwin_amd64 darwin_arm64 windows_amd64
# A build with -trimpath shares no cache with ordinary builds. Set this to nothing for a quick trial.
RELEASE_FLAGS ?= -trimpath
HELM ?= helm
# These flags reach helm push, such as --plain-http for a registry without TLS.
HELM_PUSH_FLAGS ?=

binaries = $(foreach platform,$(1),$(DIST)/bin/$(platform)/usher)
chart-package = $(DIST)/usher-$(VERSION:v%=%).tgz
release-tool = go run -C hack ./release

$(DIST)/bin/%/usher: FORCE
	GOOS=$(word 1,$(subst _, ,$*)) GOARCH=$(word 2,$(subst _, ,$*)) go build -tags $(BUILD_TAGS) $(RELEASE_FLAGS) \
		-ldflags '-s -w -X github.com/usher-operator/usher/internal/version.stamped=$(VERSION)' -o $@ .

.PHONY: FORCE
FORCE:

.PHONY: image
image: $(call binaries,$(IMAGE_PLATFORMS)) ## Build a multi-architecture image in dist/image, without Docker (PUSH=1 pushes it as IMAGE)
	$(release-tool) image -name $(IMAGE) -version $(VERSION) -out $(abspath $(DIST))/image $(if $(filter 1,$(PUSH)),-push) $(abspath $^)

.PHONY: archives
archives: $(call binaries,$(ARCHIVE_PLATFORMS)) | build ## Build the command-line archives in dist
	rm -rf $(DIST)/extras && mkdir -p $(DIST)/extras/completions && cp LICENSE $(wildcard README.md) $(DIST)/extras
	for shell in bash zsh fish powershell; do bin/usher completion $$shell > $(DIST)/extras/completions/usher.$${shell/powershell/ps1}; done
	$(release-tool) archives -version $(VERSION) -extras $(abspath $(DIST))/extras -out $(abspath $(DIST)) $(abspath $^)

.PHONY: chart
chart: ## Package the Helm chart of VERSION in dist
	$(HELM) package charts/usher --version $(VERSION:v%=%) --app-version $(VERSION) --destination $(DIST)

# This does not package the chart again, so that the registry gets the very file that checksums.txt lists.
.PHONY: push-chart
push-chart: ## Push the packaged chart to the OCI registry CHART_REPOSITORY
	@test -f $(chart-package) || { echo "$(chart-package) does not exist: run make chart VERSION=$(VERSION) first." >&2; exit 1; }
	$(HELM) push $(chart-package) $(CHART_REPOSITORY) $(HELM_PUSH_FLAGS)

.PHONY: release
release: image archives chart ## Build the image, archives, install bundle, chart and schemas of VERSION in dist
	bin/usher manifests --image $(IMAGE) > $(DIST)/usher.yaml
	tar -czf $(DIST)/usher_$(VERSION:v%=%)_schemas.tar.gz schemas
	cd $(DIST) && shasum -a 256 usher_$(VERSION:v%=%)_* $(notdir $(chart-package)) usher.yaml > checksums.txt
