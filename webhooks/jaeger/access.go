package jaeger

import (
	"reflect"
	"slices"
	"sync"

	authorizationv1 "k8s.io/api/authorization/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/util/validation/field"

	jaegerv1 "github.com/usher-operator/usher/api/jaeger/v1"
	"github.com/usher-operator/usher/internal/jaeger/options"
	"github.com/usher-operator/usher/internal/specfields"
	"github.com/usher-operator/usher/webhooks"
)

// Access implements webhooks.AccessRules. Usher creates pods for whoever writes a Jaeger, so choosing what those pods
// run or can reach takes the right to create pods. The table fieldAccess says which fields make such a choice. For an
// option, its row in internal/jaeger/options says so.
func (r *Rules) Access(old, obj *jaegerv1.Jaeger) []webhooks.Access {
	if !r.CheckPodAccess {
		return nil
	}
	if old == nil {
		old = &jaegerv1.Jaeger{}
	}
	createPods := authorizationv1.ResourceAttributes{Namespace: obj.Namespace, Verb: "create", Resource: "pods"}
	createTokenReviews := authorizationv1.ResourceAttributes{Verb: "create", Group: "authentication.k8s.io", Resource: "tokenreviews"}

	var needed []webhooks.Access
	var newAddresses []*field.Path
	keepsSecrets := false
	for _, f := range reviewedFields() {
		after := f.choices(&obj.Spec)
		if len(after) == 0 {
			continue // Removing a field needs no right.
		}
		before := f.choices(&old.Spec)
		switch {
		case equality.Semantic.DeepEqual(before, after):
			keepsSecrets = keepsSecrets || f.class == bringsSecrets
		case f.class == namesServer:
			newAddresses = append(newAddresses, f.Path)
		case f.class != lendsTokenReviews:
			needed = append(needed, webhooks.Access{Path: f.Path, Attributes: createPods, Why: "this field decides what Jaeger's pods run or can reach"})
		case len(before) == 0:
			needed = append(needed, webhooks.Access{Path: f.Path, Attributes: createTokenReviews, Why: "this field gives that right to the OAuth proxy's account"})
		}
	}
	// The pods keep a Secret that someone else may have given them. A requester who may not create pods must not be
	// able to have it sent to an address of their choice.
	if keepsSecrets {
		for _, path := range append(steeringOptions(&old.Spec, &obj.Spec), newAddresses...) {
			needed = append(needed, webhooks.Access{Path: path, Attributes: createPods, Why: "this field decides where the pods' Secrets go"})
		}
	}
	return needed
}

// steeringOptions lists the options whose new value could send a Secret elsewhere.
func steeringOptions(old, spec *jaegerv1.JaegerSpec) []*field.Path {
	var paths []*field.Path
	oldShape, shape := options.ShapeOf(old), options.ShapeOf(spec)
	for _, place := range options.Places {
		before := oldShape.Read(place, place.Block(old).Raw).Set
		for _, value := range shape.Read(place, place.Block(spec).Raw).Set.Sorted() {
			if name := value.Option.Name; value.Text != before[name].Text && value.Steers() {
				paths = append(paths, place.Path().Child("options", name))
			}
		}
	}
	return paths
}

// reviewedField is a field whose own value can need an access review.
type reviewedField struct {
	specfields.Field[jaegerv1.JaegerSpec]
	class accessClass
	// only is the field's entry in reviewedValue, or nil.
	only any
}

var reviewedFields = sync.OnceValue(func() []reviewedField {
	var fields []reviewedField
	for _, f := range specfields.Of[jaegerv1.JaegerSpec]() {
		if class := fieldAccess[f.Declaration]; class != free && class != holdsOptions {
			fields = append(fields, reviewedField{Field: f, class: class, only: reviewedValue[f.Declaration]})
		}
	}
	return fields
})

// choices returns what spec sets the field to, without the values that give the pods nothing.
func (f reviewedField) choices(spec *jaegerv1.JaegerSpec) []any {
	return slices.DeleteFunc(f.Values(spec), func(value any) bool {
		return isEmpty(reflect.ValueOf(value)) || f.only != nil && !reflect.DeepEqual(value, f.only)
	})
}
