# This file is for those who build with Docker. make image builds an image without it.
FROM --platform=$BUILDPLATFORM golang:1.26 AS build
ARG TARGETOS TARGETARCH
# Without this argument, make takes the version from internal/version.
ARG VERSION
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/go/pkg/mod --mount=type=cache,target=/root/.cache/go-build \
    make dist/bin/${TARGETOS}_${TARGETARCH}/usher VERSION=${VERSION}

FROM gcr.io/distroless/static:nonroot
ARG TARGETOS TARGETARCH
COPY --from=build /src/dist/bin/${TARGETOS}_${TARGETARCH}/usher /usher
USER 65532:65532
ENTRYPOINT ["/usher"]
