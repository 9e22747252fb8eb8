package jaeger

import (
	"encoding/json"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

const (
	backends = "extensions.jaeger_storage.backends."
	primary  = backends + "primary."
)

func TestOptionsBecomeV2Configuration(t *testing.T) {
	const sasl = `{storage: {options: {kafka.consumer: {authentication: plaintext, plaintext: {username: u, password: 12345}, tls.enabled: true}}}}`
	const archive = `{storage: {options: {es-archive.enabled: true, es.index-prefix: p-}}}`
	for name, tc := range map[string]struct {
		parts           []string
		component, path string
		want            string
	}{
		"unlimited memory gets a bound": {[]string{`{storage: {options: {memory.max-traces: 0}}}`}, "all-in-one", primary + "memory", `{max_traces: 1000000}`},
		"a component's option wins":     {[]string{`{storage: {options: {memory.max-traces: 1}}, allInOne: {options: {memory.max-traces: 2}}}`}, "all-in-one", primary + "memory", `{max_traces: 2}`},
		"a bare port gets a host": {
			[]string{`{allInOne: {options: {collector.otlp.grpc: {host-port: 4319, max-message-size: 5000000}}}}`},
			"all-in-one", "receivers.otlp.protocols.grpc", `{endpoint: "0.0.0.0:4319", max_recv_msg_size_mib: 5}`,
		},
		"gRPC storage is plaintext": {[]string{`{storage: {type: grpc, options: {grpc-storage.server: "a:1"}}}`}, "all-in-one", primary + "grpc", `{endpoint: "a:1", tls: {insecure: true}}`},
		"Cassandra is plaintext, with a port and a keyspace": {
			[]string{cassandra, `{strategy: production}`}, "query", primary + "cassandra",
			`{connection: {servers: ["ring:9042"], tls: {insecure: true}}, schema: {keyspace: jaeger_dc1}}`,
		},
		"only the writer creates the keyspace": {
			[]string{cassandra, `{strategy: production, storage: {cassandraCreateSchema: {traceTTL: 15d}}}`}, "collector", primary + "cassandra.schema",
			`{keyspace: jaeger_dc1, create: true, replication_factor: 2, trace_ttl: 360h, dependencies_ttl: 0s, compaction_window: 12h}`,
		},
		"Elasticsearch without TLS has no block": {[]string{search, `{storage: {options: {es.tls.enabled: false}}}`}, "collector", primary + "elasticsearch.tls", `null`},
		"hourly indices have the hour in their name": {
			[]string{search, `{storage: {options: {es: {index-rollover-frequency-spans: Hour, index-date-separator: ., num-replicas: 0}}}}`},
			"collector", primary + "elasticsearch.indices.spans", `{date_layout: 2006.01.02.15, rollover_frequency: hour, replicas: 0}`,
		},
		"the archive keeps its index and spares the templates": {
			[]string{search, archive}, "query", backends + "archive.elasticsearch",
			`{server_urls: ["http://search:9200"], create_mappings: false, http_compression: false, max_span_age: 438000h,
			  indices: {index_prefix: p-, spans: {date_layout: archive}, services: {date_layout: archive}}}`,
		},
		"Kafka keeps v1's topic, encoding and group": {
			[]string{search, kafka, sasl}, "ingester", "receivers.kafka",
			`{brokers: ["bus:9092"], group_id: jaeger-ingester, client_id: jaeger-ingester, traces: {topic: jaeger-spans, encoding: jaeger_proto},
			  tls: {}, auth: {sasl: {mechanism: PLAIN, username: u, password: "12345"}}}`,
		},
		"a batch fits the queue": {[]string{`{allInOne: {options: {collector.queue-size: 100}}}`}, "all-in-one", "processors.batch", `{send_batch_size: 100, send_batch_max_size: 100}`},
		"tags keep their variables": {
			[]string{`{allInOne: {options: {collector.tags: "a=$x,b=${B:c}"}}}`}, "all-in-one", "processors.attributes.actions",
			`[{action: insert, key: a, value: $$x}, {action: insert, key: b, value: "${env:B:-c}${env:USHER_EMPTY:-}"}]`,
		},
		"agents follow a moved OTLP port": {
			[]string{`{agent: {strategy: DaemonSet}, allInOne: {options: {collector.otlp.grpc.host-port: 4319}}}`}, "agent", "exporters.otlp.endpoint", `dns:///a-collector-headless.default.svc:4319`,
		},
		"raw config merges maps": {[]string{`{allInOne: {config: {service: {telemetry: {logs: {level: debug}}}}}}`}, "all-in-one", "service.telemetry.logs", `{encoding: json, level: debug}`},
		"2.15 takes a list of topics": {
			[]string{search, kafka, `{version: 2.15.0}`}, "ingester", "receivers.kafka.traces", `{topics: [jaeger-spans], encoding: jaeger_proto}`,
		},
		"2.20 takes rotation in place of aliases": {
			[]string{search, aliases, archive, `{version: 2.20.0, storage: {options: {es.bulk.actions: 5}}}`}, "collector", primary + "elasticsearch",
			`{server_urls: ["http://search:9200"], http_compression: false, indices: {index_prefix: p-,
			  spans: {rotation: {manual_rollover: {read_alias: p-jaeger-span-read, write_alias: p-jaeger-span-write}}},
			  services: {rotation: {manual_rollover: {read_alias: p-jaeger-service-read, write_alias: p-jaeger-service-write}}},
			  dependencies: {rotation: {manual_rollover: {read_alias: p-jaeger-dependencies-read, write_alias: p-jaeger-dependencies-write}}},
			  sampling: {rotation: {manual_rollover: {read_alias: p-jaeger-sampling-read, write_alias: p-jaeger-sampling-write}}}}}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			NewWithT(t).Expect(json.Marshal(at(mustRender(t, manifest(t, tc.parts...)).config(tc.component), tc.path))).To(MatchYAML(tc.want))
		})
	}
}

func TestPasswordsAreEscapedAndOnlyEverInASecret(t *testing.T) {
	for _, password := range []string{"9182736", "#x", "a$$b", "pw$", "${env:HOME}", "a: b", "null\n"} {
		quoted, _ := json.Marshal(password)
		for source, manifests := range map[string]string{
			"inline":     manifest(t, search, `{storage: {options: {es.username: u, es.password: `+string(quoted)+`}}}`),
			"by its key": manifest(t, search, login) + secret(map[string]string{"ES_USERNAME": "u", "ES_PASSWORD": password}),
			"by $(VAR)":  manifest(t, search, login, `{storage: {options: {es.username: u, es.password: $(PW)}}}`) + secret(map[string]string{"PW": password}),
			"by env":     manifest(t, search, `{env: [{name: ES_PASSWORD, valueFrom: {secretKeyRef: {name: login, key: pw}}}]}`) + secret(map[string]string{"pw": password}),
		} {
			g, r := NewWithT(t), mustRender(t, manifests)
			g.Expect(at(r.config("collector"), primary+"elasticsearch.auth.basic.password")).To(Equal(strings.ReplaceAll(password, "$", "$$")), source)
			g.Expect(at(r.object("Secret/a-v2-configuration"), "stringData.ES_PASSWORD")).To(Equal(password), source)
			g.Expect(r.text("ConfigMap", "Deployment", "CronJob")).NotTo(Or(ContainSubstring(password), ContainSubstring("password")), source)
		}
	}
}

func TestCredentialsInURLsAndRawConfigStayOutOfConfigMaps(t *testing.T) {
	r := mustRender(t, manifest(t, search, `{storage: {options: {es.server-urls: "https://u:hunter2@a,https://b"}}}`))
	NewWithT(t).Expect(r.text("ConfigMap", "Deployment", "CronJob")).NotTo(ContainSubstring("hunter2"))
	r = mustRender(t, manifest(t, `{allInOne: {config: {exporters: {otlp: {endpoint: "a:1", headers: {x-key: hunter2}}}}}}`))
	NewWithT(t).Expect(r.text("Secret")).To(ContainSubstring("hunter2"))
}

func TestAnyOptionMayComeFromTheSecretButTheSpecWins(t *testing.T) {
	r := mustRender(t, manifest(t, search, login, `{storage: {options: {es.timeout: 1s}}}`)+secret(map[string]string{"ES_TIMEOUT": "2s", "ES_MAX_DOC_COUNT": "5\n", "OTHER": "x"}))
	NewWithT(t).Expect(at(r.config("collector"), primary+"elasticsearch")).To(And(HaveKeyWithValue("query_timeout", "1s"), HaveKeyWithValue("max_doc_count", 5.0), Not(HaveKey("auth"))))
}

func TestABadValueInTheSecretIsNamedButNotShown(t *testing.T) {
	r := tryRender(t, manifest(t, search, login)+secret(map[string]string{"ES_TIMEOUT": "9182736"}))
	NewWithT(t).Expect(r.errors).To(ConsistOf(HaveField("Message", And(ContainSubstring("ES_TIMEOUT"), Not(ContainSubstring("9182736"))))))
}

func TestASecretThatIsNotAtHandIsRenderedAsReferences(t *testing.T) {
	NewWithT(t).Expect(at(mustRender(t, manifest(t, search, login)).config("query"), primary+"elasticsearch.auth.basic")).To(
		And(HaveKeyWithValue("username", HavePrefix("${env:ES_USERNAME}")), HaveKeyWithValue("password", HavePrefix("${env:ES_PASSWORD}"))))
}
