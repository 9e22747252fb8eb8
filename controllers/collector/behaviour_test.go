package collector_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/usher-operator/usher/internal/platform"
)

const (
	agent      = "DaemonSet/a-collector-agent"
	aggregator = "Deployment/a-collector-aggregator"
	podSpec    = ".spec.template.spec"

	logs    = "loggingConfig: {name: l}, "
	metrics = "metricsConfig: {name: m}, "
	traces  = "tracesConfig: {}, "
)

func collectorWith(spec string) string {
	return "apiVersion: core.opni.io/v1beta1\nkind: Collector\nmetadata: {name: a}\nspec: {systemNamespace: obs, agentEndpoint: 'http://backend', " + spec + "}"
}

func logging(spec string) string {
	return "apiVersion: logging.opni.io/v1beta1\nkind: CollectorConfig\nmetadata: {name: l}\nspec: {" + spec + "}"
}

func monitoring(spec string) string {
	return "apiVersion: monitoring.opni.io/v1beta1\nkind: CollectorConfig\nmetadata: {name: m}\nspec: {remoteWriteEndpoint: 'http://prometheus/push', " + spec + "}"
}

func TestEachTierRunsOnlyWhenASignalNeedsIt(t *testing.T) {
	g := NewWithT(t)
	g.Expect(render(t, collectorWith("")).names()).To(ConsistOf("Service/a-otel-aggregator"))
	aggregatorOnly := ConsistOf("Service/a-otel-aggregator", "ServiceAccount/a-collector-aggregator", "ConfigMap/a-aggregator-config", aggregator)
	g.Expect(render(t, collectorWith(traces)).names()).To(aggregatorOnly)
	g.Expect(render(t, collectorWith(metrics), monitoring("")).names()).To(aggregatorOnly)
	g.Expect(render(t, collectorWith(metrics), monitoring("otelSpec: {hostMetrics: true}")).names()).To(ContainElements(agent, aggregator))
}

func TestAConfigIsReadUnderTheNameGivenAndAMissingOneIsNamed(t *testing.T) {
	underOpnisName := strings.Replace(monitoring(""), "name: m", "name: opni-monitoring", 1)
	r := tryRender(t, platform.Facts{}, collectorWith(metrics), underOpnisName)
	NewWithT(t).Expect(r.errors).To(ConsistOf(ContainSubstring(`CollectorConfig "m" of monitoring.opni.io`)))
	NewWithT(t).Expect(r.children).To(BeEmpty())
}

func TestAChangeRollsOnlyTheTierThatReadsIt(t *testing.T) {
	monitors := read(t, "testdata/monitors.yaml")
	base := strings.Join([]string{collectorWith(logs + metrics + "logLevel: info"), logging("provider: rke2"), monitoring("otelSpec: {hostMetrics: true}"), monitors}, "\n---\n")
	before := render(t, base)
	for _, change := range []struct {
		from, to string
		rolls    []string
	}{
		{"provider: rke2", "provider: rke2, selector: {exclude: [{namespace: x}]}", []string{agent}},
		{"provider: rke2", "provider: rke2, rke2: {logPath: /run/log/journal}", []string{agent}},
		{"hostMetrics: true", "hostMetrics: false", []string{agent}},
		{"prometheus/push", "mimir/push", []string{aggregator}},
		{"http://backend", "http://other", []string{aggregator}},
		{"interval: 15s", "interval: 20s", []string{aggregator}},
		{"example-token", "rotated-token", []string{aggregator}},
		{"logLevel: info", "logLevel: debug", []string{agent, aggregator}},
		{"never-copied", "changed", nil},
		{"{name: a}", "{name: a, annotations: {note: x}}", nil},
	} {
		NewWithT(t).Expect(base).To(ContainSubstring(change.from))
		after := render(t, strings.Replace(base, change.from, change.to, 1))
		var rolled []string
		for _, workload := range []string{agent, aggregator} {
			if before.field(workload, ".spec.template") != after.field(workload, ".spec.template") {
				rolled = append(rolled, workload)
			}
		}
		NewWithT(t).Expect(rolled).To(Equal(change.rolls), change.to)
	}
}

