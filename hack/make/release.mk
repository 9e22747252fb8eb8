VERSION ?= v0.1.0-dev
IMAGE ?= ghcr.io/usher-operator/usher:$(VERSION)
DIST ?= dist
IMAGE_PLATFORMS ?= linux_amd64 linux_arm64
ARCHIVE_PLATFORMS ?= linux_amd64 linux_arm64 darwin_amd64 darwin_arm64 windows_amd64
# -trimpath shares no build cache with ordinary builds, so tests leave it out.
RELEASE_FLAGS ?= -trimpath
HELM ?= helm

binaries = $(foreach platform,$(1),$(DIST)/bin/$(platform)/usher)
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

.PHONY: release
release: image archives ## Build the image, archives, bundle, chart and schemas of VERSION in dist
	bin/usher manifests --image $(IMAGE) > $(DIST)/usher.yaml
	$(HELM) package charts/usher --version $(VERSION:v%=%) --app-version $(VERSION) --destination $(DIST)
	tar -czf $(DIST)/usher_$(VERSION:v%=%)_schemas.tar.gz schemas
	cd $(DIST) && shasum -a 256 usher_$(VERSION:v%=%)_* usher-$(VERSION:v%=%).tgz usher.yaml > checksums.txt
