package jaeger

import (
	"maps"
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
// run or can reach takes the right to create pods, and so does undoing someone else's choice. The table fieldAccess
// says which fields make such a choice. For an option, its row in internal/jaeger/options says so.
func (r *Rules) Access(old, obj *jaegerv1.Jaeger) []webhooks.Access {
	if !r.CheckPodAccess {
		return nil
	}
	if old == nil {
		old = &jaegerv1.Jaeger{}
	}
	e := edit{before: &old.Spec, after: &obj.Spec, namespace: obj.Namespace}
	for _, f := range reviewedFields() {
		e.compareField(f)
	}
	e.comparePodMetadata()
	for _, place := range options.Places {
		e.compareOptions(place)
	}
	// Someone else may have given the pods the credential, so the requester must not be able to have it sent to them.
	if e.credential != nil {
		for _, path := range e.steering {
			e.needPods(path, "this edit decides what becomes of the credential that the pods have from "+e.credential.String())
		}
	}
	return e.needed
}

// edit is the comparison of a stored spec with the one that replaces it.
type edit struct {
	before, after *jaegerv1.JaegerSpec
	namespace     string

	needed []webhooks.Access
	// steering holds the changes that need a review only if the pods have a credential.
	steering []*field.Path
	// credential is a field of the stored spec that gives the pods one, or nil.
	credential *field.Path
}

func (e *edit) needPods(path *field.Path, why string) {
	createPods := authorizationv1.ResourceAttributes{Namespace: e.namespace, Verb: "create", Resource: "pods"}
	e.needed = append(e.needed, webhooks.Access{Path: path, Attributes: createPods, Why: why})
}

func (e *edit) compareField(f reviewedField) {
	before, after := f.choices(e.before), f.choices(e.after)
	if len(before) > 0 && (f.class == bringsCredentials || f.class == lendsTokenReviews) {
		e.credential = f.Path
	}
	switch {
	case len(before)+len(after) == 0:
	case equality.Semantic.DeepEqual(before, after):
		if address, _ := before[0].(string); f.class == steers && options.HoldsLogin(address) {
			e.credential = f.Path
		}
	case f.class == startsJob && reflect.DeepEqual(after, []any{new(false)}):
	case f.class == steers, f.class == startsJob:
		e.steering = append(e.steering, f.Path)
	case f.class == lendsTokenReviews:
		createTokenReviews := authorizationv1.ResourceAttributes{Verb: "create", Group: "authentication.k8s.io", Resource: "tokenreviews"}
		e.needed = append(e.needed, webhooks.Access{Path: f.Path, Attributes: createTokenReviews, Why: "this field gives that right to the OAuth proxy's account"})
	case len(after) == 0:
		e.needPods(f.Path, "removing this field changes what Jaeger's pods run or can reach")
	default:
		e.needPods(f.Path, "this field decides what Jaeger's pods run or can reach")
	}
}

func (e *edit) compareOptions(place options.Place) {
	before, after := options.Declared(place, place.Block(e.before).Raw), options.Declared(place, place.Block(e.after).Raw)
	for _, name := range keysOfBoth(before, after) {
		was, had := before[name]
		is, has := after[name]
		switch {
		case was.Text == is.Text:
			// A password in the spec counts only while it is kept, so that its author can move to another server with a new one.
			if is.IsCredential() {
				e.credential = is.Path
			}
		case has && is.SkipsVerification():
			e.needPods(is.Path, "this option lets anyone on the network pose as the server")
		case has && is.Steers():
			e.steering = append(e.steering, is.Path)
		case had && was.Steers():
			e.steering = append(e.steering, was.Path)
		}
	}
}

func keysOfBoth[V any](a, b map[string]V) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(keys)
	return slices.Compact(keys)
}

// reviewedField is a field whose value, taken as a whole, can need an access review.
type reviewedField struct {
	specfields.Field[jaegerv1.JaegerSpec]
	class accessClass
	// only is the field's entry in reviewedValue, or nil.
	only any
}

var reviewedFields = sync.OnceValue(func() []reviewedField {
	var fields []reviewedField
	for _, f := range specfields.Of[jaegerv1.JaegerSpec]() {
		if class := fieldAccess[f.Declaration]; class != free && class != holdsOptions && class != podMetadata {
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