func TestAHalfFilledBlockKeepsTheOtherDefaults(t *testing.T) {
	g, r := NewWithT(t), render(t, logging("provider: generic"), collectorWith(logs+`
  aggregatorOtelCollectorSpec: {processors: {batch: {sendBatchSize: 50}}, exporters: {otlphttp: {sendingQueue: {enabled: false}}}},
  nodeOtelCollectorSpec: {processors: {memoryLimiter: {limitPercentage: 70, spikeLimitPercentage: 15}}}`))
	g.Expect(r.setting("aggregator", ".processors.batch")).To(MatchYAML("{timeout: 15s, send_batch_size: 50, send_batch_max_size: 0}"))
	g.Expect(r.setting("aggregator", ".processors.memory_limiter")).To(MatchYAML("{check_interval: 1s, limit_mib: 1000, spike_limit_mib: 350}"))
	g.Expect(r.setting("aggregator", ".exporters.otlp_http/logs.sending_queue")).To(MatchYAML("{enabled: false, num_consumers: 4, queue_size: 100}"))
	g.Expect(r.setting("agent", ".processors.memory_limiter")).To(MatchYAML("{check_interval: 1s, limit_percentage: 70, spike_limit_percentage: 15}"))
	g.Expect(r.setting("agent", ".exporters.otlp_grpc.sending_queue")).To(MatchYAML("{enabled: true, num_consumers: 4, queue_size: 100}"))
}

func TestEveryListenerCanBeReachedFromOtherPods(t *testing.T) {
	r := render(t, collectorWith(traces))
	NewWithT(t).Expect(strings.Fields(r.setting("aggregator", ".receivers.otlp.protocols.*.endpoint"))).To(ConsistOf("0.0.0.0:4317", "0.0.0.0:4318"))
	NewWithT(t).Expect(r.setting("aggregator", ".extensions.health_check.endpoint")).To(Equal("0.0.0.0:13133"))
}

func TestUsersDollarSignsAreDoubled(t *testing.T) {
	g, r := NewWithT(t), render(t,
		collectorWith(logs+metrics+traces+"tracesEndpoint: 'http://j/${env:A}'"),
		logging("provider: generic, kubeAuditLogs: {enabled: true, pathPrefix: '/logs: [a]/$B', auditFilename: 'audit*.log'}"),
		monitoring("otelSpec: {additionalScrapeConfigs: [{jobName: '${file:/c}', targets: [c]}]}"),
		strings.Replace(read(t, "testdata/monitors.yaml"), "${1}/", "$1/", 1))
	g.Expect(r.setting("aggregator", ".exporters.otlp_http/traces.endpoint")).To(Equal("http://j/$${env:A}"))
	g.Expect(r.setting("agent", ".receivers.file_log/kubeauditlogs.include[0]")).To(Equal(`/logs: \[a\]/$$B/audit*.log`))
	g.Expect(r.setting("aggregator", ".receivers.prometheus/additional..job_name")).To(Equal("$${file:/c}"))
	g.Expect(r.setting("aggregator", "..metric_relabel_configs[0].replacement")).To(Equal("$$1/"))
}

func TestTheSelectorBecomesFilePatternsAndTheCollectorsOwnLogsAreLeftOut(t *testing.T) {
	g, r := NewWithT(t), render(t, collectorWith(logs),
		logging("provider: generic, selector: {include: [{namespace: shop}, {podNames: [db-0, web-*]}], exclude: [{namespace: shop, podNames: [job-*]}]}"))
	g.Expect(strings.Fields(r.setting("agent", ".receivers.file_log/k8s.include[*]"))).To(ConsistOf(
		"/var/log/pods/shop_*_*/*/*.log", "/var/log/pods/*_db-0_*/*/*.log", "/var/log/pods/*_web-*_*/*/*.log"))
	g.Expect(strings.Fields(r.setting("agent", ".receivers.file_log/k8s.exclude[*]"))).To(ConsistOf(
		"/var/log/pods/shop_job-*_*/*/*.log", "/var/log/pods/obs_a-collector-agent-*_*/*/*.log", "/var/log/pods/obs_a-collector-aggregator-*_*/*/*.log"))
}

func TestOwnLogsAreLeftOutAlsoWhenPodNamesAreCut(t *testing.T) {
	name := strings.Repeat("n", 47)
	r := render(t, strings.Replace(collectorWith(logs), "{name: a}", "{name: "+name+"}", 1), logging("provider: generic"))
	NewWithT(t).Expect(r.field("ConfigMap/"+name+"-agent-config", ".data")).To(ContainSubstring("obs_" + name + "-collector-*_*"))
}

func TestAnAgentWatchesOnlyItsOwnNodesPods(t *testing.T) {
	r := render(t, collectorWith(logs), logging("provider: generic"))
	variable := r.setting("agent", ".processors.k8s_attributes.filter.node_from_env_var")
	NewWithT(t).Expect(r.field(agent, fmt.Sprintf(`%s.containers[0].env[?(@.name==%q)].valueFrom.fieldRef.fieldPath`, podSpec, variable))).To(Equal("spec.nodeName"))
}

