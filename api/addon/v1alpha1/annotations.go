package v1alpha1

// An object in an Addon's manifests may carry these annotations.
const (
	// CreateOnceAnnotation set to "true" creates the object if it is absent and never updates it.
	CreateOnceAnnotation = "skip-creation-if-exist"
	// RecreateAnnotation overrides spec.recreate for one object.
	RecreateAnnotation = "usher.dev/recreate"
	// SubstituteAnnotation set to "false" leaves every ${name} in the object as it is.
	SubstituteAnnotation = "usher.dev/substitute"
	// MinOperatorVersionAnnotation holds back the whole Addon until Usher has this version.
	MinOperatorVersionAnnotation = "addons.k8s.io/min-operator-version"
)
