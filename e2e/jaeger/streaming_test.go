package jaeger_test

import (
	"testing"

	. "github.com/onsi/gomega"
	"github.com/twmb/franz-go/pkg/kfake"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/usher-operator/usher/e2e/harness"
	"github.com/usher-operator/usher/e2e/pods"
	"github.com/usher-operator/usher/e2e/traces"
)

func TestStreamingCarriesASpanThroughKafkaWithSASL(t *testing.T) {
	t.Parallel()
	g, ns := harness.Gomega(t), env.Namespace(t, restricted)
	const topic, writerPassword, readerPassword = "jaeger-spans", "12345", "#a$$b${c}$"
	kafka, err := kfake.NewCluster(
		kfake.NumBrokers(1), kfake.SeedTopics(1, topic), kfake.EnableSASL(),
		kfake.Superuser("PLAIN", "writer", writerPassword), kfake.Superuser("SCRAM-SHA-512", "reader", readerPassword),
	)
	g.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(kafka.Close)
	ns.Serve("kafka:9092", kafka.ListenAddrs()[0])
	newGateway(t, ns)
	ns.SetPods(pods.Run)

	ns.Create(&corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: "kafka"}, StringData: map[string]string{
		"KAFKA_PRODUCER_PLAINTEXT_USERNAME": "writer", "KAFKA_PRODUCER_PLAINTEXT_PASSWORD": writerPassword,
		"KAFKA_CONSUMER_PLAINTEXT_USERNAME": "reader", "KAFKA_CONSUMER_PLAINTEXT_PASSWORD": readerPassword,
	}})
	ns.MustApply(forNamespace(ns, jaeger("stream", `
  strategy: streaming
  collector:
    kafkaSecretName: kafka
    options:
      kafka.producer: {brokers: "kafka:9092", authentication: plaintext}
  ingester:
    kafkaSecretName: kafka
    options:
      kafka.consumer: {brokers: "kafka:9092", authentication: plaintext, plaintext.mechanism: SCRAM-SHA-512}`+onOpenSearch)))
	ns.WaitReady("jaeger", "stream")

	// A new consumer group starts at the newest offset and misses earlier spans, so the test sends spans until one arrives.
	var sent []string
	g.Eventually(func() error {
		id, err := traces.Send(t.Context(), ns.Address("stream-collector", otlpHTTPPort), "shop")
		if err != nil {
			return err
		}
		sent = append(sent, id)
		_, err = traces.Find(t.Context(), ns.Address("stream-query", queryPort), sent[len(sent)/2])
		return err
	}).Should(Succeed())
	expectRoundTrip(t, ns, "stream")
	g.Expect(kafka.PartitionInfo(topic, 0).HighWatermark).To(BeNumerically(">=", 2))
}
