package podspec

import (
	"path"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/usher-operator/usher/internal/suggest"
)

// ValidateMounts checks a container's mounts against the volumes of its pod.
func ValidateMounts(mounts []corev1.VolumeMount, volumes []corev1.Volume, list *field.Path) field.ErrorList {
	if len(mounts) == 0 {
		return nil
	}
	var errs field.ErrorList
	defined, taken := map[string]bool{}, map[string]bool{}
	for _, volume := range volumes {
		defined[volume.Name] = true
	}
	for i, mount := range mounts {
		at := list.Index(i)
		if !defined[mount.Name] {
			errs = append(errs, field.Invalid(at.Child("name"), mount.Name, "no volume has this name: "+volumeAdvice(mount.Name, volumes)))
		}
		if taken[path.Clean(mount.MountPath)] {
			errs = append(errs, field.Duplicate(at.Child("mountPath"), mount.MountPath))
		}
		taken[path.Clean(mount.MountPath)] = true
		errs = append(errs, validateMount(mount, at)...)
	}
	return errs
}

func validateMount(mount corev1.VolumeMount, at *field.Path) field.ErrorList {
	errs := slices.Concat(required(mount.MountPath, at.Child("mountPath")), relative(mount.SubPath, at.Child("subPath")), relative(mount.SubPathExpr, at.Child("subPathExpr")))
	if mount.SubPath != "" && mount.SubPathExpr != "" {
		errs = append(errs, field.Forbidden(at.Child("subPathExpr"), "excludes subPath: remove one"))
	}
	errs = append(errs, checkMount(&mount, at)...)
	if mode := mount.RecursiveReadOnly; mode != nil && *mode != corev1.RecursiveReadOnlyDisabled && !mount.ReadOnly {
		errs = append(errs, field.Forbidden(at.Child("recursiveReadOnly"), "needs readOnly: true"))
	}
	return errs
}

func volumeAdvice(name string, volumes []corev1.Volume) string {
	const mostListed = 20
	if len(volumes) == 0 || len(volumes) > mostListed {
		return "add it to volumes"
	}
	names := make([]string, len(volumes))
	for i, volume := range volumes {
		names[i] = volume.Name
	}
	return suggest.OneOf(name, names) + ", or add it to volumes"
}
