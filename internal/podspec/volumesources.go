package podspec

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/usher-operator/usher/internal/fieldrules"
)

const (
	hostPathTypes = "omitempty,oneof=DirectoryOrCreate Directory FileOrCreate File Socket CharDevice BlockDevice"
	pullPolicies  = "omitempty,oneof=Always IfNotPresent Never"
	volumeModes   = "oneof=Filesystem Block"

	maxDriverName = 63
)

// ValidateVolumeSources checks what ValidateVolumes leaves out: the finer points of the common sources, and all the
// other sources. It is a function of its own because its findings must not stall a resource that already runs.
func ValidateVolumeSources(volumes []corev1.Volume, path *field.Path) field.ErrorList {
	var errs field.ErrorList
	for i, volume := range volumes {
		at := path.Index(i)
		switch {
		case volume.HostPath != nil:
			errs = append(errs, fieldrules.CheckValue(ptr.Deref(volume.HostPath.Type, ""), hostPathTypes, at.Child("hostPath", "type"))...)
		case volume.CSI != nil:
			errs = append(errs, validateCSI(volume.CSI, at.Child("csi"))...)
		case volume.DownwardAPI != nil:
			errs = append(errs, validateMode(volume.DownwardAPI.DefaultMode, at.Child("downwardAPI", "defaultMode"))...)
			errs = append(errs, validateDownwardFiles(volume.DownwardAPI.Items, at.Child("downwardAPI"))...)
		case volume.Projected != nil:
			errs = append(errs, validateProjections(volume.Projected.Sources, at.Child("projected", "sources"))...)
		case volume.Ephemeral != nil && volume.Ephemeral.VolumeClaimTemplate != nil:
			template, at := volume.Ephemeral.VolumeClaimTemplate, at.Child("ephemeral", "volumeClaimTemplate")
			errs = append(errs, validateClaimMetadata(template.ObjectMeta, at.Child("metadata"))...)
			errs = append(errs, validateClaim(&template.Spec, at.Child("spec"))...)
		case volume.Image != nil:
			reference := at.Child("image", "reference")
			errs = append(errs, slices.Concat(required(volume.Image.Reference, reference), ValidateImage(volume.Image.Reference, reference))...)
			errs = append(errs, fieldrules.CheckValue(volume.Image.PullPolicy, pullPolicies, at.Child("image", "pullPolicy"))...)
		default:
			errs = append(errs, slices.Concat(validateDisk(&volume, at), validateShare(&volume.VolumeSource, at))...)
		}
	}
	return errs
}

func validateCSI(csi *corev1.CSIVolumeSource, at *field.Path) field.ErrorList {
	errs := validateSecretRef(csi.NodePublishSecretRef, at.Child("nodePublishSecretRef"))
	if len(csi.Driver) > maxDriverName {
		errs = append(errs, field.Invalid(at.Child("driver"), csi.Driver, "a driver's name has at most 63 characters"))
	}
	return errs
}

func validateSecretRef(ref *corev1.LocalObjectReference, at *field.Path) field.ErrorList {
	if ref == nil {
		return nil
	}
	return RequireName(ref.Name, at.Child("name"))
}

func validateDownwardFiles(files []corev1.DownwardAPIVolumeFile, path *field.Path) field.ErrorList {
	var errs field.ErrorList
	for i, file := range files {
		at := path.Child("items").Index(i)
		errs = append(errs, validateMode(file.Mode, at.Child("mode"))...)
		if file.ResourceFieldRef != nil {
			errs = append(errs, validateResourceFile(*file.ResourceFieldRef, at.Child("resourceFieldRef"))...)
		}
	}
	return errs
}

// validateResourceFile checks a file that shows one of a container's resources. Unlike a variable, it has to name the
// container, and it may show huge pages.
func validateResourceFile(ref corev1.ResourceFieldSelector, at *field.Path) field.ErrorList {
	if side, name, _ := strings.Cut(ref.Resource, "."); isHugePages(corev1.ResourceName(name)) {
		ref.Resource = side + ".memory" // Huge pages take the same divisors.
	}
	return slices.Concat(required(ref.ContainerName, at.Child("containerName")), validateResourceRef(&ref, at))
}

func validateClaimMetadata(meta metav1.ObjectMeta, at *field.Path) field.ErrorList {
	errs := slices.Concat(ValidateLabels(meta.Labels, at.Child("labels")), ValidateAnnotations(meta.Annotations, at.Child("annotations")))
	meta.Labels, meta.Annotations = nil, nil
	if setFields(meta) > 0 {
		errs = append(errs, field.Forbidden(at, "takes only labels and annotations, because Kubernetes names the claim after its pod: remove the rest"))
	}
	return errs
}

func validateClaim(claim *corev1.PersistentVolumeClaimSpec, at *field.Path) field.ErrorList {
	errs := slices.Concat(
		metavalidation.ValidateLabelSelector(claim.Selector, metavalidation.LabelSelectorValidationOptions{}, at.Child("selector")),
		ValidateName(ptr.Deref(claim.StorageClassName, ""), at.Child("storageClassName")),
		ValidateName(ptr.Deref(claim.VolumeAttributesClassName, ""), at.Child("volumeAttributesClassName")),
		fieldrules.CheckValue(ptr.Deref(claim.VolumeMode, corev1.PersistentVolumeFilesystem), volumeModes, at.Child("volumeMode")),
		validateDataSources(claim.DataSource, claim.DataSourceRef, at),
	)
	isOther := func(mode corev1.PersistentVolumeAccessMode) bool { return mode != corev1.ReadWriteOncePod }
	if slices.Contains(claim.AccessModes, corev1.ReadWriteOncePod) && slices.ContainsFunc(claim.AccessModes, isOther) {
		errs = append(errs, field.Invalid(at.Child("accessModes"), claim.AccessModes, "ReadWriteOncePod excludes every other mode: keep one"))
	}
	return errs
}

// dataSource is the object from which a new claim is filled.
type dataSource struct {
	group, kind, name, namespace string
}

func validateDataSources(local *corev1.TypedLocalObjectReference, ref *corev1.TypedObjectReference, at *field.Path) field.ErrorList {
	var errs field.ErrorList
	var older, newer dataSource
	if local != nil {
		older = dataSource{group: ptr.Deref(local.APIGroup, ""), kind: local.Kind, name: local.Name}
		errs = older.validate(at.Child("dataSource"))
	}
	if ref != nil {
		newer = dataSource{group: ptr.Deref(ref.APIGroup, ""), kind: ref.Kind, name: ref.Name, namespace: ptr.Deref(ref.Namespace, "")}
		errs = append(errs, newer.validate(at.Child("dataSourceRef"))...)
	}
	if local != nil && ref != nil && (older != newer || !ptr.Equal(local.APIGroup, ref.APIGroup)) {
		errs = append(errs, field.Invalid(at.Child("dataSource"), local.Name, "differs from dataSourceRef: keep one"))
	}
	return errs
}

func (s dataSource) validate(at *field.Path) field.ErrorList {
	errs := slices.Concat(required(s.name, at.Child("name")), ValidateName(s.group, at.Child("apiGroup")), optionalLabel(s.namespace, at.Child("namespace")))
	if s.kind == "" || s.group == "" && s.kind != "PersistentVolumeClaim" {
		errs = append(errs, field.Invalid(at.Child("kind"), s.kind, "write PersistentVolumeClaim, or another kind together with its apiGroup"))
	}
	return errs
}
