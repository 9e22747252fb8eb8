package faults

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"
	. "github.com/onsi/gomega"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/usher-operator/usher/e2e/cluster"
	"github.com/usher-operator/usher/e2e/harness"
	"github.com/usher-operator/usher/e2e/oldoperator"
)

const account = `
apiVersion: v1
kind: ServiceAccount
metadata: {name: deployer}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: %[1]s}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
subjects: [{kind: ServiceAccount, name: deployer, namespace: %[1]s}]
`

// resources returns a Jaeger with the given spec, and an Addon whose objects are named after a version.
func resources(jaegerSpec, version string) string {
	return fmt.Sprintf(`
apiVersion: jaegertracing.io/v1
kind: Jaeger
metadata: {name: shop}
spec: %s
---
apiVersion: usher.dev/v1alpha1
kind: Addon
metadata: {name: shop}
spec:
  serviceAccountName: deployer
  source:
    inline: |
      {apiVersion: v1, kind: ConfigMap, metadata: {name: settings-%[2]s}}
      ---
      {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: reader-%[2]s}}
`, jaegerSpec, version)
}

const (
	production = `{strategy: production, ingress: {security: none}, storage: {type: elasticsearch, options: {es.server-urls: "http://es:9200", es.use-aliases: true}}}`
	allInOne   = `{strategy: allInOne, ingress: {security: none}}`
)

// step is one thing that a user does.
type step struct {
	name string
	do   func()
	// ready lists the resources that are Ready afterwards, and gone those that no longer exist.
	ready, gone []string
	// A run without faults records which objects the step leads to, and how many writes it takes.
	objects snapshot
	writes  int
}

// lifecycle is a series of steps that create, change, delete and take over resources. It ends in the state in which it
// began, so it can be repeated.
type lifecycle struct {
	t     *testing.T
	ns    *harness.Namespace
	steps []*step
	// runArgs are the further arguments with which Usher is started again after it has ended.
	runArgs []string
}

// newLifecycle runs the steps once without faults, and records what each leads to.
func newLifecycle(t *testing.T) *lifecycle {
	t.Helper()
	g := NewWithT(t)
	// The steps edit resources while Usher is down. The webhooks would refuse those edits, so they are removed.
	g.Expect(env.Client.DeleteAllOf(t.Context(), &admissionv1.MutatingWebhookConfiguration{})).To(Succeed())
	g.Expect(env.Client.DeleteAllOf(t.Context(), &admissionv1.ValidatingWebhookConfiguration{})).To(Succeed())
	t.Cleanup(func() { current.Store(nil) })

	l := &lifecycle{t: t, ns: env.Namespace(t)}
	l.ns.MustApply(fmt.Sprintf(account, l.ns.Name))
	l.ns.WaitExists("configmap", "kube-root-ca.crt")
	l.plan()
	l.loadOldJaeger()
	empty, err := takeSnapshot(t.Context(), l.ns.Name)
	g.Expect(err).NotTo(HaveOccurred())
	maps.DeleteFunc(empty, func(_ string, obj map[string]any) bool {
		return len((&unstructured.Unstructured{Object: obj}).GetOwnerReferences()) > 0
	})
	l.ns.Delete("jaeger", "shop")
	l.settle(&step{name: "setting up", objects: empty})

	for _, s := range l.steps {
		var writes atomic.Int64
		sabotage(func(w http.ResponseWriter, r *http.Request, server http.Handler) {
			if r.Method != http.MethodGet {
				writes.Add(1)
			}
			server.ServeHTTP(w, r)
		})
		if len(s.gone) > 0 {
			s.objects = empty
		}
		s.do()
		l.settle(s)
		s.objects, err = takeSnapshot(t.Context(), l.ns.Name)
		g.Expect(err).NotTo(HaveOccurred())
		s.writes = int(writes.Load())
		g.Expect(s.writes).To(BeNumerically(">", 1), "%s gives a fault nothing to hit", s.name)
	}
	return l
}

