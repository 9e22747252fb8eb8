package engine

import (
	"encoding/base64"
	"errors"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// prepareForApply rewrites the few things that server-side apply handles badly.
func prepareForApply(obj *unstructured.Unstructured) {
	// A manifest exported from a cluster has these, and they would be refused or act as preconditions.
	delete(obj.Object, "status")
	for _, name := range []string{"uid", "resourceVersion", "generation", "creationTimestamp", "managedFields", "selfLink"} {
		unstructured.RemoveNestedField(obj.Object, "metadata", name)
	}
	switch obj.GroupVersionKind().GroupKind() {
	case clusterRoleKind:
		if obj.Object["aggregationRule"] != nil {
			// The rules of an aggregated role belong to the aggregation controller.
			delete(obj.Object, "rules")
		}
	case deploymentKind:
		spellOutRollingUpdate(obj)
	}
}

// moveStringData rewrites a Secret's stringData as data. The API server does the same, but then no field
// manager owns the keys, and a key that is dropped from the manifest would stay for ever (kubernetes#108008).
func moveStringData(secret *unstructured.Unstructured) error {
	text, _ := secret.Object["stringData"].(map[string]any)
	if len(text) == 0 {
		return nil
	}
	data, _ := secret.Object["data"].(map[string]any)
	if data == nil {
		data = map[string]any{}
	}
	for key, value := range text {
		plain, ok := value.(string)
		if !ok && value != nil {
			return errors.New("stringData." + key + " must be a string: put it in quotes")
		}
		data[key] = base64.StdEncoding.EncodeToString([]byte(plain))
	}
	secret.Object["data"] = data
	delete(secret.Object, "stringData")
	return nil
}

// spellOutRollingUpdate writes the strategy that the API server would otherwise default, so that Usher owns it. An apply
// cannot remove a block that it does not own, and the server refuses a switch to Recreate while that block is there.
func spellOutRollingUpdate(deployment *unstructured.Unstructured) {
	if strategy, _, _ := unstructured.NestedString(deployment.Object, "spec", "strategy", "type"); strategy != "" && strategy != "RollingUpdate" {
		return
	}
	// An error means a manifest of the wrong shape, which the server will describe better.
	_ = unstructured.SetNestedField(deployment.Object, "RollingUpdate", "spec", "strategy", "type")
	for _, name := range []string{"maxSurge", "maxUnavailable"} {
		path := []string{"spec", "strategy", "rollingUpdate", name}
		if _, found, _ := unstructured.NestedFieldNoCopy(deployment.Object, path...); !found {
			_ = unstructured.SetNestedField(deployment.Object, "25%", path...)
		}
	}
}
