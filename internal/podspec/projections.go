package podspec

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/usher-operator/usher/internal/fieldrules"
)

const (
	certificateKeyTypes = "oneof=RSA3072 RSA4096 ECDSAP256 ECDSAP384 ECDSAP521 ED25519"
	// certificateLifetimes runs from one hour to 91 days.
	certificateLifetimes = "min=3600,max=7862400"
	// builtInLifetimes holds for the signers in Kubernetes' own domain, which issue for one day at most.
	builtInLifetimes = "min=3600,max=86400"
)

// projectedFile is one file that a source puts into a projected volume.
type projectedFile struct {
	name string
	at   *field.Path
}

func validateProjections(sources []corev1.VolumeProjection, path *field.Path) field.ErrorList {
	var errs field.ErrorList
	taken := map[string]*field.Path{}
	for i, source := range sources {
		at := path.Index(i)
		switch {
		case source.DownwardAPI != nil:
			errs = append(errs, validateDownwardFiles(source.DownwardAPI.Items, at.Child("downwardAPI"))...)
		case source.ClusterTrustBundle != nil:
			errs = append(errs, validateTrustBundle(source.ClusterTrustBundle, at.Child("clusterTrustBundle"))...)
		case source.PodCertificate != nil:
			errs = append(errs, validatePodCertificate(source.PodCertificate, at.Child("podCertificate"))...)
		}
		for _, file := range projectedFiles(source, at) {
			if first := taken[file.name]; first != nil {
				errs = append(errs, field.Invalid(file.at, file.name, fmt.Sprintf("is also written by %s: give each file its own path", first)))
			} else if file.name != "" {
				taken[file.name] = file.at
			}
		}
	}
	return errs
}

// projectedFiles lists the files whose paths must differ. The API server does not count a service account's token.
func projectedFiles(source corev1.VolumeProjection, at *field.Path) []projectedFile {
	var files []projectedFile
	addItems := func(items []corev1.KeyToPath, kind string) {
		for i, item := range items {
			files = append(files, projectedFile{item.Path, at.Child(kind, "items").Index(i).Child("path")})
		}
	}
	switch {
	case source.Secret != nil:
		addItems(source.Secret.Items, "secret")
	case source.ConfigMap != nil:
		addItems(source.ConfigMap.Items, "configMap")
	case source.DownwardAPI != nil:
		for i, item := range source.DownwardAPI.Items {
			files = append(files, projectedFile{item.Path, at.Child("downwardAPI", "items").Index(i).Child("path")})
		}
	case source.ClusterTrustBundle != nil:
		files = append(files, projectedFile{source.ClusterTrustBundle.Path, at.Child("clusterTrustBundle", "path")})
	case source.PodCertificate != nil:
		files = certificateFiles(source.PodCertificate, at.Child("podCertificate"))
	}
	return files
}

func certificateFiles(certificate *corev1.PodCertificateProjection, at *field.Path) []projectedFile {
	return slices.DeleteFunc([]projectedFile{
		{certificate.CredentialBundlePath, at.Child("credentialBundlePath")},
		{certificate.KeyPath, at.Child("keyPath")},
		{certificate.CertificateChainPath, at.Child("certificateChainPath")},
	}, func(file projectedFile) bool { return file.name == "" })
}

func validateTrustBundle(bundle *corev1.ClusterTrustBundleProjection, at *field.Path) field.ErrorList {
	errs := validateFile(bundle.Path, at.Child("path"))
	switch {
	case count(bundle.Name != nil, bundle.SignerName != nil) != 1:
		return append(errs, field.Required(at, "give one of name and signerName"))
	case bundle.SignerName != nil:
		selector := metavalidation.ValidateLabelSelector(bundle.LabelSelector, metavalidation.LabelSelectorValidationOptions{}, at.Child("labelSelector"))
		return slices.Concat(errs, selector, validateSigner(*bundle.SignerName, at.Child("signerName")))
	case bundle.LabelSelector != nil:
		return append(errs, field.Forbidden(at.Child("labelSelector"), "excludes name: remove one"))
	}
	// A bundle that belongs to a signer is named after it, as in example.com:signer:name.
	name := *bundle.Name
	return append(errs, RequireName(name[strings.LastIndex(name, ":")+1:], at.Child("name"))...)
}

func validatePodCertificate(certificate *corev1.PodCertificateProjection, at *field.Path) field.ErrorList {
	lifetimes := certificateLifetimes
	if strings.Contains("."+certificate.SignerName, ".kubernetes.io/") {
		lifetimes = builtInLifetimes
	}
	errs := slices.Concat(
		validateSigner(certificate.SignerName, at.Child("signerName")),
		fieldrules.CheckValue(certificate.KeyType, certificateKeyTypes, at.Child("keyType")),
		fieldrules.CheckValue(ptr.Deref(certificate.MaxExpirationSeconds, 3600), lifetimes, at.Child("maxExpirationSeconds")),
	)
	for _, key := range sortedKeys(certificate.UserAnnotations) {
		errs = append(errs, validation.IsDomainPrefixedKey(at.Child("userAnnotations").Key(key), strings.ToLower(key))...)
	}
	files := certificateFiles(certificate, at)
	if len(files) == 0 {
		errs = append(errs, field.Required(at, "give credentialBundlePath, or keyPath and certificateChainPath"))
	}
	for _, file := range files {
		errs = append(errs, validateFile(file.name, file.at)...)
	}
	return errs
}

func validateSigner(signer string, at *field.Path) field.ErrorList {
	domain, name, _ := strings.Cut(signer, "/")
	if len(validation.IsFullyQualifiedDomainName(at, domain)) > 0 || strings.HasSuffix(domain, ".") || len(validation.IsDNS1123Subdomain(name)) > 0 {
		return field.ErrorList{field.Invalid(at, signer, "write a domain and a name in lower case, such as example.com/signer")}
	}
	return nil
}
