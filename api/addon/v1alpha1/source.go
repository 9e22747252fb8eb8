package v1alpha1

// Source is where an Addon's manifests come from. Exactly one field must be set.
type Source struct {
	// Inline is YAML text with any number of documents.
	// +optional
	// +kubebuilder:validation:MaxLength=1048576
	Inline *string `json:"inline,omitempty"`

	// ConfigMapRef takes every key of a ConfigMap in the Addon's namespace.
	// +optional
	ConfigMapRef *ConfigMapSource `json:"configMapRef,omitempty"`

	// Package takes a package from the repository that the administrator gave Usher.
	// +optional
	Package *PackageSource `json:"package,omitempty"`
}

// ConfigMapSource names a ConfigMap that is immutable, or is pinned by its digest.
type ConfigMapSource struct {
	// Name is the ConfigMap's name.
	// +required
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`

	// SHA256 pins the content. To compute it, write each key to a file of that name and run `LC_ALL=C
	// sha256sum * | sha256sum`.
	// +optional
	// +kubebuilder:validation:MaxLength=80
	SHA256 string `json:"sha256,omitempty"`
}

// PackageSource names a package, and a version of it or a channel to follow.
type PackageSource struct {
	// Name is the package's folder under packages/.
	// +required
	// +kubebuilder:validation:MaxLength=128
	Name string `json:"name"`

	// Channel follows the highest version that this channel lists. The default is stable.
	// +optional
	// +kubebuilder:validation:MaxLength=128
	Channel string `json:"channel,omitempty"`

	// Version stays on one version, whatever the channel says.
	// +optional
	// +kubebuilder:validation:MaxLength=128
	Version string `json:"version,omitempty"`
}
