package harness_test

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httptrace"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/usher-operator/usher/e2e/cluster"
	"github.com/usher-operator/usher/e2e/harness"
	"github.com/usher-operator/usher/e2e/loopback"
	"github.com/usher-operator/usher/e2e/pods"
	"github.com/usher-operator/usher/internal/platform"
)

var env *harness.Env

func TestMain(m *testing.M) { harness.Main(m, &env, harness.Options{NoUsher: true}) }

const daemonSet = `
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent}
spec:
  selector: {matchLabels: {app: agent}}
  template:
    metadata: {labels: {app: agent}}
    spec: {containers: [{name: main, image: example.test/unknown}]}
`

func TestHeldPodsBecomeReadyOnlyWhenReleased(t *testing.T) {
	t.Parallel()
	g, ns := harness.Gomega(t), env.Namespace(t)
	ns.SetPods(pods.Hold)
	ns.MustApply(daemonSet)
	g.Eventually(ns.Names).WithArguments("pods").Should(HaveLen(1))
	g.Consistently(ns.Field).WithArguments("daemonset", "agent", ".status.numberReady").Should(Equal("0"))

	ns.SetPods(pods.Pretend)
	g.Eventually(ns.Field).WithArguments("daemonset", "agent", ".status.numberReady").Should(Equal("1"))
}

func TestAContainerGetsItsVariablesFilesAndExitCode(t *testing.T) {
	t.Parallel()
	g, ns := harness.Gomega(t), env.Namespace(t)
	env.Pods.SetImage("shell", pods.Binary("/bin/sh"))
	ns.SetPods(pods.Run)
	ns.MustApply(`
apiVersion: v1
kind: Secret
metadata: {name: input}
stringData: {WORD: "a$$b", file: from-file}
---
apiVersion: v1
kind: Pod
metadata: {name: once}
spec:
  restartPolicy: Never
  containers:
  - name: main
    image: example.test/shell:1
    command: [sh, -c, 'echo "$WORD" $(WHO) $$(cat /etc/input/file) > /out/result; exit 3']
    envFrom: [{secretRef: {name: input}}]
    env: [{name: WHO, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]
    volumeMounts: [{name: input, mountPath: /etc/input}, {name: out, mountPath: /out}]
  volumes: [{name: input, secret: {secretName: input}}, {name: out, hostPath: {path: /var/out}}]
`)
	g.Eventually(ns.Field).WithArguments("pod", "once", ".status.phase").Should(Equal("Failed"))
	g.Expect(ns.Field("pod", "once", ".status.containerStatuses[0].state.terminated.exitCode")).To(Equal("3"))
	g.Expect(os.ReadFile(filepath.Join(env.Pods.HostPath("/var/out"), "result"))).To(BeEquivalentTo("a$$b once from-file\n"))
}

func TestAContainerIsReadyOnlyWhileItsProbePasses(t *testing.T) {
	t.Parallel()
	g, ns := harness.Gomega(t), env.Namespace(t)
	env.Pods.SetImage("sleep", pods.Binary("/bin/sleep"))
	ns.SetPods(pods.Run)
	ns.MustApply(`
apiVersion: v1
kind: Service
metadata: {name: web}
spec: {selector: {app: web}, ports: [{port: 8000, targetPort: http}]}
---
apiVersion: v1
kind: Pod
metadata: {name: web, labels: {app: web}}
spec:
  containers:
  - {name: main, image: sleep, args: ["600"], ports: [{name: http, containerPort: 8080}], readinessProbe: {httpGet: {port: http}}}
`)
	g.Eventually(ns.Field).WithArguments("pod", "web", ".status.phase").Should(Equal("Running"))
	g.Consistently(ns.Field).WithArguments("pod", "web", ".status.containerStatuses[0].ready").Should(Equal("false"))

	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", ns.Pods("app=web")[0].Status.PodIP+":8080")
	g.Expect(err).NotTo(HaveOccurred())
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "ok") }))
	server.Listener = listener
	server.Start()
	ns.WaitReady("pod", "web")
	g.Eventually(loopback.Probe).WithContext(t.Context()).WithArguments("http://" + ns.Address("web", 8000)).Should(Succeed())

	server.Close()
	ns.WaitFor("pod", "web", "Ready", metav1.ConditionFalse)
	ns.Delete("pod", "web")
	ns.WaitGone("pod", "web")
}

