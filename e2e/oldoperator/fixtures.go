package oldoperator

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/yaml"
)

const (
	sampleAll = `{"default_strategy":{"param":1,"type":"probabilistic"}}`
	searchURL = "http://search.storage.svc:9200"
)

// jaeger returns a Jaeger with the given spec. It panics on an error, because its input is always a fixture of this package.
func (b builder) jaeger(spec string) *unstructured.Unstructured {
	obj := &unstructured.Unstructured{}
	text := fmt.Sprintf(`apiVersion: jaegertracing.io/v1
kind: Jaeger
metadata: {name: %q, labels: {jaegertracing.io/operated-by: %s}}
status: {phase: Running, version: 1.65.0}
spec:%s`, b.name, Identity, spec)
	if err := yaml.Unmarshal([]byte(text), obj); err != nil {
		panic(err)
	}
	return obj
}

// AllInOne returns an installation that runs a pinned v1 image with memory storage, node ports and UI options. The user
// has changed a label in the spec since the Deployment was made.
func AllInOne(name string) *Installation {
	b := builder{name: name, userLabels: labels.Set{"team": "first"}}
	const image = "jaegertracing/all-in-one:1.57"
	deployment := b.deployment("", "all-in-one", "jaeger", image, 1)
	selector := deployment.Spec.Selector.MatchLabels
	return &Installation{
		Jaeger: b.jaeger(`
  strategy: allinone
  labels: {team: second}
  allInOne: {image: "` + image + `", options: {log-level: info, collector.enable-span-size-metrics: "true"}, config: {}, resources: {}}
  query: {serviceType: NodePort, options: {}}
  ingress: {security: none}
  ui: {options: {dependencies: {menuEnabled: false}}}
  storage:
    type: memory
    esIndexCleaner: {numberOfDays: 7, schedule: 55 23 * * *}
    elasticsearch: {name: elasticsearch, nodeCount: 3, redundancyPolicy: SingleRedundancy}`),
		Children: append(b.services(selector, selector, corev1.ServiceTypeNodePort),
			b.account(), b.configMap("sampling", sampleAll), b.configMap("ui", `{"dependencies":{"menuEnabled":false}}`),
			untyped(deployment), b.ingress()),
	}
}

// Production returns an installation on Elasticsearch with rollover, an agent DaemonSet, and collectors that were
// autoscaled to three. The query pod and the user's Deployment "checkout" have an injected agent.
func Production(name string) *Installation {
	b := builder{name: name, userLabels: labels.Set{"team": "shop"}}
	return &Installation{
		Jaeger: b.jaeger(`
  strategy: production
  labels: {team: shop}
  agent: {strategy: DaemonSet}
  ingress: {security: none}
  storage:
    type: elasticsearch
    secretName: ` + name + `-login
    options: {es: {server-urls: "` + searchURL + `", use-aliases: true}}
    dependencies: {enabled: false}
    esIndexCleaner: {enabled: true, numberOfDays: 14, schedule: 55 23 * * *}
    esRollover: {readTTL: 168h, schedule: 0 0 * * *}`),
		Children: append(b.collectorAndQuery(3), b.agents(), b.ingress(),
			b.job("es-rollover-create-mapping", "job-es-rollover-create-mapping", "es-rollover", "init", searchURL),
			b.cronJob("es-rollover", "es-rollover", "rollover", searchURL),
			b.cronJob("es-lookback", "es-rollover", "lookback", searchURL),
			b.cronJob("es-index-cleaner", "es-index-cleaner", "14", searchURL)),
		Others: []*unstructured.Unstructured{
			secret(metav1.ObjectMeta{Name: name + "-login"}, "ES_USERNAME", "ES_PASSWORD", "TEAM_NOTE"),
			b.application("checkout"),
		},
	}
}

// Streaming returns an installation on Kafka and Cassandra. Its schema Job has finished, and the old operator made its
// Kafka Secret. The label that sidecar injection adds has ended up in the query Deployment's selector.
func Streaming(name string) *Installation {
	b := builder{name: name, queryLabels: labels.Set{injectedLabel: name}}
	return &Installation{
		Jaeger: b.jaeger(`
  strategy: streaming
  collector: {options: {kafka.producer.brokers: "kafka.bus.svc:9092"}}
  ingester: {options: {kafka.consumer.brokers: "kafka.bus.svc:9092", ingester.deadlockInterval: 0s}}
  ingress: {enabled: false, security: none}
  storage:
    type: cassandra
    options: {cassandra.servers: cassandra.storage.svc, cassandra.keyspace: traces}
    dependencies: {enabled: false}`),
		Children: append(b.collectorAndQuery(2), b.autoscaler("ingester"),
			untyped(b.deployment("-ingester", "ingester", "jaeger-ingester", "jaegertracing/jaeger-ingester:1.65.0", 2)),
			b.job("cassandra-schema-job", "cronjob-cassandra-schema", "cassandra-schema"),
			secret(b.meta("-kafka-user", "kafkauser"), "user.crt", "user.key")),
	}
}

// Provisioned returns an installation on an Elasticsearch that the old operator made. It needs OpenShift's Elasticsearch API.
func Provisioned(name string) *Installation {
	b := builder{name: name}
	search := &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "logging.openshift.io/v1", "kind": "Elasticsearch",
		"spec": map[string]any{"managementState": "Managed", "redundancyPolicy": "ZeroRedundancy", "nodes": []any{
			map[string]any{"nodeCount": int64(1), "roles": []any{"client", "data", "master"}, "genUUID": "oldnodes"},
		}},
	}}
	search.SetName("elasticsearch")
	search.SetLabels(b.labels("", "elasticsearch"))
	certificates := func(name string, keys ...string) *unstructured.Unstructured {
		return secret(metav1.ObjectMeta{Name: name, Labels: b.labels("", "es-secret")}, keys...)
	}
	return &Installation{
		Jaeger: b.jaeger(`
  strategy: production
  ingress: {enabled: false, security: none}
  storage:
    type: elasticsearch
    elasticsearch: {name: elasticsearch, nodeCount: 1, redundancyPolicy: ZeroRedundancy}
    esIndexCleaner: {enabled: false}`),
		Children: append(b.collectorAndQuery(1), search,
			certificates(name+"-master-certs", "ca", "ca-key"),
			certificates("elasticsearch", "elasticsearch.key", "elasticsearch.crt", "logging-es.key", "logging-es.crt", "admin-key", "admin-cert", "admin-ca"),
			certificates(name+"-jaeger-elasticsearch", "ca", "key", "cert"),
			certificates(name+"-curator", "ca", "key", "cert")),
	}
}

func (b builder) collectorAndQuery(collectors int32) []*unstructured.Unstructured {
	query := builder{name: b.name, userLabels: labels.Merge(b.userLabels, b.queryLabels)}
	return append(b.services(b.labels("-collector", "collector"), b.labels("-query", "query"), corev1.ServiceTypeClusterIP),
		b.account(), b.configMap("sampling", sampleAll), b.autoscaler("collector"),
		untyped(b.deployment("-collector", "collector", "jaeger-collector", "jaegertracing/jaeger-collector:1.65.0", collectors)),
		b.withSidecar(query.deployment("-query", "query", "jaeger-query", "jaegertracing/jaeger-query:1.65.0", 1)))
}
