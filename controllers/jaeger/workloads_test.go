package jaeger

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/usher-operator/usher/internal/podspec"
)

var everyPod = []string{
	"Deployment/a-collector", "Deployment/a-query", "Deployment/a-ingester", "DaemonSet/a-agent-daemonset", "Job/a-es-rollover-create-mapping",
	"CronJob/a-es-index-cleaner", "CronJob/a-es-rollover", "CronJob/a-es-lookback", "CronJob/a-spark-dependencies",
}

func TestTopLevelPodSettingsReachEveryPod(t *testing.T) {
	r := mustRender(t, manifest(t, search, kafka, aliases, `{agent: {strategy: DaemonSet}, labels: {team: a}, annotations: {linkerd.io/inject: enabled}, nodeSelector: {pool: a},
		tolerations: [{key: a}], imagePullSecrets: [{name: a}], serviceAccount: other, env: [{name: A, value: a}], resources: {limits: {memory: 1Gi}},
		containerSecurityContext: {readOnlyRootFilesystem: true}, volumes: [{name: a}], volumeMounts: [{name: a, mountPath: /a}]}`))
	for _, name := range everyPod {
		g, pod := NewWithT(t), r.pod(name)
		g.Expect(pod.Labels).To(HaveKeyWithValue("team", "a"), name)
		g.Expect(pod.Annotations).To(HaveKeyWithValue("linkerd.io/inject", "enabled"), name)
		g.Expect(pod.Spec).To(And(HaveField("NodeSelector", HaveLen(1)), HaveField("Tolerations", HaveLen(1)), HaveField("ImagePullSecrets", HaveLen(1)),
			HaveField("ServiceAccountName", "other"), HaveField("SecurityContext.RunAsNonRoot", HaveValue(BeTrue()))), name)
		g.Expect(pod.Spec.Containers[0]).To(And(HaveField("Env", ContainElement(variable("A", "a"))), HaveField("Resources.Limits", HaveLen(1)),
			HaveField("VolumeMounts", ContainElement(HaveField("MountPath", "/a"))), HaveField("SecurityContext.ReadOnlyRootFilesystem", HaveValue(BeTrue())),
			HaveField("SecurityContext.AllowPrivilegeEscalation", HaveValue(BeFalse()))), name)
	}
}

func TestAComponentsSettingsWinKeyByKey(t *testing.T) {
	g := NewWithT(t)
	pod := mustRender(t, manifest(t, `{labels: {a: top, b: top}, env: [{name: A, value: top}, {name: B, value: top}], tolerations: [{key: top}],
		volumes: [{name: v}], volumeMounts: [{name: v, mountPath: /top}], resources: {limits: {cpu: 1, memory: 1Gi}},
		allInOne: {labels: {a: own}, env: [{name: A, value: own}], tolerations: [{key: own}], volumeMounts: [{name: v, mountPath: /own}], resources: {limits: {cpu: 2}}}}`)).pod("Deployment/a")
	container := pod.Spec.Containers[0]
	g.Expect(pod.Labels).To(And(HaveKeyWithValue("a", "own"), HaveKeyWithValue("b", "top")))
	g.Expect(pod.Spec.Tolerations).To(HaveLen(2))
	g.Expect(container.Env).To(HaveExactElements(variable("B", "top"), variable("A", "own")))
	g.Expect(container.VolumeMounts).To(And(ContainElement(HaveField("MountPath", "/own")), Not(ContainElement(HaveField("MountPath", "/top")))))
	g.Expect([]string{container.Resources.Limits.Cpu().String(), container.Resources.Limits.Memory().String()}).To(HaveExactElements("2", "1Gi"))
}

