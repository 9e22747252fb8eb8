package pods

import (
	"context"
	"net"
	"strconv"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	corelisters "k8s.io/client-go/listers/core/v1"

	"github.com/usher-operator/usher/e2e/loopback"
)

// network gives every host name a loopback address. It listens on that address only for the TCP ports of a Service, and
// for the servers that a test registers with Serve. Any other name refuses connections.
type network struct {
	block    *loopback.Block
	services corelisters.ServiceLister
	pods     corelisters.PodLister

	mu        sync.Mutex
	addresses map[types.NamespacedName]string
	listeners map[string]net.Listener
}

func newNetwork(block *loopback.Block, services corelisters.ServiceLister, pods corelisters.PodLister) *network {
	return &network{
		block: block, services: services, pods: pods,
		addresses: map[types.NamespacedName]string{},
		listeners: map[string]net.Listener{},
	}
}

// Address returns the IP address that pods in a namespace get for a host, such as the name of a Service.
func (r *Runner) Address(namespace, host string) string {
	key := serviceKey(namespace, host)
	n := r.network
	n.mu.Lock()
	if n.addresses[key] == "" {
		n.addresses[key] = n.block.Next()
	}
	address := n.addresses[key]
	n.mu.Unlock()
	if service, err := n.services.Services(key.Namespace).Get(key.Name); err == nil {
		n.expose(service)
	}
	return address
}

// Serve lets the pods of a namespace reach a server that the test runs. Connections to hostPort lead to target.
func (r *Runner) Serve(namespace, hostPort, target string) error {
	host, port, err := net.SplitHostPort(hostPort)
	if err != nil {
		return err
	}
	return r.network.listen(net.JoinHostPort(r.Address(namespace, host), port), func() []string { return []string{target} })
}

// serviceKey gives the same key for every way to write a Service's name. Any other host gets a key that no Service has.
func serviceKey(namespace, host string) types.NamespacedName {
	for _, suffix := range []string{".", ".cluster.local", ".svc"} {
		host = strings.TrimSuffix(host, suffix)
	}
	if name, rest, qualified := strings.Cut(host, "."); qualified {
		return types.NamespacedName{Namespace: rest, Name: name}
	}
	return types.NamespacedName{Namespace: namespace, Name: host}
}

// expose listens on the TCP ports of a Service, if something has already asked for that Service's address.
func (n *network) expose(service *corev1.Service) {
	key := types.NamespacedName{Namespace: service.Namespace, Name: service.Name}
	n.mu.Lock()
	address := n.addresses[key]
	n.mu.Unlock()
	for _, port := range service.Spec.Ports {
		if address != "" && port.Protocol == corev1.ProtocolTCP {
			// The error is ignored, because only root can listen on a port below 1024. For other users, that port stays closed.
			_ = n.listen(net.JoinHostPort(address, strconv.Itoa(int(port.Port))), func() []string { return n.endpoints(key, port.Port) })
		}
	}
}

func (n *network) listen(address string, backends func() []string) error {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.listeners[address] != nil {
		return nil
	}
	listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", address)
	if err != nil {
		return err
	}
	n.listeners[address] = listener
	go loopback.Forward(listener, backends)
	return nil
}

func (n *network) endpoints(key types.NamespacedName, port int32) []string {
	service, err := n.services.Services(key.Namespace).Get(key.Name)
	if err != nil || len(service.Spec.Selector) == 0 {
		return nil
	}
	selected, _ := n.pods.Pods(key.Namespace).List(labels.SelectorFromSet(service.Spec.Selector)) // A lister cannot fail.
	var endpoints []string
	for _, servicePort := range service.Spec.Ports {
		for _, pod := range selected {
			if servicePort.Port == port && servicePort.Protocol == corev1.ProtocolTCP && pod.Status.PodIP != "" && isReady(pod) {
				endpoints = append(endpoints, endpoint(pod, servicePort.TargetPort))
			}
		}
	}
	return endpoints
}

func (n *network) close() {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, listener := range n.listeners {
		_ = listener.Close()
	}
}
