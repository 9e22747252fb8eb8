package podspec

import (
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"
)

// ValidateVolumes checks the names of volumes and the content of the common sources.
func ValidateVolumes(volumes []corev1.Volume, path *field.Path) field.ErrorList {
	var errs field.ErrorList
	seen := map[string]bool{}
	for i, volume := range volumes {
		at := path.Index(i)
		errs = append(errs, invalid(at.Child("name"), volume.Name, validation.IsDNS1123Label(volume.Name))...)
		if seen[volume.Name] {
			errs = append(errs, field.Duplicate(at.Child("name"), volume.Name))
		}
		seen[volume.Name] = true
		if setFields(volume.VolumeSource) > 1 {
			errs = append(errs, field.Forbidden(at, "a volume has one source: check the dashes and the indentation"))
		}
		errs = append(errs, validateSource(volume.VolumeSource, at)...)
	}
	return errs
}

func validateSource(source corev1.VolumeSource, at *field.Path) field.ErrorList {
	switch {
	case source.Secret != nil:
		at = at.Child("secret")
		return slices.Concat(RequireName(source.Secret.SecretName, at.Child("secretName")), validateItems(source.Secret.Items, at), validateMode(source.Secret.DefaultMode, at.Child("defaultMode")))
	case source.ConfigMap != nil:
		at = at.Child("configMap")
		return slices.Concat(RequireName(source.ConfigMap.Name, at.Child("name")), validateItems(source.ConfigMap.Items, at), validateMode(source.ConfigMap.DefaultMode, at.Child("defaultMode")))
	case source.PersistentVolumeClaim != nil:
		return RequireName(source.PersistentVolumeClaim.ClaimName, at.Child("persistentVolumeClaim", "claimName"))
	case source.EmptyDir != nil && source.EmptyDir.SizeLimit != nil && source.EmptyDir.SizeLimit.Sign() < 0:
		return field.ErrorList{field.Invalid(at.Child("emptyDir", "sizeLimit"), source.EmptyDir.SizeLimit.String(), "must not be negative")}
	case source.HostPath != nil:
		return slices.Concat(required(source.HostPath.Path, at.Child("hostPath", "path")), noBacksteps(source.HostPath.Path, at.Child("hostPath", "path")))
	case source.NFS != nil:
		return slices.Concat(required(source.NFS.Server, at.Child("nfs", "server")), absolute(source.NFS.Path, at.Child("nfs", "path")))
	case source.CSI != nil:
		return RequireName(strings.ToLower(source.CSI.Driver), at.Child("csi", "driver"))
	case source.DownwardAPI != nil:
		return validateDownward(source.DownwardAPI.Items, at.Child("downwardAPI"))
	case source.Projected != nil:
		return validateProjected(source.Projected, at.Child("projected"))
	case source.Ephemeral != nil:
		return validateClaimTemplate(source.Ephemeral.VolumeClaimTemplate, at.Child("ephemeral", "volumeClaimTemplate"))
	}
	return nil
}

func validateProjected(projected *corev1.ProjectedVolumeSource, path *field.Path) field.ErrorList {
	errs := validateMode(projected.DefaultMode, path.Child("defaultMode"))
	for i, source := range projected.Sources {
		at := path.Child("sources").Index(i)
		switch {
		case setFields(source) > 1:
			errs = append(errs, field.Forbidden(at, "each entry has one source: check the dashes and the indentation"))
		case source.Secret != nil:
			errs = append(errs, slices.Concat(RequireName(source.Secret.Name, at.Child("secret", "name")), validateItems(source.Secret.Items, at.Child("secret")))...)
		case source.ConfigMap != nil:
			errs = append(errs, slices.Concat(RequireName(source.ConfigMap.Name, at.Child("configMap", "name")), validateItems(source.ConfigMap.Items, at.Child("configMap")))...)
		case source.DownwardAPI != nil:
			errs = append(errs, validateDownward(source.DownwardAPI.Items, at.Child("downwardAPI"))...)
		case source.ServiceAccountToken != nil:
			token, at := source.ServiceAccountToken, at.Child("serviceAccountToken")
			errs = append(errs, slices.Concat(validateFile(token.Path, at.Child("path")), checkToken(token, at))...)
		}
	}
	return errs
}

func validateDownward(items []corev1.DownwardAPIVolumeFile, path *field.Path) field.ErrorList {
	var errs field.ErrorList
	for i, item := range items {
		at := path.Child("items").Index(i)
		errs = append(errs, validateFile(item.Path, at.Child("path"))...)
		if count(item.FieldRef != nil, item.ResourceFieldRef != nil) != 1 {
			errs = append(errs, field.Required(at, "give one of fieldRef and resourceFieldRef"))
		} else if item.FieldRef != nil {
			errs = append(errs, validateFieldRef(item.FieldRef, volumeFieldPaths, at.Child("fieldRef"))...)
		}
	}
	return errs
}

func validateClaimTemplate(template *corev1.PersistentVolumeClaimTemplate, path *field.Path) field.ErrorList {
	if template == nil {
		return field.ErrorList{field.Required(path, "describe the claim")}
	}
	errs := checkClaim(&template.Spec, path.Child("spec"))
	if len(template.Spec.AccessModes) == 0 {
		errs = append(errs, field.Required(path.Child("spec", "accessModes"), "give a mode, such as ReadWriteOnce"))
	}
	if template.Spec.Resources.Requests.Storage().Sign() <= 0 {
		errs = append(errs, field.Required(path.Child("spec", "resources", "requests", "storage"), "give a size, such as 10Gi"))
	}
	return errs
}

func validateItems(items []corev1.KeyToPath, path *field.Path) field.ErrorList {
	var errs field.ErrorList
	for i, item := range items {
		at := path.Child("items").Index(i)
		errs = append(errs, slices.Concat(required(item.Key, at.Child("key")), validateFile(item.Path, at.Child("path")), validateMode(item.Mode, at.Child("mode")))...)
	}
	return errs
}

func validateMode(mode *int32, path *field.Path) field.ErrorList {
	return fileMode.Check(ptr.Deref(mode, 0), path)
}

func validateFile(name string, at *field.Path) field.ErrorList {
	if strings.HasPrefix(name, "..") {
		return field.ErrorList{field.Invalid(at, name, "must not start with ..")}
	}
	return slices.Concat(required(name, at), relative(name, at))
}

func relative(name string, at *field.Path) field.ErrorList {
	if path.IsAbs(name) {
		return field.ErrorList{field.Invalid(at, name, "must be relative to the volume: remove the leading slash")}
	}
	return noBacksteps(name, at)
}

func absolute(name string, at *field.Path) field.ErrorList {
	if !path.IsAbs(name) {
		return field.ErrorList{field.Invalid(at, name, "must start with a slash")}
	}
	return nil
}

func noBacksteps(name string, at *field.Path) field.ErrorList {
	if slices.Contains(strings.Split(name, "/"), "..") {
		return field.ErrorList{field.Invalid(at, name, "must not contain ..")}
	}
	return nil
}
