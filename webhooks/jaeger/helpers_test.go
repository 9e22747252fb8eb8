package jaeger_test

import (
	"encoding/json"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"github.com/usher-operator/usher/internal/platform"
	"github.com/usher-operator/usher/webhooks"
	"github.com/usher-operator/usher/webhooks/jaeger"
)

// These are parts of a spec. A test case merges the ones that it needs.
const (
	quiet     = `{ingress: {hosts: [traces.example.com]}}`
	search    = `{strategy: production, storage: {type: elasticsearch, options: {es.server-urls: "http://search:9200"}}}`
	aliases   = `{storage: {options: {es.use-aliases: true}, esRollover: {readTTL: 48h}}}`
	cassandra = `{storage: {type: cassandra, options: {cassandra.servers: ring, cassandra.keyspace: traces}}}`
	kafka     = `{strategy: streaming, collector: {options: {kafka.producer.brokers: "bus:9092"}}, ingester: {options: {kafka.consumer.brokers: "bus:9092"}}}`
	files     = `{volumes: [{name: files, secret: {secretName: files}}], volumeMounts: [{name: files, mountPath: /files}]}`
	adaptive  = `{env: [{name: SAMPLING_CONFIG_TYPE, value: adaptive}]}`
)

var (
	kubernetes, _ = platform.Named("kubernetes")
	openShift, _  = platform.Named("openshift")
)

// manifest is a Jaeger whose spec is the parts, merged as patches.
func manifest(t testing.TB, parts ...string) []byte {
	t.Helper()
	object := []byte(`{"apiVersion":"jaegertracing.io/v1","kind":"Jaeger","metadata":{"name":"a","namespace":"tracing"}}`)
	for _, part := range parts {
		patch, err := yaml.YAMLToJSON([]byte("spec: " + part))
		NewWithT(t).Expect(err).NotTo(HaveOccurred(), part)
		object, err = jsonpatch.MergePatch(object, patch)
		NewWithT(t).Expect(err).NotTo(HaveOccurred())
	}
	return object
}

func review(t *testing.T, facts platform.Facts, parts ...string) webhooks.Verdict {
	t.Helper()
	verdict, err := jaeger.NewRules().Admission().Review(webhooks.Request{Object: manifest(t, parts...), Platform: facts})
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return verdict
}

func errorTexts(report webhooks.Report) []string {
	var texts []string
	for _, err := range report.Errors {
		texts = append(texts, err.Error())
	}
	return texts
}

func toJSON(t *testing.T, value any) []byte {
	t.Helper()
	text, err := json.Marshal(value)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return text
}

// finding is a spec that gets exactly one error or warning, with the field and the words that it must have.
type finding struct {
	parts       []string
	field, says string
}

func on(parts ...string) []string { return parts }
