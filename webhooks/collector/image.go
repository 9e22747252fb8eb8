package collector

import (
	"path"
	"strings"

	"github.com/blang/semver/v4"
	"github.com/distribution/reference"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	corev1beta1 "github.com/usher-operator/usher/api/collector/core/v1beta1"
	"github.com/usher-operator/usher/internal/collector"
	"github.com/usher-operator/usher/internal/podspec"
	"github.com/usher-operator/usher/webhooks"
)

// oldestMinor is the first 0.x release that knows every component by the name that Usher renders.
const oldestMinor = 154

func admitImage(spec *corev1beta1.ImageSpec, settings *collector.Settings, at *field.Path, report *webhooks.Report) {
	webhooks.Word(report, at.Child("imagePullPolicy"), &spec.ImagePullPolicy, corev1.PullAlways, corev1.PullIfNotPresent, corev1.PullNever)
	report.Add(podspec.ValidatePullSecrets(spec.ImagePullSecrets, at.Child("imagePullSecrets"))...)
	settings.PullPolicy, settings.PullSecrets = spec.ImagePullPolicy, podspec.DistinctPullSecrets(spec.ImagePullSecrets)

	at = at.Child("image")
	report.Add(podspec.ValidateImage(spec.Image, at)...)
	named, err := reference.ParseNormalizedNamed(spec.Image)
	if err != nil {
		return
	}
	repository := reference.Path(named)
	switch name := path.Base(repository); {
	case name == "opni-otel-collector" || strings.HasPrefix(name, "opentelemetry-collector") && outdated(named):
		report.Warn(at, "is too old for the configuration that Usher writes, so the default image runs instead: remove it, or name opentelemetry-collector-contrib 0.%d.0 or newer", oldestMinor)
	case repository == "otel/opentelemetry-collector" && (settings.LoggingConfig != "" || settings.MetricsConfig != ""):
		report.Invalid(at, spec.Image, "the core distribution lacks components that logs and metrics need: use otel/opentelemetry-collector-contrib")
	case name == "opentelemetry-collector-k8s" && settings.MetricsConfig != "":
		report.Invalid(at, spec.Image, "the k8s distribution has no remote-write exporter, which metricsConfig needs: use otel/opentelemetry-collector-contrib")
	default:
		settings.Image = spec.Image
	}
}

func outdated(image reference.Named) bool {
	tagged, ok := image.(reference.Tagged)
	if !ok {
		return false
	}
	version, err := semver.ParseTolerant(tagged.Tag())
	return err == nil && version.Major == 0 && version.Minor < oldestMinor
}
