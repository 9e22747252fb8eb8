package offline

import (
	"cmp"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	"k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/usher-operator/usher/internal/suggest"
	"github.com/usher-operator/usher/webhooks"
)

var (
	metadataPath = field.NewPath("metadata")
	// serverFields are set by the API server. An exported object has them, but they play no part in creating one.
	serverFields = []string{"uid", "resourceVersion", "generation", "creationTimestamp", "deletionTimestamp", "deletionGracePeriodSeconds", "managedFields", "selfLink"}
	authorFields = []string{"name", "generateName", "namespace", "labels", "annotations", "finalizers", "ownerReferences"}
)

// checkMetadata reports what the API server would refuse, and leaves obj with metadata that decodes.
func checkMetadata(obj *unstructured.Unstructured, namespaced bool, namespace string, report *webhooks.Report) error {
	fields, _ := obj.Object["metadata"].(map[string]any)
	for _, name := range serverFields {
		delete(fields, name)
	}
	removeNonText(fields, report)
	meta, _, unknown, err := objectmeta.GetObjectMetaWithOptions(obj.Object, objectmeta.ObjectMetaOptions{ReturnUnknownFieldPaths: true})
	if err != nil {
		report.Add(field.TypeInvalid(metadataPath, webhooks.Hidden, "must be a map in which labels and annotations are maps, and finalizers and ownerReferences are lists"))
	}
	for _, path := range unknown {
		report.Forbidden(field.NewPath(path), "unknown field: %s", suggest.OneOf(strings.TrimPrefix(path, "metadata."), authorFields))
	}

	meta = cmp.Or(meta, &metav1.ObjectMeta{})
	meta.Namespace = cmp.Or(meta.Namespace, namespace)
	if !namespaced {
		meta.Namespace = ""
	}
	if meta.Name == "" && meta.GenerateName != "" {
		const longestPrefix = 58
		meta.Name = meta.GenerateName[:min(len(meta.GenerateName), longestPrefix)] + "xxxxx"
	}
	addUnreported(report, validation.ValidateObjectMeta(meta, namespaced, validation.NameIsDNSSubdomain, metadataPath))
	return objectmeta.SetObjectMeta(obj.Object, meta)
}

// removeNonText reports and removes each value that should be text, such as an unquoted number in a label. The decoder
// would report only the first of them, and without its key.
func removeNonText(metadata map[string]any, report *webhooks.Report) {
	check := func(fields map[string]any, name string, path *field.Path) {
		if _, text := fields[name].(string); !text && fields[name] != nil {
			report.Add(wrongType(path.String(), fields[name], "string"))
			delete(fields, name)
		}
	}
	for _, name := range []string{"name", "generateName", "namespace"} {
		check(metadata, name, metadataPath.Child(name))
	}
	for _, block := range []string{"labels", "annotations"} {
		fields, _ := metadata[block].(map[string]any)
		for name := range fields {
			check(fields, name, metadataPath.Child(block).Key(name))
		}
	}
}
