package cluster

import (
	"context"
	"io"
	"net"
	"net/http"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/usher-operator/usher/e2e/loopback"
)

const tunnelSocket = "tunnel.sock"

const egressConfig = `apiVersion: apiserver.k8s.io/v1beta1
kind: EgressSelectorConfiguration
egressSelections:
- name: cluster
  connection: {proxyProtocol: HTTPConnect, transport: {uds: {udsName: %q}}}
`

// tunnel carries the API server's calls to Services, as Konnectivity does in a hosted cluster. This lets the webhook
// configurations and their Service stay exactly as shipped, although nothing can reach a cluster IP.
type tunnel struct {
	cluster *Cluster
	mu      sync.Mutex
	routes  map[types.NamespacedName]func() []string
}

// RouteService says where the API server's connections to a Service lead. Each new connection goes to one of the
// addresses that backends returns.
func (c *Cluster) RouteService(namespace, name string, backends func() []string) {
	c.tunnel.mu.Lock()
	defer c.tunnel.mu.Unlock()
	c.tunnel.routes[types.NamespacedName{Namespace: namespace, Name: name}] = backends
}

func (c *Cluster) startTunnel(ctx context.Context) error {
	listener, err := new(net.ListenConfig).Listen(ctx, "unix", c.path(tunnelSocket))
	if err != nil {
		return err
	}
	c.tunnel = &tunnel{cluster: c, routes: map[types.NamespacedName]func() []string{}}
	server := &http.Server{Handler: c.tunnel, ReadHeaderTimeout: time.Minute}
	go func() { _ = server.Serve(listener) }()
	context.AfterFunc(c.life, func() { _ = server.Close() })
	return nil
}

func (t *tunnel) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	backend, err := loopback.DialAny(r.Context(), t.backends(r.Context(), r.URL.Hostname()))
	if err != nil {
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
		return
	}
	conn, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		_ = backend.Close()
		return
	}
	_, _ = io.WriteString(conn, "HTTP/1.1 200 OK\r\n\r\n")
	loopback.Join(conn, backend)
}

func (t *tunnel) backends(ctx context.Context, clusterIP string) []string {
	services, err := t.cluster.Clientset.CoreV1().Services("").List(ctx, metav1.ListOptions{FieldSelector: "spec.clusterIP=" + clusterIP})
	if err != nil || len(services.Items) == 0 {
		return nil
	}
	t.mu.Lock()
	route := t.routes[types.NamespacedName{Namespace: services.Items[0].Namespace, Name: services.Items[0].Name}]
	t.mu.Unlock()
	if route == nil {
		return nil
	}
	return route()
}
