package podspec

import (
	"net"
	"regexp"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/usher-operator/usher/internal/fieldrules"
)

// This file checks the volume plugins that were built into Kubernetes before CSI, and that the API server still takes.

const (
	// unitNumber is the range of a partition or a logical unit.
	unitNumber        = "min=0,max=255"
	azureCachingModes = "oneof=None ReadOnly ReadWrite"
	azureDiskKinds    = "oneof=Shared Dedicated Managed"

	maxISCSIInterface = 64
	maxQuobyteTenant  = 64
)

var iscsiName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(iqn\.\d{4}-\d\d\.[a-zA-Z0-9.-]+:[^\s,;*&$|]+|eui.[a-zA-Z0-9]{16}|naa.[a-zA-Z0-9]{32})$`)
})

// validateDisk checks a volume that is a block device.
func validateDisk(volume *corev1.Volume, at *field.Path) field.ErrorList {
	switch {
	case volume.AWSElasticBlockStore != nil:
		disk, at := volume.AWSElasticBlockStore, at.Child("awsElasticBlockStore")
		return slices.Concat(required(disk.VolumeID, at.Child("volumeID")), fieldrules.CheckValue(disk.Partition, unitNumber, at.Child("partition")))
	case volume.GCEPersistentDisk != nil:
		disk, at := volume.GCEPersistentDisk, at.Child("gcePersistentDisk")
		return slices.Concat(required(disk.PDName, at.Child("pdName")), fieldrules.CheckValue(disk.Partition, unitNumber, at.Child("partition")))
	case volume.AzureDisk != nil:
		return validateAzureDisk(volume.AzureDisk, at.Child("azureDisk"))
	case volume.Cinder != nil:
		return slices.Concat(required(volume.Cinder.VolumeID, at.Child("cinder", "volumeID")), validateSecretRef(volume.Cinder.SecretRef, at.Child("cinder", "secretRef")))
	case volume.FC != nil:
		return validateFibreChannel(volume.FC, at.Child("fc"))
	case volume.ISCSI != nil:
		return validateISCSI(volume.Name, volume.ISCSI, at.Child("iscsi"))
	case volume.PhotonPersistentDisk != nil:
		return required(volume.PhotonPersistentDisk.PdID, at.Child("photonPersistentDisk", "pdID"))
	case volume.PortworxVolume != nil:
		return required(volume.PortworxVolume.VolumeID, at.Child("portworxVolume", "volumeID"))
	case volume.RBD != nil:
		return slices.Concat(requireMonitors(volume.RBD.CephMonitors, at.Child("rbd")), required(volume.RBD.RBDImage, at.Child("rbd", "image")))
	case volume.ScaleIO != nil:
		disk, at := volume.ScaleIO, at.Child("scaleIO")
		return slices.Concat(required(disk.Gateway, at.Child("gateway")), required(disk.System, at.Child("system")), required(disk.VolumeName, at.Child("volumeName")))
	case volume.StorageOS != nil:
		disk, at := volume.StorageOS, at.Child("storageos")
		return slices.Concat(
			invalid(at.Child("volumeName"), disk.VolumeName, validation.IsDNS1123Label(disk.VolumeName)),
			optionalLabel(disk.VolumeNamespace, at.Child("volumeNamespace")),
			validateSecretRef(disk.SecretRef, at.Child("secretRef")),
		)
	case volume.VsphereVolume != nil:
		return required(volume.VsphereVolume.VolumePath, at.Child("vsphereVolume", "volumePath"))
	}
	return nil
}

// validateShare checks a volume that is a file system.
func validateShare(source *corev1.VolumeSource, at *field.Path) field.ErrorList {
	switch {
	case source.AzureFile != nil:
		at = at.Child("azureFile")
		return slices.Concat(required(source.AzureFile.SecretName, at.Child("secretName")), required(source.AzureFile.ShareName, at.Child("shareName")))
	case source.CephFS != nil:
		return requireMonitors(source.CephFS.Monitors, at.Child("cephfs"))
	case source.FlexVolume != nil:
		return validateFlex(source.FlexVolume, at.Child("flexVolume"))
	case source.Flocker != nil:
		if name := source.Flocker.DatasetName; count(name != "", source.Flocker.DatasetUUID != "") != 1 || strings.Contains(name, "/") {
			return field.ErrorList{field.Invalid(at.Child("flocker", "datasetName"), name, "give either a name with no slash in it, or datasetUUID")}
		}
	case source.GitRepo != nil:
		at = at.Child("gitRepo")
		return slices.Concat(required(source.GitRepo.Repository, at.Child("repository")), relative(source.GitRepo.Directory, at.Child("directory")))
	case source.Glusterfs != nil:
		at = at.Child("glusterfs")
		return slices.Concat(required(source.Glusterfs.EndpointsName, at.Child("endpoints")), required(source.Glusterfs.Path, at.Child("path")))
	case source.Quobyte != nil:
		return validateQuobyte(source.Quobyte, at.Child("quobyte"))
	}
	return nil
}

func requireMonitors(monitors []string, at *field.Path) field.ErrorList {
	if len(monitors) > 0 {
		return nil
	}
	return field.ErrorList{field.Required(at.Child("monitors"), "list at least one of Ceph's monitors")}
}

func validateAzureDisk(disk *corev1.AzureDiskVolumeSource, at *field.Path) field.ErrorList {
	kind, prefix := ptr.Deref(disk.Kind, corev1.AzureSharedBlobDisk), "https://"
	if kind == corev1.AzureManagedDisk {
		prefix = "/subscriptions/"
	}
	errs := slices.Concat(
		required(disk.DiskName, at.Child("diskName")),
		fieldrules.CheckValue(kind, azureDiskKinds, at.Child("kind")),
		fieldrules.CheckValue(ptr.Deref(disk.CachingMode, corev1.AzureDataDiskCachingNone), azureCachingModes, at.Child("cachingMode")),
	)
	if len(errs) == 0 && !strings.HasPrefix(disk.DataDiskURI, prefix) {
		errs = append(errs, field.Invalid(at.Child("diskURI"), disk.DataDiskURI, "must start with "+prefix+" for a disk of kind "+string(kind)))
	}
	return errs
}

func validateFibreChannel(disk *corev1.FCVolumeSource, at *field.Path) field.ErrorList {
	switch {
	case count(len(disk.TargetWWNs) > 0, len(disk.WWIDs) > 0) != 1:
		return field.ErrorList{field.Required(at, "give one of targetWWNs and wwids")}
	case len(disk.WWIDs) > 0:
		return nil
	case disk.Lun == nil:
		return field.ErrorList{field.Required(at.Child("lun"), "targetWWNs needs it")}
	}
	return fieldrules.CheckValue(*disk.Lun, unitNumber, at.Child("lun"))
}

func validateISCSI(volume string, disk *corev1.ISCSIVolumeSource, at *field.Path) field.ErrorList {
	errs := slices.Concat(
		required(disk.TargetPortal, at.Child("targetPortal")),
		validateISCSIName(disk.IQN, at.Child("iqn")),
		fieldrules.CheckValue(disk.Lun, unitNumber, at.Child("lun")),
	)
	if (disk.DiscoveryCHAPAuth || disk.SessionCHAPAuth) && disk.SecretRef == nil {
		errs = append(errs, field.Required(at.Child("secretRef"), "CHAP needs a Secret with its login"))
	}
	if disk.InitiatorName == nil {
		return errs
	}
	if len(volume+":"+disk.TargetPortal) > maxISCSIInterface {
		errs = append(errs, field.Invalid(at.Child("targetPortal"), disk.TargetPortal, "with initiatorName, this and the volume's name may have 63 characters together: shorten one"))
	}
	return append(errs, validateISCSIName(*disk.InitiatorName, at.Child("initiatorName"))...)
}

func validateISCSIName(name string, at *field.Path) field.ErrorList {
	if iscsiName().MatchString(name) {
		return nil
	}
	return field.ErrorList{field.Invalid(at, name, "not an iSCSI name: write one such as iqn.2001-04.com.example:traces")}
}

func validateFlex(flex *corev1.FlexVolumeSource, at *field.Path) field.ErrorList {
	errs := required(flex.Driver, at.Child("driver"))
	for _, key := range sortedKeys(flex.Options) {
		domain, _, _ := strings.Cut("."+strings.ToLower(key), "/")
		if strings.HasSuffix(domain, ".kubernetes.io") || strings.HasSuffix(domain, ".k8s.io") {
			errs = append(errs, field.Invalid(at.Child("options").Key(key), key, "Kubernetes reserves this prefix: use another"))
		}
	}
	return errs
}

func validateQuobyte(share *corev1.QuobyteVolumeSource, at *field.Path) field.ErrorList {
	errs := required(share.Volume, at.Child("volume"))
	if len(share.Tenant) > maxQuobyteTenant {
		errs = append(errs, field.Invalid(at.Child("tenant"), share.Tenant, "write the tenant's UUID"))
	}
	for address := range strings.SplitSeq(share.Registry, ",") {
		if _, _, err := net.SplitHostPort(address); err != nil {
			return append(errs, field.Invalid(at.Child("registry"), share.Registry, "write host:port, with commas between several"))
		}
	}
	return errs
}
