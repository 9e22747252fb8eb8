package v1alpha1

// An Addon may give these reasons in its conditions, beside the common ones. While it gives one of them,
// nothing is applied or pruned.
const (
	// ReasonDependencyNotReady means that an Addon of spec.dependsOn is absent or not Ready.
	ReasonDependencyNotReady = "DependencyNotReady"
	// ReasonVersionMismatch means that the spec or a manifest needs a newer Usher.
	ReasonVersionMismatch = "VersionMismatch"
	// ReasonSourceNotFound means that the ConfigMap, repository, channel, package or version does not exist.
	ReasonSourceNotFound = "SourceNotFound"
	// ReasonSourceUnavailable means that the package repository cannot be read.
	ReasonSourceUnavailable = "SourceUnavailable"
	// ReasonSourceNotPinned means that the ConfigMap is neither immutable nor pinned by its digest.
	ReasonSourceNotPinned = "SourceNotPinned"
	// ReasonSourceChanged means that the ConfigMap's content is not the one that was pinned or first read.
	ReasonSourceChanged = "SourceChanged"
	// ReasonInvalidManifests means that the source's text is malformed or too large, or that a patch does not fit it.
	ReasonInvalidManifests = "InvalidManifests"
)
