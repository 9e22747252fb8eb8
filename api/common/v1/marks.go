package v1

// The marks that Usher puts on every child.
const (
	// OwnerKindLabel is the owner's kind in lower case. Usher's watches select by it.
	OwnerKindLabel = "usher.dev/owner-kind"
	// OwnerAnnotation is the owner's namespace/name, which would not fit in a label value.
	OwnerAnnotation = "usher.dev/owner"
	// HashAnnotation is a hash of the rendered child. It is not in the
	// inventory, so that it changes in the same write as the child.
	HashAnnotation = "usher.dev/hash"
	// TaskAnnotation is a hash of what a one-off Job achieves.
	TaskAnnotation = "usher.dev/task"
)

// ServedByAnnotation has the value "usher" on every CRD that Usher ships.
const ServedByAnnotation = "usher.dev/served-by"
