// Package tenant_test shows, on a real API server, what a user who may only edit Jaegers and Apicuritoes in one
// namespace can and cannot do. Each test is a row of the table in docs/security.md, and go test ./cmd holds the two together.
package tenant_test

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/usher-operator/usher/e2e/harness"
	"github.com/usher-operator/usher/e2e/operator"
)

// Nothing listens at the proxy's address. Usher never dials it, because Go uses no proxy for loopback.
const (
	proxyAddress  = "127.0.0.1:1"
	proxyPassword = "hunter2"
)

var env *harness.Env

func TestMain(m *testing.M) {
	harness.Main(m, &env, harness.Options{Usher: operator.Options{
		Env: []string{"HTTPS_PROXY=http://usher:" + proxyPassword + "@" + proxyAddress},
	}})
}

// kind is a kind that the tenant may edit.
type kind struct{ apiVersion, name string }

var (
	jaeger    = kind{"jaegertracing.io/v1", "Jaeger"}
	apicurito = kind{"apicur.io/v1alpha1", "Apicurito"}
)

// site is one namespace, as its administrator and its tenant see it. No program runs in its pods.
type site struct {
	*WithT
	t             *testing.T
	admin, tenant *harness.Namespace
	resources     int
}

func newSite(t *testing.T) *site {
	return newSiteIn(t, env)
}

func newSiteIn(t *testing.T, e *harness.Env) *site {
	t.Helper()
	s := &site{WithT: harness.Gomega(t), t: t, admin: e.Namespace(t)}
	s.tenant = s.admin.Tenant("tenant", rbacv1.PolicyRule{
		APIGroups: []string{"jaegertracing.io", "apicur.io"}, Resources: []string{"jaegers", "apicuritoes"},
		Verbs: []string{"get", "list", "create", "update", "patch", "delete"},
	})
	s.Eventually(s.tenant.Names).WithArguments("jaeger").Should(BeEmpty())
	return s
}

// object builds a resource with a new name. Its spec is the inside of a YAML map.
func (s *site) object(k kind, spec string) *unstructured.Unstructured {
	s.t.Helper()
	s.resources++
	obj := &unstructured.Unstructured{}
	text := fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {name: r%d, namespace: %s}, spec: {%s}}", k.apiVersion, k.name, s.resources, s.admin.Name, spec)
	s.Expect(yaml.Unmarshal([]byte(text), obj)).To(Succeed())
	return obj
}

// store has the administrator create a resource.
func (s *site) store(k kind, spec string) *unstructured.Unstructured {
	s.t.Helper()
	obj := s.object(k, spec)
	s.admin.Create(obj)
	return obj
}

// write is a request that is judged, but not stored.
type write func(user *harness.Namespace) error

func (s *site) creating(k kind, spec string) write {
	obj := s.object(k, spec)
	return func(user *harness.Namespace) error {
		return user.User.Client.Create(s.t.Context(), obj.DeepCopy(), client.DryRunAll)
	}
}

// editing merges spec into that of a stored resource.
func (s *site) editing(obj *unstructured.Unstructured, spec string) write {
	return s.patching(obj, "{spec: {"+spec+"}}")
}

func (s *site) patching(obj *unstructured.Unstructured, patch string) write {
	s.t.Helper()
	text, err := yaml.YAMLToJSON([]byte(patch))
	s.Expect(err).NotTo(HaveOccurred())
	return func(user *harness.Namespace) error {
		return user.User.Client.Patch(s.t.Context(), obj.DeepCopy(), client.RawPatch(types.MergePatchType, text), client.DryRunAll)
	}
}

func (s *site) can(w write) {
	s.t.Helper()
	s.Expect(w(s.tenant)).To(Succeed())
}

// cannot expects a refusal for want of a right, and shows that nothing else is wrong by letting the administrator do it.
func (s *site) cannot(w write, field, right string) {
	s.t.Helper()
	s.Expect(w(s.tenant)).To(MatchError(ContainSubstring(`%s: Forbidden: "tenant" may not %s`, field, right)))
	s.Expect(w(s.admin)).To(Succeed(), field)
}
