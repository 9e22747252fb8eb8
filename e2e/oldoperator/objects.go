package oldoperator

import (
	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/client-go/kubernetes/scheme"
)

const injectedLabel = "sidecar.jaegertracing.io/injected"

// builder makes the children of one Jaeger.
type builder struct {
	name string
	// userLabels are the labels that the spec had when the workloads were created.
	userLabels labels.Set
	// queryLabels are only in the selector of the query Deployment.
	queryLabels labels.Set
}

// untyped converts a typed object. It panics on an error, because its input is always a fixture of this package.
func untyped(obj runtime.Object) *unstructured.Unstructured {
	converted := &unstructured.Unstructured{}
	if err := scheme.Scheme.Convert(obj, converted, nil); err != nil {
		panic(err)
	}
	delete(converted.Object, "status")
	return converted
}

func (b builder) labels(suffix, component string) labels.Set {
	return labels.Set{
		"app": "jaeger", "app.kubernetes.io/name": b.name + suffix, "app.kubernetes.io/instance": b.name,
		"app.kubernetes.io/component": component, "app.kubernetes.io/part-of": "jaeger", "app.kubernetes.io/managed-by": Manager,
	}
}

func (b builder) meta(suffix, component string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Name: b.name + suffix, Labels: b.labels(suffix, component)}
}

func (b builder) account() *unstructured.Unstructured {
	return untyped(&corev1.ServiceAccount{ObjectMeta: b.meta("", "service-account")})
}

func (b builder) configMap(key, content string) *unstructured.Unstructured {
	return untyped(&corev1.ConfigMap{ObjectMeta: b.meta("-"+key+"-configuration", key+"-configuration"), Data: map[string]string{key: content}})
}

func secret(meta metav1.ObjectMeta, keys ...string) *unstructured.Unstructured {
	data := map[string][]byte{}
	for _, key := range keys {
		data[key] = []byte("s3cret")
	}
	return untyped(&corev1.Secret{ObjectMeta: meta, Data: data})
}

func port(name string, number int32) corev1.ServicePort {
	return corev1.ServicePort{Name: name, Port: number, TargetPort: intstr.FromInt32(number)}
}

func (b builder) services(collector, query labels.Set, queryType corev1.ServiceType) []*unstructured.Unstructured {
	spans := corev1.ServiceSpec{Selector: collector, Ports: []corev1.ServicePort{
		port("http-zipkin", 9411), port("grpc-jaeger", 14250), port("http-c-tchan-trft", 14267), port("http-c-binary-trft", 14268),
		port("admin-http", 14269), port("grpc-otlp", 4317), port("http-otlp", 4318),
	}}
	headless := &corev1.Service{ObjectMeta: b.meta("-collector", "service-collector"), Spec: spans}
	headless.Name += "-headless"
	headless.Spec.ClusterIP = corev1.ClusterIPNone
	return []*unstructured.Unstructured{
		untyped(&corev1.Service{ObjectMeta: b.meta("-collector", "service-collector"), Spec: spans}),
		untyped(headless),
		untyped(&corev1.Service{ObjectMeta: b.meta("-query", "service-query"), Spec: corev1.ServiceSpec{
			Type: queryType, Selector: query,
			Ports: []corev1.ServicePort{port("http-query", 16686), port("grpc-query", 16685), port("admin-http", 16687)},
		}}),
	}
}

// pod returns a pod template with one example of each setting that Jaeger v1 read and that v2 must not inherit.
func (b builder) pod(selector labels.Set, container, image string) corev1.PodTemplateSpec {
	volume := b.name + "-sampling-configuration-volume"
	probe := &corev1.Probe{ProbeHandler: corev1.ProbeHandler{HTTPGet: &corev1.HTTPGetAction{Path: "/", Port: intstr.FromInt32(14269)}}}
	return corev1.PodTemplateSpec{
		ObjectMeta: metav1.ObjectMeta{Labels: selector, Annotations: map[string]string{"prometheus.io/scrape": "true"}},
		Spec: corev1.PodSpec{
			ServiceAccountName: b.name,
			Containers: []corev1.Container{{
				Name: container, Image: image, LivenessProbe: probe, ReadinessProbe: probe,
				Args:         []string{"--sampling.strategies-file=/etc/jaeger/sampling/sampling.json"},
				Env:          []corev1.EnvVar{{Name: "SPAN_STORAGE_TYPE", Value: "memory"}, {Name: "COLLECTOR_ZIPKIN_HOST_PORT", Value: ":9411"}},
				Ports:        []corev1.ContainerPort{{Name: "c-tchan-trft", ContainerPort: 14267}, {Name: "admin-http", ContainerPort: 14269}},
				VolumeMounts: []corev1.VolumeMount{{Name: volume, MountPath: "/etc/jaeger/sampling", ReadOnly: true}},
			}},
			Volumes: []corev1.Volume{{Name: volume, VolumeSource: corev1.VolumeSource{
				ConfigMap: &corev1.ConfigMapVolumeSource{LocalObjectReference: corev1.LocalObjectReference{Name: b.name + "-sampling-configuration"}},
			}}},
		},
	}
}

