package manifest

import (
	"encoding/json"
	"reflect"

	"github.com/usher-operator/usher/internal/strict"
)

// CheckTypes finds what the API server would refuse in objects of built-in kinds.
// An unknown field is only a warning, because the cluster may be newer than this build.
func CheckTypes(objects []*Object) Findings {
	var found Findings
	for _, object := range objects {
		if root := goType(object.GroupVersionKind()); root != nil {
			found.checkType(object, reflect.New(root).Interface())
		}
	}
	return found
}

func (f *Findings) checkType(object *Object, typed any) {
	text, err := json.Marshal(object.Object)
	if err != nil {
		f.refuse(object.Position, "%s is not valid: %v", object, err)
		return
	}
	unknown, errs := strict.Decode(text, typed)
	for _, path := range unknown {
		f.warn(object.at(path), "%s has the unknown field %s, which the cluster is likely to refuse: check its spelling and indentation", object, path)
	}
	for _, err := range errs {
		if err.Field == "" {
			f.refuse(object.Position, "%s is not valid: %s", object, err.Detail)
		} else {
			f.refuse(object.at(err.Field), "%s of %s: %s", err.Field, object, err.Detail)
		}
	}
}
