package jaeger

import (
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	jaegerv1 "github.com/usher-operator/usher/api/jaeger/v1"
	"github.com/usher-operator/usher/internal/jaeger/options"
)

// addressOptions end the names of the options that say where a process sends its credentials.
var addressOptions = []string{".server-urls", ".server-url", ".servers", ".server", ".brokers"}

// steeringChanges lists the edits that could lead a Secret, which someone else gave
// the pods, to the editor: a new address to log in to, a variable to expand, a file to serve.
func steeringChanges(old, spec *jaegerv1.JaegerSpec) []*field.Path {
	var paths []*field.Path
	oldShape, shape := options.ShapeOf(old), options.ShapeOf(spec)
	for _, place := range options.Places {
		before, after := oldShape.Read(place, place.Block(old).Raw).Set, shape.Read(place, place.Block(spec).Raw).Set
		for _, name := range slices.Sorted(maps.Keys(after)) {
			if text := after[name].Text; text != before[name].Text && steers(name, text) {
				paths = append(paths, place.Path().Child("options", name))
			}
		}
	}
	addresses := func(spec *jaegerv1.JaegerSpec) []string {
		return []string{spec.AllInOne.MetricsStorage.ServerURL, spec.Query.MetricsStorage.ServerURL, spec.Storage.Dependencies.SparkMaster}
	}
	for i, path := range []*field.Path{
		options.InAllInOne.Path().Child("metricsStorage", "server-url"),
		options.InQuery.Path().Child("metricsStorage", "server-url"),
		dependenciesPath.Child("sparkMaster"),
	} {
		if address := addresses(spec)[i]; address != "" && address != addresses(old)[i] {
			paths = append(paths, path)
		}
	}
	return paths
}

func steers(name, text string) bool {
	isAddress := slices.ContainsFunc(addressOptions, func(suffix string) bool { return strings.HasSuffix(name, suffix) })
	isFile := strings.HasPrefix(text, "/") && name != "query.base-path"
	return isAddress || isFile || strings.Contains(text, "$")
}
