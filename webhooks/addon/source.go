package addon

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	addonv1 "github.com/usher-operator/usher/api/addon/v1alpha1"
	"github.com/usher-operator/usher/internal/addon/repository"
	"github.com/usher-operator/usher/webhooks"
)

var sourcePath = specPath.Child("source")

func admitSource(source *addonv1.Source, report *webhooks.Report) {
	var given []string
	if source.Inline != nil {
		given = append(given, "inline")
	}
	if source.ConfigMapRef != nil {
		given = append(given, "configMapRef")
		admitConfigMap(source.ConfigMapRef, sourcePath.Child("configMapRef"), report)
	}
	if source.Package != nil {
		given = append(given, "package")
		admitPackage(source.Package, sourcePath.Child("package"), report)
	}
	switch {
	case len(given) == 0:
		report.Required(sourcePath, "set exactly one of inline, configMapRef and package")
	case len(given) > 1:
		report.Invalid(sourcePath, strings.Join(given, ", "), "set exactly one of inline, configMapRef and package")
	}
}

func admitConfigMap(source *addonv1.ConfigMapSource, path *field.Path, report *webhooks.Report) {
	admitName(report, path.Child("name"), source.Name, "a ConfigMap in the Addon's namespace")
	if source.SHA256 == "" {
		return
	}
	digest := strings.TrimPrefix(strings.ToLower(strings.Trim(source.SHA256, " -\r\n")), "sha256:")
	if decoded, err := hex.DecodeString(digest); err != nil || len(decoded) != sha256.Size {
		report.Invalid(path.Child("sha256"), source.SHA256, "must be 64 hexadecimal digits, as `LC_ALL=C sha256sum * | sha256sum` prints them for the ConfigMap's files")
		return
	}
	source.SHA256 = digest
}

// admitPackage checks a package source. It does not store the default channel, which would stay in the object if the
// user later gave a version.
func admitPackage(source *addonv1.PackageSource, path *field.Path, report *webhooks.Report) {
	if source.Name == "" {
		report.Required(path.Child("name"), "name a package of the repository that Usher was given")
	}
	for _, part := range []struct{ field, value string }{{"name", source.Name}, {"channel", source.Channel}, {"version", source.Version}} {
		if part.value != "" && !repository.ValidName(part.value) {
			report.Invalid(path.Child(part.field), part.value, "must start with a letter or digit and hold only those and . _ + -; it is a name in the administrator's repository, not an address or a range")
		}
	}
	if source.Channel != "" && source.Version != "" {
		report.Warn(path.Child("channel"), "has no effect while version is set: remove version to follow the channel")
	}
}
