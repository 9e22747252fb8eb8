package jaeger

import (
	"reflect"
	"slices"

	authorizationv1 "k8s.io/api/authorization/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/util/validation/field"

	jaegerv1 "github.com/usher-operator/usher/api/jaeger/v1"
	"github.com/usher-operator/usher/internal/jaeger/options"
	"github.com/usher-operator/usher/webhooks"
)

// Access implements webhooks.AccessRules. Usher creates pods for whoever writes a Jaeger,
// so choosing what those pods run or can reach takes the right to create pods.
func (r *Rules) Access(old, obj *jaegerv1.Jaeger) []webhooks.Access {
	if !r.CheckPodAccess {
		return nil
	}
	if old == nil {
		old = &jaegerv1.Jaeger{}
	}
	var needed []webhooks.Access
	needsPods := func(path *field.Path, why string) {
		attributes := authorizationv1.ResourceAttributes{Namespace: obj.Namespace, Verb: "create", Resource: "pods"}
		needed = append(needed, webhooks.Access{Path: path, Attributes: attributes, Why: why})
	}
	before, keepsSecrets := podPowers(&old.Spec), false
	for i, power := range podPowers(&obj.Spec) {
		switch {
		case isEmpty(reflect.ValueOf(power.value).Elem()):
		case !equality.Semantic.DeepEqual(power.value, before[i].value):
			needsPods(power.block.Child(power.name), "this field decides what Jaeger's pods run or can reach")
		case slices.Contains(secretBearers, power.name):
			keepsSecrets = true
		}
	}
	if keepsSecrets {
		for _, path := range steeringChanges(&old.Spec, &obj.Spec) {
			needsPods(path, "this field decides where the pods' Secrets go")
		}
	}
	if obj.Spec.Ingress.OpenShift.DelegateURLs != "" && old.Spec.Ingress.OpenShift.DelegateURLs == "" {
		needed = append(needed, webhooks.Access{
			Path:       ingressPath.Child("openshift", "delegateUrls"),
			Attributes: authorizationv1.ResourceAttributes{Verb: "create", Group: "authentication.k8s.io", Resource: "tokenreviews"},
			Why:        "this field gives that right to the OAuth proxy's account",
		})
	}
	return needed
}

// secretBearers are the fields through which a pod can get a Secret.
var secretBearers = []string{"secretName", "kafkaSecretName", "env", "envFrom", "volumes"}

// power points to one field that needs the right to create pods.
type power struct {
	block *field.Path
	name  string
	value any
}

// podPowers lists the same fields in the same order for any spec.
func podPowers(spec *jaegerv1.JaegerSpec) []power {
	agent, storage := options.InAgent.Path(), &spec.Storage
	powers := append(make([]power, 0, 128),
		power{storagePath, "secretName", &storage.SecretName},
		power{storagePath.Child("elasticsearch"), "image", &storage.Elasticsearch.Image},
		power{options.InCollector.Path(), "kafkaSecretName", &spec.Collector.KafkaSecretName},
		power{options.InCollector.Path(), "lifecycle", &spec.Collector.Lifecycle},
		power{options.InIngester.Path(), "kafkaSecretName", &spec.Ingester.KafkaSecretName},
		power{agent, "hostNetwork", new(spec.Agent.HostNetwork != nil && *spec.Agent.HostNetwork)},
		power{agent, "strategy", new(spec.Agent.Strategy == jaegerv1.AgentDaemonSet)}, // host ports
		power{ingressPath, "options", &spec.Ingress.Options},
	)
	add := func(path *field.Path, pod *jaegerv1.Common) {
		powers = append(powers,
			power{path, "serviceAccount", &pod.ServiceAccount},
			power{path, "volumes", &pod.Volumes},
			power{path, "volumeMounts", &pod.VolumeMounts},
			power{path, "env", &pod.Env},
			power{path, "envFrom", &pod.EnvFrom},
			power{path, "imagePullSecrets", &pod.ImagePullSecrets},
			power{path, "securityContext", &pod.SecurityContext},
			power{path, "containerSecurityContext", &pod.ContainerSecurityContext},
			power{path, "livenessProbe", &pod.LivenessProbe},
		)
	}
	addJob := func(path *field.Path, job *jaegerv1.CronJob) {
		add(path, &job.Common)
		powers = append(powers, power{path, "image", &job.Image})
	}
	add(specPath, &spec.Common)
	add(ingressPath, &spec.Ingress.Common)
	addJob(cleanerPath, &storage.EsIndexCleaner.CronJob)
	addJob(rolloverPath, &storage.EsRollover.CronJob)
	addJob(dependenciesPath, &storage.Dependencies.CronJob)
	powers = append(powers, power{dependenciesPath, "javaOpts", &storage.Dependencies.JavaOpts})
	for _, place := range options.Places {
		if component := place.Component(spec); component != nil {
			path := place.Path()
			add(path, &component.Common)
			powers = append(powers, power{path, "image", &component.Image}, power{path, "config", &component.Config})
		}
	}
	return powers
}
