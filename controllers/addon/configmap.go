package addon

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"

	addonv1 "github.com/usher-operator/usher/api/addon/v1alpha1"
	"github.com/usher-operator/usher/controllers/engine"
	"github.com/usher-operator/usher/controllers/engine/plan"
	"github.com/usher-operator/usher/internal/addon/manifest"
)

// loadConfigMap returns a file for each key of the source ConfigMap. It also returns the ConfigMap's name and
// digest, which are kept in the status.
func loadConfigMap(ctx context.Context, addon *addonv1.Addon, world engine.World) ([]manifest.File, *addonv1.ConfigMapSource, error) {
	key := types.NamespacedName{Namespace: addon.Namespace, Name: addon.Spec.Source.ConfigMapRef.Name}
	var configMap corev1.ConfigMap
	switch err := world.Get(ctx, corev1.SchemeGroupVersion.WithKind("ConfigMap"), key, &configMap); {
	case apierrors.IsNotFound(err) && world.Offline():
		return nil, nil, plan.Wait(addonv1.ReasonSourceNotFound, "ConfigMap %s is not among the input files: add it with -f", key)
	case apierrors.IsNotFound(err):
		return nil, nil, plan.Wait(addonv1.ReasonSourceNotFound, "waiting for ConfigMap %s, which does not exist", key)
	case err != nil:
		return nil, nil, fmt.Errorf("reading ConfigMap %s: %w", key, err)
	}

	var files []manifest.File
	for name, text := range configMap.Data {
		files = append(files, manifest.File{Name: name, Text: []byte(text)})
	}
	for name, text := range configMap.BinaryData {
		files = append(files, manifest.File{Name: name, Text: text})
	}
	slices.SortFunc(files, func(a, b manifest.File) int { return cmp.Compare(a.Name, b.Name) })

	found := addonv1.ConfigMapSource{Name: key.Name, SHA256: manifest.Digest(files)}
	if err := checkPinned(addon, found, configMap.Immutable != nil && *configMap.Immutable); err != nil {
		return nil, nil, err
	}
	return files, &found, nil
}

// checkPinned refuses a ConfigMap whose content could have changed since the Addon's author saw it. Otherwise anyone
// who may write ConfigMaps could choose what the service account applies, without the right to impersonate it.
func checkPinned(addon *addonv1.Addon, found addonv1.ConfigMapSource, immutable bool) error {
	const pin = "once you have checked its content, set spec.source.configMapRef.sha256 to "
	wanted, earlier := addon.Spec.Source.ConfigMapRef.SHA256, addon.Status.ConfigMap
	switch {
	case wanted == found.SHA256:
		return nil
	case wanted != "":
		return plan.Stall(addonv1.ReasonSourceChanged, "ConfigMap %q does not have the sha256 in the spec: restore it or, %s", found.Name, pin+found.SHA256)
	case !immutable:
		return plan.Stall(addonv1.ReasonSourceNotPinned, "ConfigMap %q could be edited by others: make it immutable or, %s", found.Name, pin+found.SHA256)
	case earlier != nil && earlier.Name == found.Name && earlier.SHA256 != found.SHA256:
		// An immutable ConfigMap can still be deleted and made again.
		return plan.Stall(addonv1.ReasonSourceChanged, "ConfigMap %q was replaced by one with other content: give that one a new name or, %s", found.Name, pin+found.SHA256)
	}
	return nil
}
