//go:build jaeger

// Command generate prints the key tree of the Jaeger that its module pins.
//
// This is the only file that imports Jaeger. Its build tag hides it from go vet and the linter,
// which would spend minutes on Jaeger's dependencies, so all logic belongs in package keytree.
package main

import (
	"log"
	"os"

	"github.com/jaegertracing/jaeger/cmd/jaeger/internal"
	"github.com/jaegertracing/jaeger/cmd/jaeger/usher/keytree"
	"github.com/open-telemetry/opentelemetry-collector-contrib/pkg/ottl"
	"github.com/open-telemetry/opentelemetry-collector-contrib/processor/filterprocessor"
	"go.opentelemetry.io/collector/confmap"
	"go.opentelemetry.io/collector/service/telemetry/otelconftelemetry"
)

func main() {
	factories, err := internal.Components()
	if err != nil {
		log.Fatal(err)
	}
	err = keytree.Write(os.Stdout, keytree.Program{
		Factories: factories,
		Telemetry: otelconftelemetry.NewFactory().CreateDefaultConfig(),
		Decode: func(settings map[string]any, into any) error {
			return confmap.NewFromStringMap(settings).Unmarshal(into)
		},
		Filter:     func() any { return filterprocessor.NewFactory().CreateDefaultConfig() },
		InLanguage: (*ottl.ErrorMode).UnmarshalText,
		Contexts: map[string]keytree.Context{
			"resource":  {Section: "metrics", Key: "resource", Functions: filterprocessor.DefaultResourceFunctions()},
			"span":      {Section: "traces", Key: "span", Functions: filterprocessor.DefaultSpanFunctions()},
			"spanevent": {Section: "traces", Key: "spanevent", Functions: filterprocessor.DefaultSpanEventFunctions()},
			"metric":    {Section: "metrics", Key: "metric", Functions: filterprocessor.DefaultMetricFunctions()},
			"datapoint": {Section: "metrics", Key: "datapoint", Functions: filterprocessor.DefaultDataPointFunctions()},
			"log":       {Section: "logs", Key: "log_record", Functions: filterprocessor.DefaultLogFunctions()},
		},
	})
	if err != nil {
		log.Fatal(err)
	}
}
