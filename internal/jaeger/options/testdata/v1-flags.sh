#!/usr/bin/env bash
# Prints v1-flags.txt: every flag in the help of Jaeger's v1 binaries, for each storage and sampling type.
# With no argument it builds them first, from the Jaeger release that the end-to-end tests pin.
set -euo pipefail

bin=${1:-}
if [[ -z $bin ]]; then
  bin=$(mktemp -d)
  trap 'rm -rf "$bin"' EXIT
  cp "$(dirname "$0")"/../../../../e2e/tools/jaeger/go.{mod,sum} "$bin"
  # The ingester needs the replacement that Jaeger's own go.mod has.
  go mod edit -C "$bin" -replace github.com/Shopify/sarama=github.com/Shopify/sarama@v1.33.0
  go build -C "$bin" -mod=mod -o . github.com/jaegertracing/jaeger/cmd/{all-in-one,collector,query,ingester}
fi

for program in all-in-one collector query ingester; do
  for storage in memory badger cassandra elasticsearch opensearch kafka grpc; do
    for sampling in file adaptive; do
      SPAN_STORAGE_TYPE=$storage SAMPLING_CONFIG_TYPE=$sampling METRICS_STORAGE_TYPE=prometheus "$bin/$program" --help 2>/dev/null
    done
  done
done | sed -nE 's/^ +--([^ ]+).*/\1/p' | LC_ALL=C sort -u
