package manifest

import (
	"encoding/json"
	"reflect"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/usher-operator/usher/internal/addon/builtin"
	"github.com/usher-operator/usher/internal/strict"
)

// Check finds what the API server would refuse in the objects. With partial, a manifest may
// leave out required fields, because it may be meant for an object that exists already.
func Check(objects []*Object, partial bool) Findings {
	var found Findings
	ownGroups := map[string]bool{}
	for _, object := range objects {
		if kind, isCRD := object.defines(); isCRD {
			ownGroups[kind.Group] = true
		}
	}
	for _, object := range objects {
		if len(found.Objections) == maxObjections {
			break
		}
		kind := object.GroupVersionKind()
		if !ownGroups[kind.Group] {
			found.checkKind(object)
		}
		found.objectTo(object, builtin.CheckMetadata(kind.GroupKind(), object))
		if root := goType(kind); root != nil {
			found.checkFields(object, reflect.New(root).Interface(), partial)
		}
	}
	return found
}

func (f *Findings) checkKind(object *Object) {
	switch doubt := builtin.CheckKind(object.GroupVersionKind()); {
	case doubt.Certain:
		f.object(object.at(doubt.Field), "%s: %s", object, doubt.Message)
	case doubt.Message != "":
		f.warn(object.at(doubt.Field), "%s: %s", object, doubt.Message)
	}
}

func (f *Findings) objectTo(object *Object, errs field.ErrorList) {
	for _, err := range errs {
		f.object(object.at(err.Field), "%s of %s: %s", err.Field, object, err.ErrorBody())
	}
}

func (f *Findings) checkFields(object *Object, typed any, partial bool) {
	text, err := json.Marshal(object.Object)
	if err != nil {
		f.refuse(object.Position, "%s is not valid: %v", object, err)
		return
	}
	unknown, errs := strict.Decode(text, typed)
	for _, path := range unknown {
		f.object(object.at(path), "%s has the unknown field %s: %s", object, path, strict.Advice(typed, path))
	}
	// A misspelt field would also be reported as a missing one.
	if len(unknown)+len(errs) == 0 {
		f.objectTo(object, builtin.CheckContent(typed, partial))
	}
	for _, err := range errs {
		if err.Field == "" {
			f.refuse(object.Position, "%s is not valid: %s", object, err.Detail)
		} else {
			f.refuse(object.at(err.Field), "%s of %s: %s", err.Field, object, err.Detail)
		}
	}
}
