//go:build linux

package node

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Address returns the DNS name of a Service. A test reaches it through kube-proxy's rules, as a pod does.
func (e *Env) Address(namespace, service string) string {
	return service + "." + namespace + ".svc." + domain
}

// Serve creates the Service that hostPort names, such as "kafka:9092". It leads to target, a port on the node's IP.
func (e *Env) Serve(namespace, hostPort, target string) error {
	name, portText, err := net.SplitHostPort(hostPort)
	if err != nil {
		return err
	}
	port, err := strconv.ParseUint(portText, 10, 16)
	if err != nil {
		return err
	}
	server, err := netip.ParseAddrPort(target)
	if err != nil || server.Addr().String() != IP {
		return fmt.Errorf("pods cannot reach a server at %q: let it listen on %s", target, IP)
	}
	meta := metav1.ObjectMeta{Namespace: namespace, Name: name, Labels: map[string]string{discoveryv1.LabelServiceName: name}}
	return errors.Join(
		e.Client.Create(context.Background(), &corev1.Service{
			ObjectMeta: meta,
			Spec:       corev1.ServiceSpec{Ports: []corev1.ServicePort{{Port: int32(port)}}},
		}),
		e.Client.Create(context.Background(), &discoveryv1.EndpointSlice{
			ObjectMeta:  meta,
			AddressType: discoveryv1.AddressTypeIPv4,
			Endpoints:   []discoveryv1.Endpoint{{Addresses: []string{IP}}},
			Ports:       []discoveryv1.EndpointPort{{Port: new(int32(server.Port()))}},
		}),
	)
}

// dial checks that an address takes connections. Until kube-proxy has a rule for a Service, nothing answers at all.
func dial(ctx context.Context, address string) error {
	connection, err := (&net.Dialer{Timeout: time.Second}).DialContext(ctx, "tcp", address)
	if err != nil {
		return err
	}
	return connection.Close()
}
