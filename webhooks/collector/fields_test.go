package collector

import (
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	corev1beta1 "github.com/usher-operator/usher/api/collector/core/v1beta1"
	loggingv1beta1 "github.com/usher-operator/usher/api/collector/logging/v1beta1"
	monitoringv1beta1 "github.com/usher-operator/usher/api/collector/monitoring/v1beta1"
	"github.com/usher-operator/usher/internal/platform"
	"github.com/usher-operator/usher/internal/specfields"
	"github.com/usher-operator/usher/internal/specfields/fieldtest"
	"github.com/usher-operator/usher/webhooks"
)

// A Collector needs no table that classifies its fields, because every one of them is reviewed.
func TestChangingAnyFieldIsReviewed(t *testing.T) {
	for _, f := range specfields.Of[corev1beta1.CollectorSpec]() {
		var old, obj corev1beta1.Collector
		fieldtest.Change(&obj.Spec, f)
		NewWithT(t).Expect(new(Rules).Access(&old, &obj)).To(HaveExactElements(HaveField("Attributes.Resource", "pods")), f.Path.String())
	}
}

// No field of a CollectorConfig is reviewed, because only cluster administrators may write one unless they grant that right.
// The fields are listed all the same, so that whoever adds one has to decide whether that still holds.
func TestEveryFieldOfAConfigIsKnownToNeedNoReview(t *testing.T) {
	const where = "TestEveryFieldOfAConfigIsKnownToNeedNoReview in webhooks/collector/fields_test.go"
	fieldtest.ExpectClassified[loggingv1beta1.CollectorConfigSpec](t, sets.New(
		"CollectorConfigSpec.Provider", "CollectorConfigSpec.SELinuxEnabled",
		"PodMatch.Namespace", "PodMatch.PodNames",
		"KubeAuditLogs.Enabled", "KubeAuditLogs.PathPrefix", "KubeAuditLogs.AuditFilename",
		"K3SSpec.ContainerEngine", "K3SSpec.LogPath", "RKESpec.LogLevel", "RKE2Spec.LogPath",
	), where)
	fieldtest.ExpectClassified[monitoringv1beta1.CollectorConfigSpec](t, sets.New(
		"CollectorConfigSpec.RemoteWriteEndpoint", "PrometheusDiscovery.NamespaceSelector", "OTELSpec.HostMetrics",
		"ScrapeConfig.JobName", "ScrapeConfig.Targets", "ScrapeConfig.ScrapeInterval",
		"WAL.Enabled", "WAL.BufferSize", "Duration.Seconds", "Duration.Nanos",
	), where)
}

func TestEveryValidateTagIsEnforced(t *testing.T) {
	fieldtest.ExpectTagsEnforced(t, func(edit func(*corev1beta1.CollectorSpec)) field.ErrorList {
		var obj corev1beta1.Collector
		var report webhooks.Report
		edit(&obj.Spec)
		new(Rules).Admit(&obj, platform.Facts{}, &report)
		return report.Errors
	})
	fieldtest.ExpectTagsEnforced(t, func(edit func(*loggingv1beta1.CollectorConfigSpec)) field.ErrorList {
		var obj loggingv1beta1.CollectorConfig
		var report webhooks.Report
		edit(&obj.Spec)
		loggingRules{}.Admit(&obj, platform.Facts{}, &report)
		return report.Errors
	})
	fieldtest.ExpectTagsEnforced(t, func(edit func(*monitoringv1beta1.CollectorConfigSpec)) field.ErrorList {
		var obj monitoringv1beta1.CollectorConfig
		var report webhooks.Report
		edit(&obj.Spec)
		monitoringRules{}.Admit(&obj, platform.Facts{}, &report)
		return report.Errors
	})
}