func (b builder) deployment(suffix, component, container, image string, replicas int32) *appsv1.Deployment {
	selector := labels.Merge(b.labels(suffix, component), b.userLabels)
	return &appsv1.Deployment{
		ObjectMeta: metav1.ObjectMeta{Name: b.name + suffix, Labels: selector},
		Spec: appsv1.DeploymentSpec{
			Replicas: &replicas,
			Selector: &metav1.LabelSelector{MatchLabels: selector},
			Strategy: appsv1.DeploymentStrategy{Type: appsv1.RecreateDeploymentStrategyType},
			Template: b.pod(selector, container, image),
		},
	}
}

func (b builder) withSidecar(deployment *appsv1.Deployment) *unstructured.Unstructured {
	deployment.Labels = labels.Merge(deployment.Labels, labels.Set{injectedLabel: b.name})
	deployment.Annotations = map[string]string{"sidecar.jaegertracing.io/inject": b.name}
	pod := &deployment.Spec.Template.Spec
	pod.Containers = append(pod.Containers, corev1.Container{
		Name: "jaeger-agent", Image: "jaegertracing/jaeger-agent:1.62.0",
		Args: []string{"--reporter.grpc.host-port=dns:///" + b.name + "-collector-headless:14250"},
	})
	return untyped(deployment)
}

// application is a user's Deployment with an injected agent.
func (b builder) application(name string) *unstructured.Unstructured {
	selector := labels.Set{"app": name}
	return b.withSidecar(&appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: appsv1.DeploymentSpec{
		Selector: &metav1.LabelSelector{MatchLabels: selector},
		Template: corev1.PodTemplateSpec{
			ObjectMeta: metav1.ObjectMeta{Labels: selector},
			Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: name, Image: "example.com/" + name}}},
		},
	}})
}

func (b builder) agents() *unstructured.Unstructured {
	selector := labels.Merge(b.labels("-agent", "agent"), b.userLabels)
	return untyped(&appsv1.DaemonSet{
		ObjectMeta: metav1.ObjectMeta{Name: b.name + "-agent-daemonset", Labels: selector},
		Spec: appsv1.DaemonSetSpec{
			Selector: &metav1.LabelSelector{MatchLabels: selector},
			Template: b.pod(selector, "jaeger-agent-daemonset", "jaegertracing/jaeger-agent:1.62.0"),
		},
	})
}

func (b builder) autoscaler(component string) *unstructured.Unstructured {
	return untyped(&autoscalingv2.HorizontalPodAutoscaler{
		ObjectMeta: b.meta("-"+component, "hpa-"+component),
		Spec: autoscalingv2.HorizontalPodAutoscalerSpec{
			ScaleTargetRef: autoscalingv2.CrossVersionObjectReference{APIVersion: "apps/v1", Kind: "Deployment", Name: b.name + "-" + component},
			MaxReplicas:    100,
		},
	})
}

func (b builder) ingress() *unstructured.Unstructured {
	return untyped(&networkingv1.Ingress{ObjectMeta: b.meta("-query", "query-ingress"), Spec: networkingv1.IngressSpec{
		DefaultBackend: &networkingv1.IngressBackend{Service: &networkingv1.IngressServiceBackend{
			Name: b.name + "-query", Port: networkingv1.ServiceBackendPort{Number: 16686},
		}},
	}})
}

func (b builder) task(name, tool string, args ...string) batchv1.JobSpec {
	return batchv1.JobSpec{Template: corev1.PodTemplateSpec{Spec: corev1.PodSpec{
		RestartPolicy: corev1.RestartPolicyOnFailure,
		Containers:    []corev1.Container{{Name: b.name + "-" + name, Image: "jaegertracing/jaeger-" + tool + ":1.65.0", Args: args}},
	}}}
}

func (b builder) cronJob(name, tool string, args ...string) *unstructured.Unstructured {
	return untyped(&batchv1.CronJob{ObjectMeta: b.meta("-"+name, "cronjob-"+name), Spec: batchv1.CronJobSpec{
		Schedule: "0 0 * * *", JobTemplate: batchv1.JobTemplateSpec{Spec: b.task(name, tool, args...)},
	}})
}

func (b builder) job(name, component, tool string, args ...string) *unstructured.Unstructured {
	return untyped(&batchv1.Job{ObjectMeta: b.meta("-"+name, component), Spec: b.task(name, tool, args...)})
}
