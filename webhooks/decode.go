package webhooks

import (
	"cmp"
	"encoding/json"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/usher-operator/usher/internal/strict"
)

// decode reads raw into obj, and reports whether the rules can run on it. The API server does not check schemaless
// fields, so this is where their unknown keys and wrong types are found.
func decode(raw []byte, obj any, report *Report) bool {
	unknown, errs := strict.Decode(raw, obj)
	for _, err := range errs {
		err.Field = cmp.Or(err.Field, "spec")
		report.Add(err)
	}
	for _, path := range unknown {
		// Outside spec, an unknown field only means that the server is newer than this build.
		if strings.HasPrefix(path, "spec.") {
			report.Forbidden(field.NewPath(path), "unknown field: %s", strict.Advice(obj, path))
		}
	}
	return len(errs) == 0
}

// metadataOf reads only the metadata, for an object that cannot be decoded whole.
func metadataOf(raw []byte) metav1.Object {
	var partial metav1.PartialObjectMetadata
	_ = json.Unmarshal(raw, &partial) // The API server has checked the metadata.
	return &partial
}
