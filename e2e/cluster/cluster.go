// Package cluster runs a real Kubernetes control plane on loopback: etcd, kube-apiserver,
// kube-controller-manager and, on request, cert-manager. It has no scheduler and no kubelet, which package node adds.
package cluster

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"sync"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/cert"
	"k8s.io/client-go/util/keyutil"

	"github.com/usher-operator/usher/e2e/loopback"
	"github.com/usher-operator/usher/e2e/process"
	"github.com/usher-operator/usher/e2e/tools"
)

const (
	etcdPort     = "23790"
	etcdPeerPort = "23800"
	apiPort      = "16443"
)

// Cluster is a running control plane. The Identity that it embeds is the administrator's.
type Cluster struct {
	*Identity
	// Dir holds the cluster's data and logs, until Stop removes it.
	Dir string
	// Addresses hands out loopback addresses that no other cluster uses.
	Addresses *loopback.Block

	host string
	// forNode means that the control plane serves a real node, and so listens on the node's address.
	forNode bool
	scheme  *runtime.Scheme
	tunnel  *tunnel
	audit   auditReader
	// life is cancelled by Stop, which ends the stand-ins that run in this process.
	life context.Context
	end  context.CancelFunc

	mu       sync.Mutex
	programs map[string]*process.Process
}

// Start runs etcd and the API server. The clients know the built-in types and those of the given schemes.
func Start(ctx context.Context, schemes ...func(*runtime.Scheme) error) (*Cluster, error) {
	return start(ctx, "", schemes)
}

func start(ctx context.Context, nodeAddress string, schemes []func(*runtime.Scheme) error) (*Cluster, error) {
	c := &Cluster{forNode: nodeAddress != "", scheme: runtime.NewScheme(), programs: map[string]*process.Process{}}
	builder := runtime.NewSchemeBuilder(clientgoscheme.AddToScheme, apiextensionsv1.AddToScheme)
	builder.Register(schemes...)
	if err := builder.AddToScheme(c.scheme); err != nil {
		return nil, err
	}
	var err error
	if c.Addresses, err = loopback.Claim(ctx); err != nil {
		return nil, err
	}
	c.host = cmp.Or(nodeAddress, c.Addresses.Next())
	c.life, c.end = context.WithCancel(context.WithoutCancel(ctx))
	for _, step := range []func(context.Context) error{c.prepare, c.preparePodNetwork, c.startEtcd, c.StartAPIServer} {
		if err := step(ctx); err != nil {
			return nil, errors.Join(err, c.Stop())
		}
	}
	return c, nil
}

// Stop ends every program and removes the cluster's files.
func (c *Cluster) Stop() error {
	c.end()
	for _, program := range []string{tools.CertManager, tools.ControllerManager, tools.APIServer, tools.Etcd} {
		c.kill(program)
	}
	c.Addresses.Release()
	return os.RemoveAll(c.Dir)
}

// prepare writes the credentials and the API server's configuration files.
func (c *Cluster) prepare(ctx context.Context) error {
	var err error
	if c.Dir, err = os.MkdirTemp("", "usher-cluster-"); err != nil {
		return err
	}
	chain, key, err := cert.GenerateSelfSignedCertKey(c.host, []net.IP{net.ParseIP(apiServiceAddress)}, []string{"kubernetes.default.svc"})
	if err != nil {
		return err
	}
	signingKey, err := keyutil.MakeEllipticPrivateKeyPEM()
	if err != nil {
		return err
	}
	token := rand.Text()
	for name, content := range map[string]string{
		"apiserver.crt": string(chain),
		"apiserver.key": string(key),
		"signing.key":   string(signingKey),
		"tokens.csv":    token + ",admin,admin,system:masters\n",
		"audit.yaml":    auditPolicy,
		"egress.yaml":   fmt.Sprintf(egressConfig, c.path(tunnelSocket)),
	} {
		if err := os.WriteFile(c.path(name), []byte(content), 0o600); err != nil {
			return err
		}
	}
	kubectl, err := tools.Path(ctx, tools.Kubectl)
	if err != nil {
		return err
	}
	c.Identity = &Identity{kubectl: kubectl}
	c.Identity, err = c.NewIdentity(&rest.Config{
		Host:            "https://" + net.JoinHostPort(c.host, apiPort),
		BearerToken:     token,
		TLSClientConfig: rest.TLSClientConfig{CAData: chain},
	}, "default")
	return err
}

