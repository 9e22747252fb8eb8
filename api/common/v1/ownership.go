package v1

// Usher puts this label and these annotations on its children, which are the objects that it makes for a resource.
const (
	// OwnerKindLabel is the ownership label. Its value is the owner's kind in lower case, and Usher's
	// watches select by it.
	OwnerKindLabel = "usher.dev/owner-kind"
	// OwnerAnnotation is the ownership annotation. Its value is the owner's namespace/name, which would
	// not fit in a label.
	OwnerAnnotation = "usher.dev/owner"
	// HashAnnotation holds a hash of the rendered child. The hash is kept on the child and not in the inventory, so
	// that both change in one write.
	HashAnnotation = "usher.dev/hash"
	// TaskAnnotation is set on one-off Jobs only. It holds a hash of what the Job achieves.
	TaskAnnotation = "usher.dev/task"
)

// ServedByAnnotation has the value "usher" on every CRD that Usher ships.
const ServedByAnnotation = "usher.dev/served-by"
