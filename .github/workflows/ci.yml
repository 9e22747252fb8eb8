name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
    - uses: actions/checkout@v4
      with:
        persist-credentials: false
        # The upgrade and surface tests build the last release from the history.
        fetch-depth: 0
    - uses: actions/setup-go@v5
      with:
        go-version: 1.26.x
        cache-dependency-path: "**/go.sum"
    # With micromamba, the tests download Kubernetes and OpenSearch instead of building or lacking them.
    - uses: mamba-org/setup-micromamba@v2
    - uses: actions/cache@v4
      with:
        path: ~/.cache/usher
        key: tools-${{ runner.os }}-${{ hashFiles('e2e/tools/**') }}
        restore-keys: tools-${{ runner.os }}-
    - run: .ci/run
