package manifest

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Images says where workloads pull from.
type Images struct {
	// Registry is a host with an optional path, and no slash at the end.
	Registry     string
	PreservePath bool
	PullSecret   string
}

func podSpecs(object *Object) []map[string]any {
	switch object.GroupVersionKind().GroupKind().String() {
	case "Pod":
		return mapsAt(object.Object, "spec")
	case "CronJob.batch":
		return mapsAt(object.Object, "spec.jobTemplate.spec.template.spec")
	case "Deployment.apps", "DaemonSet.apps", "StatefulSet.apps", "ReplicaSet.apps", "Job.batch",
		"ReplicationController", "DeploymentConfig.apps.openshift.io":
		return mapsAt(object.Object, "spec.template.spec")
	}
	return nil
}

func (b *builder) moveImages() {
	origins := map[string]string{}
	for _, object := range b.objects {
		for _, pod := range podSpecs(object) {
			b.Images.addPullSecret(pod)
			for _, container := range append(mapsAt(pod, "initContainers"), mapsAt(pod, "containers")...) {
				image, _ := container["image"].(string)
				if image == "" || b.Images.Registry == "" || strings.HasPrefix(image, b.Images.Registry+"/") {
					continue
				}
				moved := b.Images.move(image)
				if other, taken := origins[moved]; taken && !b.Images.PreservePath && withoutHost(other) != withoutHost(image) {
					b.refuse(Position{Field: field.NewPath("spec", "imageRegistry")}, "%s and %s would both become %s: set spec.preserveImagePath, or patch one of them", other, image, moved)
				}
				origins[moved], container["image"] = image, moved
			}
		}
	}
}

// move returns the image's name in the registry. By default it shortens the path as kubebuilder-declarative-pattern
// does, so that mirrors that were laid out for that library keep working.
func (i Images) move(image string) string {
	if i.PreservePath {
		return i.Registry + "/" + withoutHost(image)
	}
	parts := strings.SplitN(image, "/", 3)
	return i.Registry + "/" + parts[len(parts)-1]
}

// withoutHost returns the path by which a registry knows the image. That includes the library/ that Docker Hub implies.
func withoutHost(image string) string {
	host, path, _ := strings.Cut(image, "/")
	if path == "" || !strings.ContainsAny(host, ".:") && host != "localhost" {
		host, path = "docker.io", image
	}
	if host == "docker.io" && !strings.Contains(path, "/") {
		return "library/" + path
	}
	return path
}

func (i Images) addPullSecret(pod map[string]any) {
	const key = "imagePullSecrets"
	if i.PullSecret == "" || slices.ContainsFunc(mapsAt(pod, key), func(secret map[string]any) bool { return secret["name"] == i.PullSecret }) {
		return
	}
	// A value that is no list is left for the API server to refuse.
	if secrets, ok := pod[key].([]any); ok || pod[key] == nil {
		pod[key] = append(secrets, map[string]any{"name": i.PullSecret})
	}
}
