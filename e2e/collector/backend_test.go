package collector_test

import (
	"compress/gzip"
	"encoding/binary"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/golang/snappy"
	commonpb "go.opentelemetry.io/proto/otlp/common/v1"
	logspb "go.opentelemetry.io/proto/otlp/logs/v1"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
)

// backend receives logs by OTLP/HTTP at /v1/logs, and samples by remote write at /push.
type backend struct {
	URL string

	mu      sync.Mutex
	records []record
	samples []sample
}

// record is a log record, with its own attributes and its resource's in one map.
type record struct {
	Body, Severity string
	Time           time.Time
	Attributes     map[string]string
}

type sample struct {
	Labels map[string]string
	Value  float64
}

func newBackend(t *testing.T) *backend {
	t.Helper()
	b, mux := &backend{}, http.NewServeMux()
	for pattern, receive := range map[string]func(io.Reader) error{"POST /v1/logs": b.receiveLogs, "POST /push": b.receiveSamples} {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			b.mu.Lock()
			defer b.mu.Unlock()
			if err := receive(r.Body); err != nil {
				http.Error(w, err.Error(), http.StatusBadRequest)
			}
		})
	}
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	b.URL = server.URL
	return b
}

func (b *backend) Records() []record {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.records)
}

func (b *backend) Samples(metric string) []sample {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(b.samples), func(s sample) bool { return s.Labels["__name__"] != metric })
}

func (b *backend) receiveLogs(body io.Reader) error {
	unzipped, err := gzip.NewReader(body)
	if err != nil {
		return err
	}
	message, err := io.ReadAll(unzipped)
	if err != nil {
		return err
	}
	var logs logspb.LogsData
	if err := proto.Unmarshal(message, &logs); err != nil {
		return err
	}
	for _, resource := range logs.GetResourceLogs() {
		for _, scope := range resource.GetScopeLogs() {
			for _, r := range scope.GetLogRecords() {
				b.records = append(b.records, record{
					Body:       r.GetBody().GetStringValue(),
					Severity:   r.GetSeverityNumber().String(),
					Time:       time.Unix(0, int64(r.GetTimeUnixNano())).UTC(),
					Attributes: asMap(slices.Concat(resource.GetResource().GetAttributes(), r.GetAttributes())),
				})
			}
		}
	}
	return nil
}

func asMap(attributes []*commonpb.KeyValue) map[string]string {
	values := map[string]string{}
	for _, attribute := range attributes {
		values[attribute.GetKey()] = attribute.GetValue().GetStringValue()
	}
	return values
}

// receiveSamples decodes a WriteRequest by its protobuf field numbers, so that the tests need not import Prometheus.
func (b *backend) receiveSamples(body io.Reader) error {
	const timeSeries, labels, samples, name, value, sampleValue = 1, 1, 2, 1, 2, 1
	compressed, err := io.ReadAll(body)
	if err != nil {
		return err
	}
	request, err := snappy.Decode(nil, compressed)
	if err != nil {
		return err
	}
	for _, series := range fields(request, timeSeries) {
		s := sample{Labels: map[string]string{}}
		for _, label := range fields(series, labels) {
			s.Labels[string(slices.Concat(fields(label, name)...))] = string(slices.Concat(fields(label, value)...))
		}
		for _, point := range fields(series, samples) {
			for _, bits := range fields(point, sampleValue) {
				s.Value = math.Float64frombits(binary.LittleEndian.Uint64(bits))
			}
		}
		b.samples = append(b.samples, s)
	}
	return nil
}

// fields returns the content of each occurrence of a field in a protobuf message.
func fields(message []byte, wanted protowire.Number) [][]byte {
	var found [][]byte
	for {
		number, kind, length := protowire.ConsumeField(message)
		if length < 0 {
			return found
		}
		content := message[protowire.SizeTag(number):length]
		if kind == protowire.BytesType {
			content, _ = protowire.ConsumeBytes(content)
		}
		if number == wanted {
			found = append(found, content)
		}
		message = message[length:]
	}
}
