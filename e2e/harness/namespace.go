package harness

import (
	"context"
	"crypto/rand"
	"fmt"
	"net"
	"regexp"
	"strconv"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/usher-operator/usher/e2e/cluster"
	"github.com/usher-operator/usher/e2e/pods"
	"github.com/usher-operator/usher/e2e/process"
)

// Namespace is one test's part of the cluster, seen as one user. Methods that return no error fail the test instead.
type Namespace struct {
	Name string
	// User is the administrator, or the tenant that Tenant made.
	User *cluster.Identity

	env *Env
	t   testing.TB
}

var notInName = regexp.MustCompile(`[^a-z0-9]+`)

// Namespace makes a namespace for a test. Each label is written as "key=value". If the test fails, the namespace's logs
// are printed. When the test ends, the namespace's programs are stopped. Its objects stay, because deleting a namespace
// is slow and the cluster is short-lived. Only on a real node is the namespace deleted.
func (e *Env) Namespace(t testing.TB, labels ...string) *Namespace {
	t.Helper()
	stem := notInName.ReplaceAllString(strings.ToLower(strings.TrimPrefix(t.Name(), "Test")), "")
	n := &Namespace{Name: fmt.Sprintf("t-%.12s-%s", stem, strings.ToLower(rand.Text()[:5])), User: e.Identity, env: e, t: t}
	set := map[string]string{}
	for _, label := range labels {
		key, value, _ := strings.Cut(label, "=")
		set[key] = value
	}
	n.must(e.CreateNamespace(t.Context(), n.Name, set))
	t.Cleanup(func() {
		if t.Failed() {
			n.logDiagnostics()
		}
		e.host.Shutdown(n.Name)
	})
	return n
}

// Kubectl runs the real kubectl in the namespace.
func (n *Namespace) Kubectl(args ...string) (cluster.Output, error) {
	return n.User.Kubectl(n.t.Context(), append([]string{"--namespace=" + n.Name}, args...)...)
}

// MustKubectl is Kubectl for a command that has to succeed. It returns stdout.
func (n *Namespace) MustKubectl(args ...string) string {
	n.t.Helper()
	output, err := n.Kubectl(args...)
	n.must(err)
	return output.Stdout
}

// Apply pipes manifests to "kubectl apply", with further arguments. Warnings and refusals are in the output's Stderr.
func (n *Namespace) Apply(manifests string, args ...string) (cluster.Output, error) {
	return n.User.Apply(n.t.Context(), manifests, append([]string{"--namespace=" + n.Name}, args...)...)
}

// MustApply is Apply for manifests that have to be accepted.
func (n *Namespace) MustApply(manifests string, args ...string) cluster.Output {
	n.t.Helper()
	output, err := n.Apply(manifests, args...)
	n.must(err)
	return output
}

// Get reads an object of the namespace into a typed value.
func (n *Namespace) Get(name string, into client.Object) error {
	return n.User.Client.Get(n.t.Context(), client.ObjectKey{Namespace: n.Name, Name: name}, into)
}

// Create stores a typed object in the namespace.
func (n *Namespace) Create(obj client.Object) {
	n.t.Helper()
	obj.SetNamespace(n.Name)
	n.must(n.User.Client.Create(n.t.Context(), obj))
}

// Grant gives a subject rights in the namespace, through a new Role.
func (n *Namespace) Grant(role string, subject rbacv1.Subject, rules ...rbacv1.PolicyRule) {
	n.t.Helper()
	n.Create(&rbacv1.Role{ObjectMeta: metav1.ObjectMeta{Name: role}, Rules: rules})
	n.Create(&rbacv1.RoleBinding{
		ObjectMeta: metav1.ObjectMeta{Name: role},
		RoleRef:    rbacv1.RoleRef{Kind: "Role", Name: role},
		Subjects:   []rbacv1.Subject{subject},
	})
}

// Tenant returns the namespace as seen by a new user who has only the given rights, and only here.
func (n *Namespace) Tenant(name string, rules ...rbacv1.PolicyRule) *Namespace {
	n.t.Helper()
	n.Grant(name, rbacv1.Subject{Kind: rbacv1.UserKind, Name: name}, rules...)
	user, err := n.env.As(name)
	n.must(err)
	return &Namespace{Name: n.Name, User: user, env: n.env, t: n.t}
}

// SetPods sets how the pod runner treats the namespace's pending and future pods.
func (n *Namespace) SetPods(mode pods.Mode) { n.env.Pods.SetMode(n.Name, mode) }

// Address returns the "host:port" at which a test reaches the ready pods behind a TCP port of a Service.
func (n *Namespace) Address(service string, port int) string {
	return net.JoinHostPort(n.env.host.Address(n.Name, service), strconv.Itoa(port))
}

// Serve lets the namespace's pods reach a server that the test runs. Connections to hostPort lead to target, which is
// an "ip:port".
func (n *Namespace) Serve(hostPort, target string) {
	n.t.Helper()
	n.must(n.env.host.Serve(n.Name, hostPort, target))
}

// Pods lists the pods that match a label selector, leaving out those being deleted.
func (n *Namespace) Pods(selector string) []corev1.Pod {
	n.t.Helper()
	list, err := n.env.Clientset.CoreV1().Pods(n.Name).List(n.t.Context(), metav1.ListOptions{LabelSelector: selector})
	n.must(err)
	var live []corev1.Pod
	for _, pod := range list.Items {
		if pod.DeletionTimestamp == nil {
			live = append(live, pod)
		}
	}
	return live
}

// RunCronJob starts a Job from a CronJob now, and waits until it has succeeded.
func (n *Namespace) RunCronJob(name string) {
	n.t.Helper()
	job := fmt.Sprintf("%.40s-run-%s", name, strings.ToLower(rand.Text()[:5]))
	n.MustKubectl("create", "job", job, "--from=cronjob/"+name)
	n.WaitFor("jobs.batch", job, "Complete", metav1.ConditionTrue)
}

func (n *Namespace) must(err error) {
	n.t.Helper()
	if err != nil {
		n.t.Fatal(err)
	}
}

func (n *Namespace) logDiagnostics() {
	// The test's own context has ended by now.
	if output, err := n.env.Kubectl(context.Background(), "get", "events", "--field-selector=type=Warning", "--namespace="+n.Name); err == nil {
		n.t.Log("Warning events:\n" + process.Tail(output.Stdout))
	}
	if list, err := n.env.Clientset.CoreV1().Pods(n.Name).List(context.Background(), metav1.ListOptions{}); err == nil {
		for _, pod := range list.Items {
			for _, container := range pod.Status.ContainerStatuses {
				if waiting := container.State.Waiting; waiting != nil {
					n.t.Logf("%s/%s waits: %s %s", pod.Name, container.Name, waiting.Reason, waiting.Message)
				}
			}
		}
	}
	for container, log := range n.env.host.Logs(n.Name) {
		n.t.Logf("The log of %s ends:\n%s", container, process.Tail(log))
	}
	if n.env.Usher == nil {
		return
	}
	var lines []string
	for line := range strings.Lines(n.env.Usher.Logs()) {
		if strings.Contains(line, n.Name) || strings.Contains(line, "forbidden") {
			lines = append(lines, line)
		}
	}
	n.t.Log("Usher's log of this namespace ends:\n" + process.Tail(strings.Join(lines, "")))
}