func TestAChangeRollsExactlyThePodsThatReadIt(t *testing.T) {
	hashes := func(password string, parts ...string) map[string]string {
		r := mustRender(t, manifest(t, append([]string{search, kafka, `{agent: {strategy: DaemonSet}, ingester: {kafkaSecretName: login}}`}, parts...)...)+secret(map[string]string{"X": password}))
		byName := map[string]string{}
		for _, name := range everyPod[:4] {
			byName[name[strings.Index(name, "-")+1:]] = r.pod(name).Annotations[podspec.ConfigHashAnnotation]
		}
		return byName
	}
	before := hashes("a")
	for rolled, after := range map[string]map[string]string{
		"query":                     hashes("a", `{ui: {options: {archiveEnabled: true}}}`),
		"collector agent-daemonset": hashes("a", `{sampling: {options: {default_strategy: {type: probabilistic, param: 0.5}}}}`),
		"query ingester":            hashes("a", `{storage: {options: {es.timeout: 5s}}}`),
		"ingester":                  hashes("b"),
	} {
		for name := range before {
			NewWithT(t).Expect(before[name] != after[name]).To(Equal(strings.Contains(rolled, name)), "%s when %s should roll", name, rolled)
		}
	}
}

func TestAutoscalersOwnTheReplicasAndCanComputeUtilisation(t *testing.T) {
	g, r := NewWithT(t), mustRender(t, manifest(t, search, kafka, `{ingester: {replicas: 2}}`))
	g.Expect(at(r.object("Deployment/a-collector"), "spec.replicas")).To(BeNil())
	g.Expect(r.pod("Deployment/a-collector").Spec.Containers[0].Resources.Requests).To(HaveKey(corev1.ResourceCPU))
	g.Expect(at(r.object("HorizontalPodAutoscaler/a-collector"), "spec.metrics")).To(ConsistOf(HaveKeyWithValue("resource", HaveKeyWithValue("name", "cpu"))))
	g.Expect(at(r.object("Deployment/a-ingester"), "spec.replicas")).To(BeEquivalentTo(2))
	g.Expect(r.names()).NotTo(ContainElement("HorizontalPodAutoscaler/a-ingester"))
}

func TestOnlySharedStorageRollsByDefault(t *testing.T) {
	for want, parts := range map[string][]string{"Recreate": {`{storage: {type: badger}}`}, "RollingUpdate": {cassandra}} {
		NewWithT(t).Expect(at(mustRender(t, manifest(t, parts...)).object("Deployment/a"), "spec.strategy.type")).To(Equal(want))
	}
}

func TestAProbeOfTheOldHealthCheckIsRedirected(t *testing.T) {
	pod := mustRender(t, manifest(t, `{allInOne: {livenessProbe: {httpGet: {path: /, port: admin-http}, periodSeconds: 7}}}`)).pod("Deployment/a")
	NewWithT(t).Expect(pod.Spec.Containers[0].LivenessProbe).To(And(HaveField("HTTPGet.Path", "/status"), HaveField("HTTPGet.Port.IntVal", int32(13133)), HaveField("PeriodSeconds", int32(7))))
}

func TestLongAndDottedNamesAreCutAsJaegerOperatorCutThem(t *testing.T) {
	const name = "payments-platform.eu-central-staging-distributed-tracing"
	r := mustRender(t, strings.Replace(manifest(t, search), `"name":"a"`, `"name":"`+name+`"`, 1))
	NewWithT(t).Expect(r.names()).To(ContainElements(
		"Deployment/"+name+"-collector",
		"Service/payments-platform-eu-central-staging-distrib-collector-headless",
		"CronJob/payments-platform.eu-central-stagin-es-index-cleaner",
	))
}

func TestProductionOnElasticsearchHasTwelveChildrenAndTheAccountComesFirst(t *testing.T) {
	NewWithT(t).Expect(mustRender(t, manifest(t, search)).names()).To(HaveExactElements(
		"ServiceAccount/a", "ConfigMap/a-v2-configuration", "ConfigMap/a-sampling-configuration", "Deployment/a-collector", "Deployment/a-query",
		"Service/a-collector", "Service/a-collector-headless", "Service/a-query", "HorizontalPodAutoscaler/a-collector", "Ingress/a-query",
		"CronJob/a-es-index-cleaner", "CronJob/a-spark-dependencies",
	))
}

