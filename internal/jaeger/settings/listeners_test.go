package settings_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/usher-operator/usher/internal/jaeger/options"
	"github.com/usher-operator/usher/internal/jaeger/settings"
	"github.com/usher-operator/usher/webhooks/jaeger/jaegertest"
)

func TestEachProcessListensOnThePortsOfJaegerV1(t *testing.T) {
	for place, want := range map[options.Place]string{
		options.InAllInOne:  "9411 14250 14268 5779 4317 4318 5778 6831/UDP 6832/UDP 16686 16685 14269 13133",
		options.InCollector: "9411 14250 14268 5779 4317 4318 5778 14269 13133",
		options.InQuery:     "16686 16685 16687 13133",
		options.InIngester:  "14270 13133",
		options.InAgent:     "5778 6831/UDP 6832/UDP 14271 13133",
	} {
		t.Run(string(place), func(t *testing.T) {
			var ports []string
			for _, listener := range (&settings.Process{Place: place}).Listeners() {
				ports = append(ports, strings.TrimSuffix(fmt.Sprintf("%d/%s", listener.Port, listener.Protocol), "/TCP"))
			}
			NewWithT(t).Expect(ports).To(ConsistOf(strings.Fields(want)))
		})
	}
}

func TestAnOptionMovesAServerButNotItsStandardPort(t *testing.T) {
	for name, tc := range map[string]struct{ address, want string }{
		"a bare port":          {"9412", "0.0.0.0:9412"},
		"a port after a colon": {":9412", "0.0.0.0:9412"},
		"an IPv6 host":         {"[::]:9412", "[::]:9412"},
	} {
		t.Run(name, func(t *testing.T) {
			_, s := jaegertest.Admit(t, jaegertest.Kubernetes, fmt.Sprintf(`{allInOne: {options: {collector.zipkin.host-port: %q}}}`, tc.address))
			listener, _ := s.Receiver().Listener(settings.PortZipkin)
			NewWithT(t).Expect(listener).To(And(HaveField("Endpoint()", tc.want), HaveField("Standard", int32(9411))))
		})
	}
}

func TestAProbeOfTheOldHealthCheckIsRecognised(t *testing.T) {
	for name, tc := range map[string]struct {
		probe string
		want  bool
	}{
		"the admin port by name":         {`{httpGet: {path: /, port: admin-http}}`, true},
		"the admin port by number":       {`{httpGet: {path: /, port: 14269}}`, true},
		"the new port with the old path": {`{httpGet: {path: /, port: 13133}}`, true},
		"the new health check":           {`{httpGet: {path: /status, port: 13133}}`, false},
		"the metrics":                    {`{httpGet: {path: /metrics, port: 14269}}`, false},
		"the UI":                         {`{httpGet: {path: /, port: 16686}}`, false},
		"a TCP probe":                    {`{tcpSocket: {port: 14269}}`, false},
		"no probe":                       {`null`, false},
	} {
		t.Run(name, func(t *testing.T) {
			process := settings.Process{Place: options.InAllInOne, Pod: *podOf(t, "livenessProbe: "+tc.probe)}
			NewWithT(t).Expect(process.ProbesAdminPort()).To(Equal(tc.want))
		})
	}
}
