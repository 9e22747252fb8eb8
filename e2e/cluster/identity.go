package cluster

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	authenticationv1 "k8s.io/api/authentication/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const tokenSeconds = 7 * 24 * 60 * 60

// Identity is one user's access to a cluster. Its clients have no cache and no rate limit.
type Identity struct {
	Config     *rest.Config
	Client     client.WithWatch
	Clientset  kubernetes.Interface
	Kubeconfig string

	kubectl string
}

// Output is what a command printed.
type Output struct {
	Stdout, Stderr string
}

// As returns a user who has no rights until a binding grants some.
func (c *Cluster) As(user string, groups ...string) (*Identity, error) {
	config := rest.CopyConfig(c.Config)
	config.Impersonate = rest.ImpersonationConfig{UserName: user, Groups: groups}
	return c.NewIdentity(config, "default")
}

// AsServiceAccount returns an Identity that uses a real token of an existing service account.
func (c *Cluster) AsServiceAccount(ctx context.Context, namespace, name string) (*Identity, error) {
	request := &authenticationv1.TokenRequest{Spec: authenticationv1.TokenRequestSpec{ExpirationSeconds: new(int64(tokenSeconds))}}
	request, err := c.Clientset.CoreV1().ServiceAccounts(namespace).CreateToken(ctx, name, request, metav1.CreateOptions{})
	if err != nil {
		return nil, err
	}
	config := rest.CopyConfig(c.Config)
	config.BearerToken = request.Status.Token
	return c.NewIdentity(config, namespace)
}

// NewIdentity takes a config that holds a token, and makes clients and a kubeconfig file for it. The kubeconfig has
// namespace as its default.
func (c *Cluster) NewIdentity(config *rest.Config, namespace string) (*Identity, error) {
	config.QPS = -1
	config.WarningHandler = rest.NoWarnings{}
	id := &Identity{Config: config, Kubeconfig: c.path("kubeconfig-" + strings.ToLower(rand.Text()[:8])), kubectl: c.kubectl}
	var err error
	if id.Client, err = client.NewWithWatch(config, client.Options{Scheme: c.scheme}); err != nil {
		return nil, err
	}
	if id.Clientset, err = kubernetes.NewForConfig(config); err != nil {
		return nil, err
	}
	return id, clientcmd.WriteToFile(clientcmdapi.Config{
		CurrentContext: "test",
		Contexts:       map[string]*clientcmdapi.Context{"test": {Cluster: "test", AuthInfo: "test", Namespace: namespace}},
		Clusters:       map[string]*clientcmdapi.Cluster{"test": {Server: config.Host, CertificateAuthorityData: config.CAData}},
		AuthInfos: map[string]*clientcmdapi.AuthInfo{"test": {
			Token:             config.BearerToken,
			Impersonate:       config.Impersonate.UserName,
			ImpersonateGroups: config.Impersonate.Groups,
		}},
	}, id.Kubeconfig)
}

// Command prepares a program, such as helm or usher, to run as this user.
func (id *Identity) Command(ctx context.Context, path string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.Env = append(os.Environ(),
		"KUBECONFIG="+id.Kubeconfig,
		"KUBECACHEDIR="+filepath.Join(filepath.Dir(id.Kubeconfig), "kubectl-cache"),
		"KUBERC=off",
	)
	return cmd
}

// Kubectl runs the real kubectl. An error includes what it wrote to stderr.
func (id *Identity) Kubectl(ctx context.Context, args ...string) (Output, error) {
	return Run(id.Command(ctx, id.kubectl, args...))
}

// Apply pipes manifests to "kubectl apply -f -". Warnings are in the output's Stderr.
func (id *Identity) Apply(ctx context.Context, manifests string, args ...string) (Output, error) {
	cmd := id.Command(ctx, id.kubectl, append([]string{"apply", "-f", "-"}, args...)...)
	cmd.Stdin = strings.NewReader(manifests)
	return Run(cmd)
}

// Run runs a command to its end. An error includes what it wrote to stderr.
func Run(cmd *exec.Cmd) (Output, error) {
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Run()
	if err != nil {
		err = fmt.Errorf("%s %s: %w\n%s", filepath.Base(cmd.Path), strings.Join(cmd.Args[1:], " "), err, &stderr)
	}
	return Output{Stdout: stdout.String(), Stderr: stderr.String()}, err
}
