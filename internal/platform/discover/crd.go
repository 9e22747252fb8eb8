package discover

import (
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"

	commonv1 "github.com/usher-operator/usher/api/common/v1"
	"github.com/usher-operator/usher/internal/kube"
)

const installAdvice = "run `usher manifests | kubectl apply -f -` with the same --kinds"

// CheckCRDs says what to do unless the CRD of each kind is installed and is Usher's own.
// Under another operator's schema the API server would drop Usher's fields and status.
func (w *Watcher) CheckCRDs(kinds ...schema.GroupVersionKind) error {
	var problems []error
	for _, kind := range kinds {
		mapping, err := w.mapper.RESTMapping(kind.GroupKind(), kind.Version)
		if meta.IsNoMatchError(err) {
			problems = append(problems, fmt.Errorf("the CRD of %s is not installed: %s", kind.GroupKind(), installAdvice))
			continue
		} else if err != nil {
			return fmt.Errorf("looking up %s: %w", kind.GroupKind(), err)
		}
		name := mapping.Resource.GroupResource().String()
		crd, found, _ := w.crds.Store.GetByKey(name)
		if !found || kube.Unwrap(crd).GetAnnotations()[commonv1.ServedByAnnotation] != "usher" {
			problems = append(problems, fmt.Errorf(
				"the installed CRD %s is not Usher's: %s, which updates it in place; never delete it, because that deletes every %s",
				name, installAdvice, kind.Kind))
		}
	}
	return errors.Join(problems...)
}
