// Package jaeger plugs the Jaeger kind into the engine: what it reads, what it reports,
// and what it takes over from jaeger-operator.
//
// +kubebuilder:rbac:groups=jaegertracing.io,resources=jaegers,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=jaegertracing.io,resources=jaegers/status,verbs=patch
// +kubebuilder:rbac:groups=jaegertracing.io,resources=jaegers/finalizers,verbs=update
// +kubebuilder:rbac:groups="",resources=configmaps;secrets;serviceaccounts;services,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=apps,resources=daemonsets;deployments,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=autoscaling,resources=horizontalpodautoscalers,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=batch,resources=cronjobs;jobs,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=networking.k8s.io,resources=ingresses,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=gateway.networking.k8s.io,resources=httproutes,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=monitoring.coreos.com,resources=servicemonitors,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=route.openshift.io,resources=routes,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=route.openshift.io,resources=routes/custom-host,verbs=create;update
// +kubebuilder:rbac:groups=console.openshift.io,resources=consolelinks,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=logging.openshift.io,resources=elasticsearches,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=rbac.authorization.k8s.io,resources=clusterrolebindings,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=rbac.authorization.k8s.io,resources=clusterroles,resourceNames="system:auth-delegator",verbs=bind
package jaeger

import (
	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	jaegerv1 "github.com/usher-operator/usher/api/jaeger/v1"
	"github.com/usher-operator/usher/controllers"
	"github.com/usher-operator/usher/controllers/engine"
	"github.com/usher-operator/usher/controllers/jaeger/legacy"
	"github.com/usher-operator/usher/controllers/jaeger/render"
	"github.com/usher-operator/usher/internal/jaeger/settings"
	"github.com/usher-operator/usher/internal/platform"
	"github.com/usher-operator/usher/webhooks"
	jaegerrules "github.com/usher-operator/usher/webhooks/jaeger"
)

const sample = `apiVersion: jaegertracing.io/v1
kind: Jaeger
metadata:
  name: tracing
spec:
  strategy: allInOne
  storage:
    type: memory
    options:
      memory.max-traces: 100000
`

var (
	secretKind    = corev1.SchemeGroupVersion.WithKind("Secret")
	configMapKind = corev1.SchemeGroupVersion.WithKind("ConfigMap")
)

// Kind describes the kind to the command line.
func Kind() controllers.Kind {
	rules := jaegerrules.NewRules()
	admission := rules.Admission()
	return controllers.Kind{
		Name:      "jaeger",
		Flags:     rules.Bind,
		Reviewers: []webhooks.Reviewer{admission},
		Sample:    sample,
		Advice:    legacy.Advice,
		Controller: &engine.Kind[*jaegerv1.Jaeger, settings.Settings, render.Facts]{
			Admission:   admission,
			Children:    children(),
			Gather:      gather,
			Resolve:     resolve,
			Render:      render.Plan,
			Summarize:   summarize,
			Predecessor: predecessor(),
		},
	}
}

func children() []schema.GroupVersionKind {
	return []schema.GroupVersionKind{
		corev1.SchemeGroupVersion.WithKind("ServiceAccount"),
		configMapKind,
		secretKind,
		corev1.SchemeGroupVersion.WithKind("Service"),
		appsv1.SchemeGroupVersion.WithKind("Deployment"),
		appsv1.SchemeGroupVersion.WithKind("DaemonSet"),
		autoscalingv2.SchemeGroupVersion.WithKind("HorizontalPodAutoscaler"),
		batchv1.SchemeGroupVersion.WithKind("Job"),
		batchv1.SchemeGroupVersion.WithKind("CronJob"),
		networkingv1.SchemeGroupVersion.WithKind("Ingress"),
		rbacv1.SchemeGroupVersion.WithKind("ClusterRoleBinding"),
		platform.HTTPRoute, platform.ServiceMonitor, platform.Route, platform.ConsoleLink, platform.Elasticsearch,
	}
}

func predecessor() *engine.Predecessor[*jaegerv1.Jaeger] {
	return &engine.Predecessor[*jaegerv1.Jaeger]{
		Managers: []string{"jaeger-operator", "before-first-apply"},
		// Not managed-by, which its Elasticsearch lacks.
		Labels: func(obj *jaegerv1.Jaeger) labels.Set {
			return labels.Set{settings.InstanceLabel: settings.LabelValue(obj.Name)}
		},
		// Its only Secrets were the certificates of provisioned storage. Kafka is never looked for, so it stays too.
		Keep: func(_ *jaegerv1.Jaeger, kind schema.GroupKind, _ string) bool {
			return kind == secretKind.GroupKind() || kind == platform.Elasticsearch.GroupKind()
		},
	}
}
