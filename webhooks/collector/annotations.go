package collector

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	corev1beta1 "github.com/usher-operator/usher/api/collector/core/v1beta1"
	"github.com/usher-operator/usher/internal/collector"
	"github.com/usher-operator/usher/internal/podspec"
	"github.com/usher-operator/usher/webhooks"
)

// admitPodAnnotations checks each tier's annotations against the pod that will carry them.
func admitPodAnnotations(spec *corev1beta1.CollectorSpec, at *field.Path, report *webhooks.Report) {
	check := func(annotations map[string]string, tier string, containers []corev1.Container) {
		pod, path := &corev1.PodSpec{SecurityContext: podspec.RestrictedPod(nil), Containers: containers}, at.Child(tier, "podAnnotations")
		report.Add(podspec.ValidatePodAnnotations(annotations, pod, path)...)
		report.Add(podspec.ValidateRoomForAnnotations(annotations, path)...)
	}
	containers := []corev1.Container{{Name: collector.MainContainer}}
	check(spec.Aggregator.PodAnnotations, "aggregatorOtelCollectorSpec", containers)
	if spec.LoggingConfig != nil {
		// Only the CollectorConfig says whether the journal is read, and admission does not look it up.
		containers = append(containers, corev1.Container{Name: collector.JournalContainer})
	}
	check(spec.Node.PodAnnotations, "nodeOtelCollectorSpec", containers)
}