func (c *Cluster) startEtcd(ctx context.Context) error {
	peer := "http://" + net.JoinHostPort(c.host, etcdPeerPort)
	etcd, err := c.run(ctx, tools.Etcd,
		"--data-dir="+c.path("etcd"),
		"--listen-client-urls="+c.etcdURL(), "--advertise-client-urls="+c.etcdURL(),
		"--listen-peer-urls="+peer, "--initial-advertise-peer-urls="+peer, "--initial-cluster=default="+peer,
		"--unsafe-no-fsync",
	)
	if err != nil {
		return err
	}
	return etcd.Await(ctx, func(ctx context.Context) error { return loopback.Probe(ctx, c.etcdURL()+"/health") })
}

// StartAPIServer starts the API server, ending a running one first, and waits until it is ready.
func (c *Cluster) StartAPIServer(ctx context.Context) error {
	server, err := c.run(ctx, tools.APIServer, append(c.podNetworkArgs(),
		"--etcd-servers="+c.etcdURL(),
		"--bind-address="+c.host, "--secure-port="+apiPort,
		"--advertise-address="+c.host,
		"--tls-cert-file="+c.path("apiserver.crt"), "--tls-private-key-file="+c.path("apiserver.key"),
		"--token-auth-file="+c.path("tokens.csv"), "--authorization-mode=RBAC",
		"--service-account-issuer=https://kubernetes.default.svc",
		"--service-account-key-file="+c.path("signing.key"), "--service-account-signing-key-file="+c.path("signing.key"),
		"--service-cluster-ip-range="+ServiceRange, "--allow-privileged",
		// OpenShift has this plugin on, so roles that suffice here suffice there too.
		"--enable-admission-plugins=OwnerReferencesPermissionEnforcement",
		// Nothing would lift the not-ready taint from a new Node.
		"--disable-admission-plugins=TaintNodesByCondition",
		"--audit-policy-file="+c.path("audit.yaml"), "--audit-log-path="+c.path(auditLog), "--audit-log-maxsize=100000",
	)...)
	if err != nil {
		return err
	}
	return server.Await(ctx, func(ctx context.Context) error {
		return c.Clientset.Discovery().RESTClient().Get().AbsPath("/readyz").Do(ctx).Error()
	})
}

// KillAPIServer ends the API server at once. StartAPIServer brings it back, at the same address and with the same data.
func (c *Cluster) KillAPIServer() { c.kill(tools.APIServer) }

// controllers lists the controllers that run. The one for CronJobs is left out, so that no test depends on the time of day.
var controllers = []string{
	"deployment", "replicaset", "daemonset", "statefulset", "job", "ttl-after-finished", "garbagecollector",
	"namespace", "serviceaccount", "root-ca-cert-publisher", "clusterrole-aggregation", "pvc-protection",
}

// StartControllers starts kube-controller-manager, and first ends one that is running. The garbage collector takes up
// to 30 seconds to notice a new CRD, so calling this after installing a CRD saves that wait.
func (c *Cluster) StartControllers(ctx context.Context) error {
	manager, err := c.run(ctx, tools.ControllerManager, append(c.controllerArgs(),
		"--kubeconfig="+c.Kubeconfig,
		"--leader-elect=false", "--secure-port=0", "--kube-api-qps=10000", "--kube-api-burst=10000",
	)...)
	if err != nil {
		return err
	}
	return manager.Await(ctx, func(ctx context.Context) error { return c.hasDefaultAccount(ctx, "default") })
}

// StartCertManager installs cert-manager's CRDs and starts its controllers and CA injector.
func (c *Cluster) StartCertManager(ctx context.Context) error {
	crds, err := tools.CertManagerCRDs(ctx)
	if err != nil {
		return err
	}
	if _, err := c.Kubectl(ctx, "apply", "--server-side", "-f", crds); err != nil {
		return err
	}
	if err := c.AwaitCRDs(ctx); err != nil {
		return err
	}
	_, err = c.run(ctx, tools.CertManager)
	return err
}

func (c *Cluster) run(ctx context.Context, program string, args ...string) (*process.Process, error) {
	path, err := tools.Path(ctx, program)
	if err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.programs[program].Kill()
	cmd := exec.CommandContext(c.life, path, args...)
	cmd.Env = []string{"KUBECONFIG=" + c.Kubeconfig}
	c.programs[program], err = process.Start(cmd, c.path(program+".log"))
	return c.programs[program], err
}

func (c *Cluster) kill(program string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.programs[program].Kill()
	delete(c.programs, program)
}

// PID returns the process ID of a running program.
func (c *Cluster) PID(program string) int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.programs[program].PID()
}

func (c *Cluster) running(program string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.programs[program] != nil
}

func (c *Cluster) etcdURL() string { return "http://" + net.JoinHostPort(c.host, etcdPort) }

func (c *Cluster) path(name string) string { return filepath.Join(c.Dir, name) }