func TestTheAgentGetsNoMoreOfTheNodeThanItReads(t *testing.T) {
	const always = "/var/otel/filestorage/a /var/log/pods /var/lib/docker/containers"
	for spec, want := range map[string]string{
		"provider: eks, kubeAuditLogs: {pathPrefix: /audit}": always,
		"provider: rke": always + " /var/lib/rancher/rke/log",
		"provider: k3s, k3s: {containerEngine: openrc}, kubeAuditLogs: {enabled: true, pathPrefix: /var/log/}": always + " /var/log",
	} {
		g, r := NewWithT(t), render(t, collectorWith(logs), logging(spec))
		g.Expect(r.field(agent, podSpec+".volumes[*].hostPath.path")).To(Equal(want))
		readOnly := r.field(agent, podSpec+".containers[0].volumeMounts[?(@.readOnly==true)].mountPath")
		g.Expect(readOnly).To(Equal(strings.Replace(want, "/var/otel/filestorage/a", "/etc/otel", 1)))
	}
}

func TestAnSELinuxTypeIsSetOnlyWhereItIsNeeded(t *testing.T) {
	const path = podSpec + ".securityContext.seLinuxOptions.type"
	g := NewWithT(t)
	g.Expect(render(t, collectorWith(logs), logging("provider: rke")).field(agent, path)).To(BeEmpty())
	g.Expect(render(t, collectorWith(logs), logging("provider: rke, seLinuxEnabled: true")).field(agent, path)).To(Equal("spc_t"))

	openShift := tryRender(t, platform.With(platform.Route), collectorWith(logs), logging("provider: generic"))
	g.Expect(openShift.field(agent, path)).To(Equal("spc_t"))
	g.Expect(openShift.field(aggregator, podSpec+".securityContext.runAsUser")).To(BeEmpty())
}

func TestAnImageTooOldForTheConfigIsReplaced(t *testing.T) {
	for image, want := range map[string]string{
		"mirror.example.com/otel/opentelemetry-collector-contrib:0.159.0": "mirror.example.com/otel/opentelemetry-collector-contrib:0.159.0",
		"example.com/own-build:0.1.0":                                     "example.com/own-build:0.1.0",
		"ghcr.io/rancher-sandbox/opni-otel-collector:v0.1.4-rc1-0.85.0":   "otel/opentelemetry-collector-contrib:0.160.0",
	} {
		NewWithT(t).Expect(render(t, collectorWith(traces+"image: '"+image+"'")).field(aggregator, podSpec+".containers[0].image")).To(Equal(want))
	}
}

func TestTheNamespaceSelectorChoosesMonitorsOfBothKinds(t *testing.T) {
	for namespaces, want := range map[string]string{
		"":         "podMonitor/payments/workers/0 serviceMonitor/shop/web/0",
		"payments": "podMonitor/payments/workers/0",
		"shop":     "serviceMonitor/shop/web/0",
		"none":     "",
	} {
		r := render(t, collectorWith(metrics), monitoring("prometheusDiscovery: {namespaceSelector: ["+namespaces+"]}"), read(t, "testdata/monitors.yaml"))
		NewWithT(t).Expect(r.setting("aggregator", "..scrape_configs[*].job_name")).To(Equal(want))
	}
}

func TestTwoCollectorsShareNoChild(t *testing.T) {
	one := collectorWith(logs + metrics)
	names := render(t, one, strings.Replace(one, "{name: a}", "{name: b}", 1), logging("provider: generic"), monitoring(""), read(t, "testdata/monitors.yaml")).names()
	NewWithT(t).Expect(names).To(ContainElements("Secret/a-scrape-credentials", "Secret/b-scrape-credentials"))
	NewWithT(t).Expect(names).To(HaveEach(MatchRegexp(`^\w+/[ab]-`)))
}

func TestAMonitorCannotNameTheCredentialsOfAllOthers(t *testing.T) {
	labelled := strings.Replace(read(t, "testdata/monitors.yaml"), "{name: scrape, namespace: shop}", "{name: scrape, namespace: shop, labels: {app.kubernetes.io/name: scrape-credentials}}", 1)
	r := render(t, collectorWith(metrics), monitoring(""), labelled)
	NewWithT(t).Expect(r.setting("aggregator", "..scrape_configs[*].job_name")).To(Equal("podMonitor/payments/workers/0"))
}
