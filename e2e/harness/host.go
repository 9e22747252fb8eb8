package harness

import (
	"k8s.io/client-go/discovery/cached/memory"
	"k8s.io/client-go/restmapper"

	"github.com/usher-operator/usher/e2e/cluster"
)

// PodHost is what runs a cluster's pods: the pod runner, or a real node.
type PodHost interface {
	// Address returns the host at which a test reaches a Service.
	Address(namespace, service string) string
	// Serve makes connections from a namespace's pods to hostPort lead to target, which is an "ip:port".
	Serve(namespace, hostPort, target string) error
	// Logs returns the logs of a namespace's containers, keyed by "pod/container".
	Logs(namespace string) map[string]string
	// Shutdown ends a namespace's programs.
	Shutdown(namespace string)
}

// On returns the Env of a running cluster whose pods run on host.
func On(c *cluster.Cluster, host PodHost) *Env {
	return &Env{Cluster: c, host: host, mapper: restmapper.NewDeferredDiscoveryRESTMapper(memory.NewMemCacheClient(c.Clientset.Discovery()))}
}
