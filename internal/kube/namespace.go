package kube

import (
	"fmt"

	"k8s.io/apimachinery/pkg/util/validation"
)

// CheckNamespace returns an error that names the flag if its value cannot be the name of a namespace.
func CheckNamespace(flag, value string) error {
	if len(validation.IsDNS1123Label(value)) > 0 {
		return fmt.Errorf("%s: %q is not a namespace name: use lower-case letters, digits and dashes", flag, value)
	}
	return nil
}
