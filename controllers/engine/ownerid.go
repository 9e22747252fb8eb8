package engine

import (
	"strings"

	"k8s.io/apimachinery/pkg/types"

	commonv1 "github.com/usher-operator/usher/api/common/v1"
)

// ownerID names a resource, as the ownership label and annotation of its children do.
// It has no UID, so that a resource that is restored from a backup finds its children.
type ownerID struct {
	// kind is in lower case.
	kind string
	types.NamespacedName
}

func (o ownerID) String() string {
	return o.kind + " " + o.annotation()
}

func (o ownerID) annotation() string {
	return strings.TrimPrefix(o.NamespacedName.String(), "/")
}

// complete reports whether the ID came from both an ownership label and an ownership annotation.
func (o ownerID) complete() bool {
	return o.kind != "" && o.Name != ""
}

// ownerOf reads a child's ownership label and annotation. Either may be missing.
func ownerOf(labels, annotations map[string]string) ownerID {
	owner := ownerID{kind: labels[commonv1.OwnerKindLabel], NamespacedName: types.NamespacedName{Name: annotations[commonv1.OwnerAnnotation]}}
	if namespace, name, ok := strings.Cut(owner.Name, "/"); ok {
		owner.Namespace, owner.Name = namespace, name
	}
	return owner
}
