package v1alpha1

// Patch changes some of an Addon's manifests before they are applied.
type Patch struct {
	// Patch is YAML or JSON text. A map is a strategic merge patch, or a JSON merge patch for
	// a kind that is not built in. A list is a JSON patch (RFC 6902).
	// +required
	// +kubebuilder:validation:MaxLength=262144
	Patch string `json:"patch"`

	// Target selects the objects to patch. A merge patch may name its object by kind and metadata.name instead.
	// +optional
	Target *PatchTarget `json:"target,omitempty"`
}

// PatchTarget selects the objects that match every field that is set.
type PatchTarget struct {
	// Group is an API group, such as apps.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	Group string `json:"group,omitempty"`

	// Version is an API version, such as v1.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	Version string `json:"version,omitempty"`

	// Kind is a kind, such as Deployment.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	Kind string `json:"kind,omitempty"`

	// Name is an object's exact name.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name,omitempty"`

	// Namespace is the namespace that the manifest names, or the one that the object goes to.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	Namespace string `json:"namespace,omitempty"`

	// LabelSelector selects by the manifest's labels, as kubectl's --selector does.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	LabelSelector string `json:"labelSelector,omitempty"`
}
