//go:build linux

package node

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"strings"
	"syscall"

	"github.com/usher-operator/usher/e2e/cluster"
	"github.com/usher-operator/usher/e2e/node/sandbox"
	"github.com/usher-operator/usher/e2e/tools"
)

const (
	// Name is the name of the Node.
	Name = "node"
	// IP is the node's address on the bridge. Pods reach every server that listens there.
	IP = "10.244.0.1"

	podRange = "10.244.0.0/24"
	bridge   = "cni0"
	domain   = "cluster.local"
)

// makeNetwork gives the sandbox a bridge for the pods, and no link to anything else.
func (e *Env) makeNetwork(ctx context.Context) error {
	for _, command := range []string{
		"link set lo up",
		"link add name " + bridge + " type bridge",
		// Otherwise the bridge borrows the hardware address of a pod, and changes it when that pod ends.
		"link set " + bridge + " address 02:00:00:00:00:01",
		"address add " + IP + "/24 dev " + bridge,
		"link set " + bridge + " up",
		// kube-proxy's rules see only packets that have a route.
		"route add " + cluster.ServiceRange + " dev " + bridge,
	} {
		if _, err := cluster.Run(exec.CommandContext(ctx, e.paths[tools.Busybox], strings.Fields("ip "+command)...)); err != nil {
			return err
		}
	}
	for _, proxy := range []string{"HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"} {
		if err := os.Unsetenv(proxy); err != nil {
			return err
		}
	}
	return errors.Join(
		os.WriteFile("/proc/sys/net/ipv4/ip_forward", []byte("1"), 0o600),
		os.WriteFile("/proc/sys/net/bridge/bridge-nf-call-iptables", []byte("1"), 0o600),
		syscall.Sethostname([]byte(Name)),
		sandbox.Cover("/etc/hosts", "127.0.0.1 localhost\n"+IP+" "+Name+"\n"),
		// Tests find Services by name, as pods do.
		sandbox.Cover("/etc/resolv.conf", "nameserver "+IP+"\n"),
	)
}
