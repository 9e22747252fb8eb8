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

// ownerOf reads a child's ownership label and annotation. It returns the zero value unless both are there.
func ownerOf(labels, annotations map[string]string) ownerID {
	kind, name := labels[commonv1.OwnerKindLabel], annotations[commonv1.OwnerAnnotation]
	if kind == "" || name == "" {
		return ownerID{}
	}
	owner := ownerID{kind: kind, NamespacedName: types.NamespacedName{Name: name}}
	if namespace, name, ok := strings.Cut(name, "/"); ok {
		owner.Namespace, owner.Name = namespace, name
	}
	return owner
}