func TestATenantHasOnlyItsRights(t *testing.T) {
	t.Parallel()
	g := harness.Gomega(t)
	tenant := env.Namespace(t).Tenant("reader", rbacv1.PolicyRule{APIGroups: []string{""}, Resources: []string{"pods"}, Verbs: []string{"list"}})
	g.Eventually(tenant.Names).WithArguments("pods").Should(BeEmpty())
	_, err := tenant.Apply(daemonSet)
	g.Expect(err).To(MatchError(ContainSubstring("forbidden")))
}

func TestTheAuditLogShowsAServiceAccountsRequests(t *testing.T) {
	t.Parallel()
	g, ns := harness.Gomega(t), env.Namespace(t)
	account, err := env.AsServiceAccount(t.Context(), ns.Name, "default")
	g.Expect(err).NotTo(HaveOccurred())
	mark := env.AuditMark()
	g.Expect(account.Clientset.CoreV1().Secrets(ns.Name).Delete(t.Context(), "x", metav1.DeleteOptions{})).NotTo(Succeed())
	g.Eventually(func() ([]string, error) {
		requests, err := env.Audit(mark)
		return requests.In(ns.Name).Writes().Targets(), err
	}).Should(Equal([]string{"secrets/x"}))
}

func TestARequestThatBeganBeforeAMarkIsNotCountedAfterIt(t *testing.T) {
	t.Parallel()
	g, ns := harness.Gomega(t), env.Namespace(t)
	ns.Grant("writer", rbacv1.Subject{Kind: rbacv1.ServiceAccountKind, Name: "default", Namespace: ns.Name},
		rbacv1.PolicyRule{APIGroups: []string{""}, Resources: []string{"configmaps"}, Verbs: []string{"create"}})
	account, err := env.AsServiceAccount(t.Context(), ns.Name, "default")
	g.Expect(err).NotTo(HaveOccurred())
	create := func(ctx context.Context, body io.Reader) error {
		return account.Clientset.CoreV1().RESTClient().Post().Namespace(ns.Name).Resource("configmaps").
			SetHeader("Content-Type", "application/json").SetHeader("Expect", "100-continue").Body(body).Do(ctx).Error()
	}
	named := func(name string) io.Reader { return strings.NewReader(`{"metadata": {"name": "` + name + `"}}`) }
	created := func(since cluster.Mark) ([]string, error) {
		requests, err := env.Audit(since)
		return requests.In(ns.Name).Where(func(r cluster.Request) bool { return r.Code == http.StatusCreated }).Targets(), err
	}
	g.Eventually(func() error { return create(t.Context(), named("first")) }).Should(Succeed(), "the grant takes effect")

	// The server answers "100 Continue" once it has received the request, and then waits for the body.
	received, answered := make(chan struct{}), make(chan error, 1)
	body, rest := io.Pipe()
	defer rest.Close()
	go func() {
		trace := &httptrace.ClientTrace{Got100Continue: func() { close(received) }}
		answered <- create(httptrace.WithClientTrace(t.Context(), trace), body)
	}()
	g.Eventually(received).Should(BeClosed())
	mark := env.AuditMark()
	g.Expect(io.Copy(rest, named("straddling"))).Error().NotTo(HaveOccurred())
	g.Expect(rest.Close()).To(Succeed())
	g.Eventually(answered).Should(Receive(Succeed()))
	g.Expect(create(t.Context(), named("last"))).To(Succeed())

	g.Eventually(created).WithArguments(cluster.Mark{}).Should(ConsistOf("configmaps/first", "configmaps/straddling", "configmaps/last"))
	g.Expect(created(mark)).To(ConsistOf("configmaps/last"))
}

func TestTheRouterAssignsHosts(t *testing.T) {
	g, ns := harness.Gomega(t), env.Namespace(t)
	g.Expect(env.InstallAPIs(t.Context(), platform.Optional()...)).To(Succeed())
	ns.MustApply(`{"apiVersion": "route.openshift.io/v1", "kind": "Route", "metadata": {"name": "ui"}, "spec": {}}`)
	g.Eventually(ns.Field).WithArguments("route", "ui", ".spec.host").Should(Equal("ui-" + ns.Name + "." + cluster.RouteDomain))
	g.Expect(ns.Names("elasticsearches")).To(BeEmpty())
}