func (l *lifecycle) plan() {
	both, jaeger := []string{"jaeger", "addon"}, []string{"jaeger"}
	l.steps = []*step{
		{name: "create", ready: both, do: func() { l.ns.MustApply(resources(production, "v1"), "--validate=false") }},
		{name: "update", ready: both, do: func() { l.ns.MustApply(resources(allInOne, "v2"), "--validate=false") }},
		{name: "delete", gone: both, do: func() { l.ns.Delete("jaeger", "shop"); l.ns.Delete("addon", "shop") }},
		{name: "takeover", ready: jaeger, do: func() { l.loadOldJaeger(); l.ns.Patch("jaeger", "shop", oldoperator.Handover) }},
		{name: "delete after takeover", gone: jaeger, do: func() { l.ns.Delete("jaeger", "shop") }},
	}
}

func (l *lifecycle) loadOldJaeger() {
	l.t.Helper()
	_, err := oldoperator.Production("shop").Load(l.t.Context(), keepExisting{env.Client}, l.ns.Name)
	NewWithT(l.t).Expect(err).NotTo(HaveOccurred())
}

// keepExisting is a client whose Create leaves an existing object alone, so that the user's own objects last from round
// to round. A new Secret would change the hash on the pods, and the rounds could not be compared.
type keepExisting struct{ client.Client }

func (c keepExisting) Create(ctx context.Context, obj client.Object, options ...client.CreateOption) error {
	return client.IgnoreAlreadyExists(c.Client.Create(ctx, obj, options...))
}

// settle waits until a step has led to its objects, and restarts Usher whenever it has ended, as a kubelet would.
func (l *lifecycle) settle(s *step) {
	l.t.Helper()
	l.await(s.name, func(ctx context.Context) error {
		return errors.Join(l.revive(), l.check(ctx, s))
	})
}

func (l *lifecycle) await(what string, check func(context.Context) error) {
	l.t.Helper()
	if err := cluster.Await(l.t.Context(), check); err != nil {
		l.t.Fatalf("%s: %v", what, err)
	}
}

func (l *lifecycle) revive() error {
	if len(env.Usher.Replicas()) > 0 {
		return nil
	}
	_, err := env.Usher.Launch(l.runArgs...)
	return err
}

func (l *lifecycle) check(ctx context.Context, s *step) error {
	for _, resource := range s.ready {
		if conditions, err := l.ns.Conditions(resource, "shop"); err != nil || !meta.IsStatusConditionTrue(conditions, "Ready") {
			return errors.Join(err, fmt.Errorf("the %s is not Ready: %+v", resource, conditions))
		}
	}
	if len(s.ready) > 0 {
		// The link is made from the Route's host, so it can appear one reconcile after the Jaeger is Ready.
		if _, err := l.ns.Object("consolelink", "jaeger-"+l.ns.Name+"-shop"); err != nil {
			return err
		}
	}
	for _, resource := range s.gone {
		if _, err := l.ns.Object(resource, "shop"); !apierrors.IsNotFound(err) {
			return errors.Join(err, fmt.Errorf("the %s still exists", resource))
		}
	}
	if s.objects == nil {
		return nil
	}
	objects, err := takeSnapshot(ctx, l.ns.Name)
	if diff := cmp.Diff(s.objects, objects); err == nil && diff != "" {
		return fmt.Errorf("the objects differ from a run without faults (-want +got):\n%s", diff)
	}
	return err
}

func sabotage(s saboteur) {
	current.Store(&s)
}

// atWrite hands the nth write from now to fault, and lets every other request through.
func atWrite(n int, fault saboteur) {
	var writes atomic.Int64
	sabotage(func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		if r.Method != http.MethodGet && writes.Add(1) == int64(n) {
			fault(w, r, server)
			return
		}
		server.ServeHTTP(w, r)
	})
}
