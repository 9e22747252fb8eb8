package engine

import (
	"crypto/sha256"
	"encoding/base64"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	commonv1 "github.com/usher-operator/usher/api/common/v1"
)

// FieldManager is the name under which Usher writes.
const FieldManager = "usher"

const asUsher = client.FieldOwner(FieldManager)

// ownerID names a resource. It has no UID, so that a resource restored from a backup finds its children.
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

// ownerOf reads the marks of a child. It returns the zero value unless both are there.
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

func setLabel(obj metav1.Object, key, value string) {
	obj.SetLabels(withEntry(obj.GetLabels(), key, value))
}

func setAnnotation(obj metav1.Object, key, value string) {
	obj.SetAnnotations(withEntry(obj.GetAnnotations(), key, value))
}

func withEntry(entries map[string]string, key, value string) map[string]string {
	if entries == nil {
		entries = map[string]string{}
	}
	entries[key] = value
	return entries
}

// shortHash has 96 bits, which keeps an inventory entry near 150 bytes.
func shortHash(content []byte) string {
	sum := sha256.Sum256(content)
	return base64.RawURLEncoding.EncodeToString(sum[:12])
}
