package addon_test

import (
	"context"
	"fmt"
	"os"
	"path"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	addonv1 "github.com/usher-operator/usher/api/addon/v1alpha1"
	"github.com/usher-operator/usher/e2e/cluster"
	"github.com/usher-operator/usher/e2e/harness"
)

// site is one test's namespace. It holds the service account "deployer", as which the test's Addons are applied.
type site struct {
	*harness.Namespace
	*WithT
	t *testing.T
}

// newSite returns a site whose account is a cluster administrator, and makes the test parallel.
func newSite(t *testing.T) site {
	t.Helper()
	t.Parallel()
	return newSoleSite(t)
}

// newSoleSite is like newSite, but the test does not run in parallel, so it may stop Usher.
func newSoleSite(t *testing.T) site {
	t.Helper()
	s := newPowerlessSite(t)
	s.Expect(env.Client.Create(t.Context(), &rbacv1.ClusterRoleBinding{
		ObjectMeta: metav1.ObjectMeta{Name: s.Name + "-deployer"},
		RoleRef:    rbacv1.RoleRef{Kind: "ClusterRole", Name: "cluster-admin"},
		Subjects:   []rbacv1.Subject{{Kind: "ServiceAccount", Namespace: s.Name, Name: "deployer"}},
	})).To(Succeed())
	return s
}

func newPowerlessSite(t *testing.T) site {
	t.Helper()
	s := site{env.Namespace(t), harness.Gomega(t), t}
	s.Create(&corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Name: "deployer"}})
	return s
}

var deployer = rbacv1.Subject{Kind: rbacv1.ServiceAccountKind, Name: "deployer"}

func rule(group, resource string, verbs ...string) rbacv1.PolicyRule {
	return rbacv1.PolicyRule{APIGroups: []string{group}, Resources: []string{resource}, Verbs: verbs}
}

// expand puts the namespace's name, which is unique in the cluster, in place of NS.
func (s site) expand(text string) string {
	return strings.ReplaceAll(text, "NS", s.Name)
}

// addon returns an Addon that checks for drift every second. spec holds further fields, in YAML's flow style.
func (s site) addon(name, spec string, manifests ...string) *addonv1.Addon {
	s.t.Helper()
	addon := &addonv1.Addon{
		TypeMeta:   metav1.TypeMeta{APIVersion: addonv1.GroupVersion.String(), Kind: "Addon"},
		ObjectMeta: metav1.ObjectMeta{Namespace: s.Name, Name: name},
		Spec:       addonv1.AddonSpec{ServiceAccountName: "deployer", Interval: "1s"},
	}
	s.Expect(yaml.UnmarshalStrict([]byte("{"+s.expand(spec)+"}"), &addon.Spec)).To(Succeed())
	if addon.Spec.Source == (addonv1.Source{}) {
		addon.Spec.Source.Inline = new(s.expand(strings.Join(manifests, "\n---\n")))
	}
	return addon
}

// send applies an Addon as a user.
func (s site) send(user *cluster.Identity, addon *addonv1.Addon) error {
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(addon)
	if err != nil {
		return err
	}
	return user.Client.Apply(s.t.Context(), client.ApplyConfigurationFromUnstructured(&unstructured.Unstructured{Object: content}), client.FieldOwner("test"), client.ForceOwnership)
}

// put applies an Addon. When the test ends, it suspends the Addon so that the drift checks stop.
func (s site) put(name, spec string, manifests ...string) {
	s.t.Helper()
	addon := s.addon(name, spec, manifests...)
	s.Expect(s.send(env.Identity, addon)).To(Succeed())
	s.t.Cleanup(func() {
		suspend := client.RawPatch(types.MergePatchType, []byte(`{"spec": {"suspend": true}}`))
		s.Expect(client.IgnoreNotFound(env.Client.Patch(context.WithoutCancel(s.t.Context()), addon, suspend))).To(Succeed())
	})
}

// install applies an Addon as put does, and waits until it is Ready.
func (s site) install(name, spec string, manifests ...string) {
	s.t.Helper()
	s.put(name, spec, manifests...)
	s.WaitReady("addon", name)
}

// trouble waits until the Addon is not Ready for the given reason, and returns the condition's message.
func (s site) trouble(name, reason string) string {
	s.t.Helper()
	return s.WaitFor("addon", name, "Ready", metav1.ConditionFalse, reason).Message
}

// byHand applies manifests as another field manager would, without starting kubectl.
func (s site) byHand(manager string, manifests ...string) {
	s.t.Helper()
	for _, manifest := range manifests {
		obj := &unstructured.Unstructured{}
		s.Expect(yaml.Unmarshal([]byte(s.expand(manifest)), obj)).To(Succeed())
		obj.SetNamespace(s.Name)
		s.Expect(env.Client.Apply(s.t.Context(), client.ApplyConfigurationFromUnstructured(obj), client.FieldOwner(manager), client.ForceOwnership)).To(Succeed())
	}
}

// reconciles waits until count further reconciles have ended, and returns Usher's requests in the namespace during that
// time. It counts the reads of the service account, with which every reconcile starts, so the namespace must hold only
// one Addon.
func (s site) reconciles(count int) cluster.Requests {
	s.t.Helper()
	mark := env.AuditMark()
	var requests cluster.Requests
	s.Eventually(func() int {
		requests = env.Requests(s.t, mark).In(s.Name)
		return len(requests.Where(func(r cluster.Request) bool { return r.Target() == "serviceaccounts/deployer" }))
	}).Should(BeNumerically(">", count))
	return requests
}

func (s site) field(resource, name, jsonPath string) string {
	s.t.Helper()
	value, err := s.Field(resource, name, jsonPath)
	s.Expect(err).NotTo(HaveOccurred())
	return value
}

func (s site) eventuallyField(resource, name, jsonPath string) AsyncAssertion {
	return s.Eventually(s.Field).WithArguments(resource, name, jsonPath)
}

func (s site) uid(resource, name string) string {
	s.t.Helper()
	return s.field(resource, name, ".metadata.uid")
}

func (s site) absent(resource, name string) {
	s.t.Helper()
	_, err := s.Object(resource, name)
	s.Expect(err).To(MatchError(apierrors.IsNotFound, "IsNotFound"))
}

func (s site) inventory(name string) string {
	s.t.Helper()
	return s.field("addon", name, ".status.inventory[*].id")
}

// events returns the Events about Addons as "Reason: message".
func (s site) events() ([]string, error) {
	var list corev1.EventList
	err := env.Client.List(s.t.Context(), &list, client.InNamespace(s.Name), client.MatchingFields{"involvedObject.kind": "Addon"})
	var texts []string
	for _, event := range list.Items {
		texts = append(texts, event.Reason+": "+event.Message)
	}
	return texts, err
}

// publish adds a version of the site's package, and makes it the only version in the site's channel. The package and
// the channel both have the namespace's name.
func (s site) publish(version string, manifests ...string) {
	s.publishVerbatim(version, s.expand(strings.Join(manifests, "\n---\n")))
}

func (s site) publishVerbatim(version, text string) {
	published.Store(path.Join("packages", s.Name, version, "manifest.yaml"), text)
	published.Store(s.Name, fmt.Sprintf("manifests: [{name: %s, version: %s}]", s.Name, version))
}

const fromChannel = "source: {package: {name: NS, channel: NS}}"

func (s site) read(file string) string {
	s.t.Helper()
	text, err := os.ReadFile(file)
	s.Expect(err).NotTo(HaveOccurred())
	return string(text)
}
