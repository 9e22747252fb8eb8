// Package builtin judges objects of Kubernetes' own kinds without an API server.
// It refuses only what every supported version of Kubernetes refuses, or cannot run.
package builtin

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/agnivade/levenshtein"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/version"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/usher-operator/usher/internal/suggest"
)

// oldestMinor is the minor version of the oldest Kubernetes that Usher runs on.
const oldestMinor = 30

// servedKinds lists, by kind, the API versions that some supported Kubernetes serves. The most stable comes first.
var servedKinds = sync.OnceValue(func() map[string][]schema.GroupVersion {
	// client-go's scheme lacks these two, which have clients of their own.
	served := map[string][]schema.GroupVersion{
		"CustomResourceDefinition": {{Group: "apiextensions.k8s.io", Version: "v1"}},
		"APIService":               {{Group: "apiregistration.k8s.io", Version: "v1"}},
	}
	for kind, goType := range scheme.Scheme.AllKnownTypes() {
		if _, stored := goType.FieldByName("ObjectMeta"); stored && !isRemoved(goType) {
			served[kind.Kind] = append(served[kind.Kind], kind.GroupVersion())
		}
	}
	for _, versions := range served {
		slices.SortFunc(versions, func(a, b schema.GroupVersion) int {
			if a.Version == b.Version {
				return strings.Compare(a.Group, b.Group)
			}
			return version.CompareKubeAwareVersionStrings(b.Version, a.Version)
		})
	}
	return served
})

// isRemoved reports whether a beta or alpha type was gone before the oldest supported Kubernetes.
func isRemoved(goType reflect.Type) bool {
	lifecycle, ok := reflect.New(goType).Interface().(interface{ APILifecycleRemoved() (major, minor int) })
	if !ok {
		return false
	}
	_, minor := lifecycle.APILifecycleRemoved()
	return minor <= oldestMinor
}

// Doubt is a reason to think that no cluster serves a kind. The zero value is no doubt.
type Doubt struct {
	// Field is apiVersion or kind.
	Field, Message string
	// Certain is false if a Kubernetes that is newer than this build could serve it.
	Certain bool
}

// CheckKind has no doubt about a kind that could come from a CustomResourceDefinition.
func CheckKind(kind schema.GroupVersionKind) Doubt {
	versions := servedKinds()[kind.Kind]
	if slices.Contains(versions, kind.GroupVersion()) {
		return Doubt{}
	}
	for _, meant := range versions {
		if kind.Group == meant.Group || isBuiltInGroup(kind.Group) || isSlipFor(kind.Group, meant.Group) {
			// Only a kind that has no stable version yet is likely to get another.
			certain := kind.Group != meant.Group || !strings.Contains(meant.Version, "alpha") && !strings.Contains(meant.Version, "beta")
			return Doubt{"apiVersion", fmt.Sprintf("Kubernetes does not serve it as %q: use apiVersion %s", kind.GroupVersion(), meant), certain}
		}
	}
	if !isBuiltInGroup(kind.Group) {
		return Doubt{}
	}
	if meant, near := suggest.Closest(kind.Kind, slices.Sorted(maps.Keys(servedKinds()))); near && levenshtein.ComputeDistance(strings.ToLower(kind.Kind), strings.ToLower(meant)) <= 2 {
		return Doubt{"kind", fmt.Sprintf("Kubernetes has no such kind: did you mean %q?", meant), true}
	}
	// The groups whose names have no dot are the oldest, and hardly ever gain a kind.
	return Doubt{"kind", fmt.Sprintf("%q has no such kind: check the kind and the apiVersion", kind.GroupVersion()), !strings.Contains(kind.Group, ".")}
}

// isBuiltInGroup also counts any name without a dot, which no CustomResourceDefinition may have.
func isBuiltInGroup(group string) bool {
	return !strings.Contains(group, ".") || scheme.Scheme.IsGroupRegistered(group) || group == "apiextensions.k8s.io" || group == "apiregistration.k8s.io"
}

// isSlipFor reports whether group is a mistyped or shortened built-in group. Kubernetes' own side projects use x-k8s.io.
func isSlipFor(group, builtIn string) bool {
	return !strings.HasSuffix(group, ".x-k8s.io") && (strings.HasPrefix(builtIn, group) || levenshtein.ComputeDistance(strings.ToLower(group), builtIn) <= 2)
}
