package manifest

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	addonv1 "github.com/usher-operator/usher/api/addon/v1alpha1"
)

func (b *builder) readAnnotations() {
	for _, object := range b.objects {
		once := b.switchOf(object, addonv1.CreateOnceAnnotation)
		object.CreateOnce = once != nil && *once
		object.Recreate = b.switchOf(object, addonv1.RecreateAnnotation)

		if text, ok := object.annotation(addonv1.MinOperatorVersionAnnotation); ok {
			var err error
			if object.MinVersion, err = ParseVersion(text); err != nil {
				b.refuseAnnotation(object, addonv1.MinOperatorVersionAnnotation, text, "a version such as 0.1.0")
			}
		}
	}
}

// switchOf reads an annotation that must be true or false, in any letter case. It returns nil if the object lacks it.
func (b *builder) switchOf(object *Object, key string) *bool {
	text, ok := object.annotation(key)
	if !ok {
		return nil
	}
	value, ok := typeBool.convert(text)
	if !ok {
		b.refuseAnnotation(object, key, text, `"true" or "false"`)
	}
	return new(value == true)
}

func (o *Object) annotation(key string) (string, bool) {
	text, found, _ := unstructured.NestedString(o.Object, "metadata", "annotations", key)
	return text, found
}

func (b *builder) refuseAnnotation(object *Object, key, value, wanted string) {
	b.refuse(object.at("metadata.annotations."+key), "annotation %s of %s is %.40q: write %s", key, object, value, wanted)
}
