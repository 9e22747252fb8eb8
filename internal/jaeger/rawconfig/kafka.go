package rawconfig

import (
	"math"
	"net"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/usher-operator/usher/internal/jaeger/options"
)

// kafkaVersion captures a version without its last number, which the client ignores.
var kafkaVersion = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(0\.\d+\.\d+|[1-9]\d*\.\d+)\.\d+$`) })

func (c *checker) checkKafkaClient(n *node) {
	c.require(n.Get("brokers"), "list at least one broker")
	version := n.Get("protocol_version")
	release := kafkaVersion().FindStringSubmatch(version.Text())
	if known := options.KafkaReleases(); version.Filled() && (release == nil || c.running && !slices.Contains(known, release[1])) {
		c.refuseHere(version, "name a release of Apache Kafka with three numbers, up to %s.0, or remove it to let the client ask the brokers", known[len(known)-1])
	}
	if !c.running {
		return
	}
	for _, broker := range n.Get("brokers").Items() {
		_, port, err := net.SplitHostPort(broker.Text())
		if err == nil {
			_, err = strconv.ParseInt(port, 10, 32)
		}
		if err != nil && strings.Contains(broker.Text(), ":") && net.ParseIP(strings.Trim(broker.Text(), "[]")) == nil {
			c.refuse(broker, "write one host:port for each item, without a scheme")
		}
	}
	c.atMostLong(n.Get("client_id"), options.MostKafkaID)
	c.atMostLong(n.Get("rack_id"), options.MostKafkaRack)
	c.withinIfPositive(n.Get("metadata.refresh_interval"), float64(5*time.Second), float64(time.Hour))
	c.idle[n.Get("auth.tls")] = !n.Get("tls").Empty()
}

func (c *checker) checkSASL(n *node) {
	mechanism := n.Get("mechanism")
	c.word(mechanism, "PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512", "AWS_MSK_IAM_OAUTHBEARER")
	c.within(n.Get("version"), 0, 1)
	if mechanism.Filled() && mechanism.Text() != "AWS_MSK_IAM_OAUTHBEARER" {
		c.require(n.Get("username"), "this mechanism needs a username")
		c.require(n.Get("password"), "this mechanism needs a password")
	}
}

func (c *checker) checkKerberos(n *node) {
	if c.running {
		c.checkFiles(n, "config_file", "keytab_file")
	}
}

func (c *checker) checkKafkaConsumer(n *node) {
	c.word(n.Get("initial_offset"), "latest", "earliest")
	c.word(n.Get("group_rebalance_strategy"), "", "range", "roundrobin", "sticky")
	if !c.running {
		return
	}
	c.require(n.Get("group_id"), "name the consumer group")
	c.withinIfPositive(n.Get("session_timeout"), float64(100*time.Millisecond), math.MaxFloat64)
	c.withinIfPositive(n.Get("max_fetch_wait"), float64(10*time.Millisecond), math.MaxFloat64)
	c.withinIfPositive(n.Get("default_fetch_size"), 0, options.MostKafkaBytes)
	if n.Get("autocommit.enable").True() {
		c.within(n.Get("autocommit.interval"), float64(100*time.Millisecond), math.MaxFloat64)
	}
}

func (c *checker) checkKafkaProducer(n *node) {
	c.word(n.Get("compression"), "none", "gzip", "snappy", "lz4", "zstd")
	c.checkCompressionLevel(n)
	if c.running {
		c.withinIfPositive(n.Get("max_message_bytes"), options.LeastKafkaBytes, options.MostKafkaBytes)
	}
}

func (c *checker) checkKafkaAcks(n *node) {
	c.within(n, -1, 1)
}

func (c *checker) checkKafkaReceiver(n *node) {
	encodings := map[string]string{
		"traces": "jaeger_proto jaeger_json zipkin_proto zipkin_json zipkin_thrift",
		"logs":   "raw json text azure_resource_logs",
	}
	for _, signal := range c.signals {
		if encoding := forSignal(n, signal, "encoding"); signal != "logs" || !strings.HasPrefix(encoding.Text(), "text_") {
			c.checkKafkaEncoding(encoding, encodings[signal])
		}
		if topic := forSignal(n, signal, "topic"); strings.HasPrefix(topic.Text(), "^") {
			c.pattern(topic)
		}
	}
}

func (c *checker) checkKafkaExporter(n *node) {
	c.exclusive(n, "partition_logs_by_resource_attributes", "partition_logs_by_trace_id")
	encodings := map[string]string{"traces": "jaeger_proto jaeger_json zipkin_proto zipkin_json", "logs": "raw"}
	for _, signal := range c.signals {
		c.checkKafkaEncoding(forSignal(n, signal, "encoding"), encodings[signal])
		c.within(n.Get("timeout"), float64(100*time.Millisecond), math.MaxFloat64)
	}
}

func (c *checker) checkKafkaEncoding(n *node, besidesOTLP string) {
	c.word(n, strings.Fields("otlp_proto otlp_json "+besidesOTLP)...)
}

// forSignal returns a signal's own setting, or else the older one for all signals.
func forSignal(n *node, signal, key string) *node {
	if own := n.Get(signal + "." + key); own.Given || n.Get(key).Empty() {
		return own
	}
	return n.Get(key)
}
