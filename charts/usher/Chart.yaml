apiVersion: v2
name: usher
description: "A Kubernetes operator with one promise: if kubectl apply accepts it, it runs"
type: application
# make generate copies both versions from internal/version.
version: 0.1.0-dev
appVersion: v0.1.0-dev
kubeVersion: ">=1.30.0-0"
sources:
- https://github.com/usher-operator/usher