func TestIndexJobsConnectAsTheWriterDoes(t *testing.T) {
	r := mustRender(t, manifest(t, search, aliases, `{storage: {options: {es: {index-prefix: shop-, username: u, password-file: /es/pw, tls.ca: /es/ca.crt}}},
		volumes: [{name: es, secret: {secretName: es}}], collector: {volumeMounts: [{name: es, mountPath: /es}]}, query: {volumeMounts: [{name: es, mountPath: /es}]}}`))
	for _, name := range everyPod[4:8] {
		g, container := NewWithT(t), r.pod(name).Spec.Containers[0]
		g.Expect(container.Args[1]).To(Equal("http://search:9200"), name)
		g.Expect(container.Env).To(ContainElements(variable("INDEX_PREFIX", "shop"), variable("ES_USERNAME", "u"), variable("ES_TLS_ENABLED", "true"), variable("ES_TLS_CA", "/es/ca.crt")), name)
		g.Expect(container.Env[2]).To(And(HaveField("Name", "ES_PASSWORD"), HaveField("ValueFrom.SecretKeyRef.Key", "pw")), name)
		g.Expect(container.VolumeMounts).To(ConsistOf(HaveField("MountPath", "/es")), name)
	}
	NewWithT(t).Expect(r.names()).NotTo(ContainElement("CronJob/a-spark-dependencies"), "Spark cannot use a private CA")
}

func TestLookbackNeverHidesMoreThanReadTTL(t *testing.T) {
	for ttl, want := range map[string][2]string{"7d": {"hours", "168"}, "90m": {"minutes", "90"}, "1500ms": {"seconds", "2"}} {
		pod := mustRender(t, manifest(t, search, aliases, `{storage: {esRollover: {readTTL: `+ttl+`}}}`)).pod("CronJob/a-es-lookback")
		NewWithT(t).Expect(pod.Spec.Containers[0].Env).To(ConsistOf(variable("UNIT", want[0]), variable("UNIT_COUNT", want[1])))
	}
}

func TestRolloverJobsNeedAliasesInTheStorageOptionsAndNoLifecyclePolicy(t *testing.T) {
	for _, part := range []string{`{}`, `{collector: {options: {es.use-aliases: true}}}`, `{storage: {options: {es.use-aliases: true, es.use-ilm: true}}}`} {
		NewWithT(t).Expect(mustRender(t, manifest(t, search, part)).names()).NotTo(ContainElement(Or(ContainSubstring("rollover"), ContainSubstring("lookback"))), part)
	}
}

func TestAPinnedVersionPicksEveryImage(t *testing.T) {
	for version, tools := range map[string]string{"2.13.0": "1.76.0", "2.14.1": "2.14.1"} {
		g, r := NewWithT(t), mustRender(t, manifest(t, search, `{version: `+version+`, query: {image: "jaegertracing/jaeger-query:1.57"}}`))
		g.Expect(r.pod("Deployment/a-query").Spec.Containers[0].Image).To(HaveSuffix("/jaeger:" + version))
		g.Expect(r.pod("CronJob/a-es-index-cleaner").Spec.Containers[0].Image).To(HaveSuffix(":" + tools))
	}
}

func TestOnlyScheduledJobsGetTheTTL(t *testing.T) {
	g, r := NewWithT(t), mustRender(t, manifest(t, search, aliases, `{storage: {esRollover: {ttlSecondsAfterFinished: 0}}}`))
	g.Expect(r.object("Job/a-es-rollover-create-mapping")["spec"]).NotTo(HaveKey("ttlSecondsAfterFinished"))
	g.Expect(at(r.object("CronJob/a-es-rollover"), "spec.jobTemplate.spec")).To(HaveKey("ttlSecondsAfterFinished"))
}
