//go:build linux

package node

import (
	"context"
	"errors"
	"net"
	"strconv"
	"testing"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"
	"github.com/twmb/franz-go/pkg/kversion"

	"github.com/usher-operator/usher/e2e/cluster"
	"github.com/usher-operator/usher/e2e/harness"
	"github.com/usher-operator/usher/e2e/tools"
)

const (
	// KafkaTopic is the topic that Jaeger uses by default. It exists from the start.
	KafkaTopic = "jaeger-spans"
	// KafkaPartitions is the number of partitions of every topic.
	KafkaPartitions = 3

	kafkaPort = "9092"
	// Any 16 bytes in base64 will do for a cluster's ID.
	kafkaClusterID = "dXNoZXItdGVzdC1rYWZrYQ"
)

// Kafka is a Server that is both the broker and the KRaft controller of its cluster.
type Kafka struct {
	*Server
}

// Kafka starts a broker that the namespace's pods reach at kafka:9092. It needs tools.Java and tools.Kafka among
// Options.Programs.
func (e *Env) Kafka(t testing.TB, ns *harness.Namespace) *Kafka {
	t.Helper()
	const config = "kafka.properties"
	address := net.JoinHostPort(IP, kafkaPort)
	k := &Kafka{e.newServer(t, ns, "kafka", kafkaPort, address)}
	k.must(writeConfig(k.dir, map[string]string{"Address": address, "Service": k.service, "Partitions": strconv.Itoa(KafkaPartitions)}, config))
	format := k.java(tools.Kafka, "kafka.tools.StorageTool", "format", "--cluster-id", kafkaClusterID, "--config", config)
	_, err := cluster.Run(format(t.Context()))
	k.must(err)
	k.command = k.java(tools.Kafka, "kafka.Kafka", config)
	k.ready = k.leadsTopic
	k.Start()
	return k
}

// leadsTopic asks about the topic, which also creates it, and checks that every partition has a leader.
func (k *Kafka) leadsTopic(ctx context.Context) error {
	request := kmsg.NewPtrMetadataRequest()
	request.AllowAutoTopicCreation = true
	request.Topics = []kmsg.MetadataRequestTopic{{Topic: new(KafkaTopic)}}
	response, err := k.Request(ctx, request)
	if err != nil {
		return err
	}
	topic := response.(*kmsg.MetadataResponse).Topics[0]
	failures := []error{kerr.ErrorForCode(topic.ErrorCode)}
	for _, partition := range topic.Partitions {
		failures = append(failures, kerr.ErrorForCode(partition.ErrorCode))
	}
	return errors.Join(failures...)
}

// Request sends one request of Kafka's protocol, on a new connection.
func (k *Kafka) Request(ctx context.Context, request kmsg.Request) (kmsg.Response, error) {
	// Later versions of some requests name a topic by its ID.
	client, err := kgo.NewClient(kgo.SeedBrokers(k.service), kgo.RequestRetries(0), kgo.MaxVersions(kversion.V3_9_0()))
	if err != nil {
		return nil, err
	}
	defer client.Close()
	return client.Request(ctx, request)
}

// ReadFromStart sets the offsets of a consumer group to the start of KafkaTopic. The group must have no members yet. A
// group without offsets starts at the newest message, and so misses what was sent before its first member joined.
func (k *Kafka) ReadFromStart(group string) {
	k.t.Helper()
	topic := kmsg.OffsetCommitRequestTopic{Topic: KafkaTopic}
	for partition := range int32(KafkaPartitions) {
		topic.Partitions = append(topic.Partitions, kmsg.OffsetCommitRequestTopicPartition{Partition: partition, LeaderEpoch: -1})
	}
	// The first request makes Kafka create its topic of offsets, and is refused until that is done.
	k.must(cluster.Await(k.t.Context(), func(ctx context.Context) error {
		request := kmsg.NewPtrOffsetCommitRequest()
		request.Group, request.Topics = group, []kmsg.OffsetCommitRequestTopic{topic}
		response, err := k.Request(ctx, request)
		if err != nil {
			return err
		}
		var failures []error
		for _, partition := range response.(*kmsg.OffsetCommitResponse).Topics[0].Partitions {
			failures = append(failures, kerr.ErrorForCode(partition.ErrorCode))
		}
		return errors.Join(failures...)
	}))
}
