package policy

import (
	"fmt"
	"strings"

	"github.com/distribution/reference"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// parseRegistry reads a registry's host, which a port and a path may follow.
func parseRegistry(entry string) (string, error) {
	host, path, _ := strings.Cut(strings.TrimSuffix(entry, "/"), "/")
	host = strings.ToLower(host)
	// Two more steps make any entry a whole image name, to which the parser adds no "library/".
	const rest = "/a/b"
	name, valid := repositoryOf(strings.TrimSuffix(host+"/"+path, "/") + rest)
	if !valid || !strings.ContainsAny(host, ".:") && host != "localhost" {
		return "", fmt.Errorf("%q is not a registry: write a host and perhaps a path, with no scheme, tag or wildcard, such as quay.io or docker.io/library", entry)
	}
	return strings.TrimSuffix(name, rest), nil
}

// repositoryOf spells out an image's registry and path as a container runtime does, so nginx is docker.io/library/nginx.
func repositoryOf(image string) (name string, valid bool) {
	named, err := reference.ParseNormalizedNamed(image)
	if err != nil {
		return "", false
	}
	return strings.ToLower(named.Name()), true
}

// Image checks an image that a resource names. An empty one stands for a default image, which is the administrator's own.
func (p *Policy) Image(image string, path *field.Path) field.ErrorList {
	if image == "" || !p.registries.limited {
		return nil
	}
	name, valid := repositoryOf(image)
	if valid && p.registries.allows(func(entry string) bool { return strings.HasPrefix(name+"/", entry+"/") }) {
		return nil
	}
	return field.ErrorList{field.Invalid(path, image, fmt.Sprintf("is outside %s: use an image from that list, or remove the field", p.registries.rule()))}
}

// Volumes checks the images that volumes are made from.
func (p *Policy) Volumes(volumes []corev1.Volume, path *field.Path) field.ErrorList {
	var errs field.ErrorList
	for i, volume := range volumes {
		if volume.Image != nil {
			errs = append(errs, p.Image(volume.Image.Reference, path.Index(i).Child("image", "reference"))...)
		}
	}
	return errs
}
