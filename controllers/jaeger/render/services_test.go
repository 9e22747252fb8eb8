package render_test

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/labels"
)

// servicePort returns the key in fields of one port of a Service.
func servicePort(service, name string) string {
	return fmt.Sprintf("Service/%s .spec.ports[?(@.name==%q)]", service, name)
}

func TestServicesKeepThePortsThatClientsExpect(t *testing.T) {
	check(t, cases{
		"the collector": {want: fields{"Service/a-collector .spec.ports[*].port": "9411 14250 14268 4317 4318 5778 5779 14267 14269"}},
		"OTLP can be turned off": {
			spec: parts{`{allInOne: {options: {collector.otlp.enabled: false}}}`},
			want: fields{"Service/a-collector .spec.ports[*].port": "9411 14250 14268 5778 5779 14267 14269"},
		},
		"a moved server keeps its standard port": {
			spec: parts{`{allInOne: {options: {collector.otlp.grpc.host-port: 4319}}}`},
			want: fields{servicePort("a-collector", "grpc-otlp"): "{name: grpc-otlp, protocol: TCP, port: 4317, targetPort: 4319}"},
		},
		"each role of an all-in-one has its own admin port": {want: fields{
			servicePort("a-query", "admin-http"): "{name: admin-http, protocol: TCP, port: 16687, targetPort: 14269}",
			servicePort("a-agent", "admin-http"): "{name: admin-http, protocol: TCP, port: 14271, targetPort: 14269}",
		}},
		"the admin port follows its option": {spec: parts{`{allInOne: {options: {admin.http.host-port: 9999}}}`}, want: fields{servicePort("a-collector", "admin-http") + ".port": "9999"}},
		"the admin port never takes another's number": {
			spec: parts{`{allInOne: {options: {admin.http.host-port: 14267}}}`},
			want: fields{servicePort("a-collector", "admin-http"): "{name: admin-http, protocol: TCP, port: 14269, targetPort: 14267}"},
		},
		"a port with TLS says so in its name": {
			spec: parts{files, `{allInOne: {options: {collector.grpc.tls: {enabled: true, cert: /files/c, key: /files/k}}}}`},
			want: fields{servicePort("a-collector", "tls-grpc-jaeger") + ".port": "14250"},
		},
		"node ports are the spec's": {
			spec: parts{search, `{query: {serviceType: NodePort, nodePort: 30001, grpcNodePort: 30002}}`},
			want: fields{"Service/a-query .spec.type": "NodePort", "Service/a-query .spec.ports[*].nodePort": "30001 30002"},
		},
		"the headless Service stays headless": {
			spec: parts{search, `{collector: {serviceType: LoadBalancer}}`},
			want: fields{"Service/a-collector .spec.type": "LoadBalancer", "Service/a-collector-headless .spec.type": "", "Service/a-collector-headless .spec.clusterIP": "None"},
		},
	})
}

func TestEachServiceFindsExactlyItsPods(t *testing.T) {
	children := onKubernetes(t, search, kafka, agent, `{serviceMonitor: {enabled: true}, labels: {app: mine}}`)
	workloads := []string{"Deployment/a-collector", "Deployment/a-query", "Deployment/a-ingester", "DaemonSet/a-agent-daemonset"}
	for service, want := range map[string][]string{
		"Service/a-collector":          {"Deployment/a-collector"},
		"Service/a-collector-headless": {"Deployment/a-collector"},
		"Service/a-query":              {"Deployment/a-query"},
		"Service/a-metrics":            workloads,
	} {
		t.Run(service, func(t *testing.T) {
			selector := labels.Set{}
			for key, value := range at(children.Object(service), "spec.selector").(map[string]any) {
				selector[key] = fmt.Sprint(value)
			}
			var found []string
			for _, workload := range workloads {
				if selector.AsSelector().Matches(labels.Set(children.Pod(workload).Labels)) {
					found = append(found, workload)
				}
			}
			NewWithT(t).Expect(found).To(Equal(want))
		})
	}
}

func TestAServiceMonitorScrapesTheAdminPortOfEveryPod(t *testing.T) {
	check(t, cases{
		"it is off by default": {absent: []string{"ServiceMonitor/a", "Service/a-metrics"}},
		"it has the spec's interval and labels": {spec: parts{`{serviceMonitor: {enabled: true, interval: 2m, labels: {release: x}}}`}, want: fields{
			"ServiceMonitor/a .spec.endpoints":                  "[{port: metrics, interval: 120s}]",
			"ServiceMonitor/a .metadata.labels.release":         "x",
			servicePort("a-metrics", "metrics") + ".targetPort": "admin-http",
		}},
	})
}
