package webhooks

import (
	"cmp"
	"encoding/json"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/usher-operator/usher/internal/strict"
)

// MaxObjectBytes is the size limit of one custom resource as JSON, without its status and managed fields.
const MaxObjectBytes = 1 << 20

// decode reads raw into obj, and reports whether the rules can run on it. The API server does not check schemaless
// fields, so this is where their unknown keys and wrong types are found.
func decode(raw []byte, obj any, report *Report) bool {
	if size := authoredSize(raw); size > MaxObjectBytes {
		report.Forbidden(field.NewPath("spec"), "the object has %d bytes and the limit is 1 MiB (%d bytes): make it smaller", size, MaxObjectBytes)
		return false
	}
	unknown, errs := strict.Decode(raw, obj)
	for _, err := range errs {
		err.Field = cmp.Or(err.Field, "spec")
		report.Add(err)
	}
	for _, path := range unknown {
		// Outside spec, an unknown field only means that the server is newer than this build.
		if strings.HasPrefix(path, "spec.") {
			report.Forbidden(field.NewPath(path), "unknown field: check its spelling and indentation")
		}
	}
	return len(errs) == 0
}

// authoredSize returns the size of what the user wrote. The status and the managed fields do not count, because the
// user cannot make them smaller.
func authoredSize(raw []byte) int {
	if len(raw) <= MaxObjectBytes {
		return len(raw)
	}
	var parts struct {
		Metadata struct {
			ManagedFields json.RawMessage `json:"managedFields"`
		} `json:"metadata"`
		Status json.RawMessage `json:"status"`
	}
	if err := json.Unmarshal(raw, &parts); err != nil {
		return len(raw)
	}
	return len(raw) - len(parts.Status) - len(parts.Metadata.ManagedFields)
}

// metadataOf returns the object's metadata. After an error it decodes the metadata again by itself, because the first
// decoding may have stopped before reaching it.
func metadataOf(obj metav1.Object, raw []byte, report *Report) metav1.Object {
	var partial metav1.PartialObjectMetadata
	if report.Failed() && json.Unmarshal(raw, &partial) == nil {
		return &partial
	}
	return obj
}
