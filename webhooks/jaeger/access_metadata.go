package jaeger

import (
	"sync"

	"k8s.io/apimachinery/pkg/util/validation/field"

	jaegerv1 "github.com/usher-operator/usher/api/jaeger/v1"
	"github.com/usher-operator/usher/internal/podspec"
	"github.com/usher-operator/usher/internal/specfields"
)

// metadataField is a map of labels or annotations that goes on pods.
type metadataField struct {
	specfields.Field[jaegerv1.JaegerSpec]
}

// metadataFields leaves out those of spec.ingress, which go only on the Ingress or Route.
var metadataFields = sync.OnceValue(func() []metadataField {
	var fields []metadataField
	for _, f := range specfields.Of[jaegerv1.JaegerSpec]() {
		if path := f.Path.String(); fieldAccess[f.Declaration] == podMetadata && path != "spec.ingress.labels" && path != "spec.ingress.annotations" {
			fields = append(fields, metadataField{f})
		}
	}
	return fields
})

func (f metadataField) of(spec *jaegerv1.JaegerSpec) map[string]string {
	var entries map[string]string
	for _, value := range f.Values(spec) {
		entries, _ = value.(map[string]string)
	}
	return entries
}

// comparePodMetadata reviews the labels and annotations that grant power.
func (e *edit) comparePodMetadata() {
	// A component's key wins over the top-level one, so even a harmless value there can undo a reviewed choice.
	chosen := map[string]bool{}
	for _, f := range metadataFields() {
		before := f.of(e.before)
		for _, key := range keysOfBoth(before, nil) {
			power := podspec.PowerOf(key, before[key])
			chosen[key] = chosen[key] || power != podspec.NoPower
			if power == podspec.Identity {
				e.credential = f.Path.Key(key)
			}
		}
	}
	var changed []*field.Path
	for _, f := range metadataFields() {
		before, after := f.of(e.before), f.of(e.after)
		for _, key := range keysOfBoth(before, after) {
			was, had := before[key]
			is, has := after[key]
			switch {
			case had == has && was == is:
			// Removing a switch that is off can uncover one that is on at the top level, so only the others are free.
			case podspec.SwitchesOff(key, is) && (has || !podspec.SwitchesOff(key, was)):
			case chosen[key], has && podspec.PowerOf(key, is) != podspec.NoPower:
				changed = append(changed, f.Path.Key(key))
			}
		}
	}
	// All need the same right, so a flood of keys would only lengthen the refusal.
	const most = 20
	for _, path := range changed[:min(len(changed), most)] {
		e.needPods(path, "other programs give a pod privileges or credentials by this key")
	}
}
