package render

import (
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"

	"github.com/usher-operator/usher/controllers/engine/plan"
	"github.com/usher-operator/usher/internal/expose"
	"github.com/usher-operator/usher/internal/jaeger/options"
	"github.com/usher-operator/usher/internal/jaeger/settings"
	"github.com/usher-operator/usher/internal/platform"
)

type monitorSpec struct {
	Selector        metav1.LabelSelector `json:"selector"`
	PodTargetLabels []string             `json:"podTargetLabels"`
	Endpoints       []monitorEndpoint    `json:"endpoints"`
}

type monitorEndpoint struct {
	Port     string `json:"port"`
	Interval string `json:"interval,omitempty"`
}

// monitoring returns a ServiceMonitor, and a Service that selects each pod exactly once. The other Services would not
// do, because the ingester and the agent have none, and the collector has two.
func (r *renderer) monitoring() []plan.Object {
	if !r.spec.ServiceMonitor.Enabled {
		return nil
	}
	const portName = "metrics"
	name := r.Names.Service("-metrics")
	labels := r.labels(name, "service-metrics")
	service := corev1ac.Service(name, r.Names.Namespace).WithLabels(labels).WithSpec(corev1ac.ServiceSpec().
		WithClusterIP(corev1.ClusterIPNone).
		WithSelector(map[string]string{settings.InstanceLabel: labels[settings.InstanceLabel], settings.ManagedByLabel: labels[settings.ManagedByLabel]}).
		WithPorts(port(portName, corev1.ProtocolTCP, settings.AdminPort(options.InCollector), 0).WithTargetPort(intstr.FromString(settings.PortAdmin))))

	endpoint := monitorEndpoint{Port: portName}
	if r.ScrapeInterval > 0 {
		endpoint.Interval = fmt.Sprintf("%ds", r.ScrapeInterval/time.Second)
	}
	meta := expose.Meta{Name: r.Names.Name, Namespace: r.Names.Namespace, Labels: withUserLabels(r.labels(r.Names.Name, "service-monitor"), r.spec.ServiceMonitor.Labels)}
	monitor := expose.Manifest(platform.ServiceMonitor, meta, monitorSpec{
		Selector:        metav1.LabelSelector{MatchLabels: labels},
		PodTargetLabels: []string{settings.ComponentLabel},
		Endpoints:       []monitorEndpoint{endpoint},
	})
	return []plan.Object{{Manifest: service}, {Manifest: monitor}}
}
