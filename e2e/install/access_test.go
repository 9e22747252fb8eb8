package install_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	authorizationv1 "k8s.io/api/authorization/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/usher-operator/usher/e2e/harness"
	"github.com/usher-operator/usher/e2e/operator"
)

// may reports whether a user has a right, as "kubectl auth can-i" does. The resource is written like
// "jaegers.jaegertracing.io".
func may(t *testing.T, e *harness.Env, user, verb, resource, namespace string) bool {
	t.Helper()
	target := schema.ParseGroupResource(resource)
	review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
		User:               user,
		ResourceAttributes: &authorizationv1.ResourceAttributes{Verb: verb, Group: target.Group, Resource: target.Resource, Namespace: namespace},
	}}
	return must(e.Clientset.AuthorizationV1().SubjectAccessReviews().Create(t.Context(), review, metav1.CreateOptions{}))(t).Status.Allowed
}

func TestBuiltInRolesCoverUshersKinds(t *testing.T) {
	g := harness.Gomega(t)
	for role, writes := range map[string]bool{"view": false, "edit": true, "admin": true} {
		user := "holder-of-" + role
		must(env.Kubectl(t.Context(), "create", "clusterrolebinding", user, "--clusterrole="+role, "--user="+user))(t)
		for _, resource := range []string{"jaegers.jaegertracing.io", "apicuritoes.apicur.io"} {
			g.Eventually(may).WithArguments(t, env, user, "list", resource, "default").Should(BeTrue(), "%s lists %s", role, resource)
			g.Eventually(may).WithArguments(t, env, user, "create", resource, "default").Should(Equal(writes), "%s creates %s", role, resource)
		}
		g.Eventually(may).WithArguments(t, env, user, "list", "collectors.core.opni.io", "").Should(BeTrue())
		g.Expect(may(t, env, user, "create", "collectors.core.opni.io", "")).To(BeFalse(), role)
	}
}

func TestLendingPodRightsNeedsTheRightToCreatePods(t *testing.T) {
	g, ns := harness.Gomega(t), env.Namespace(t)
	jaegers := rbacv1.PolicyRule{APIGroups: []string{"jaegertracing.io"}, Resources: []string{"jaegers"}, Verbs: []string{"get", "create", "patch"}}
	pods := rbacv1.PolicyRule{APIGroups: []string{""}, Resources: []string{"pods"}, Verbs: []string{"create"}}
	limited, trusted := ns.Tenant("limited", jaegers), ns.Tenant("trusted", jaegers, pods)
	withAccount := strings.Replace(jaeger, "spec: {}", "spec: {serviceAccount: deployer}", 1)

	g.Eventually(func() error { _, err := limited.Apply(jaeger); return err }).Should(Succeed())
	_, err := limited.Apply(withAccount)
	g.Expect(err).To(MatchError(And(ContainSubstring("spec.serviceAccount"), ContainSubstring(`"limited" may not create pods`))))

	g.Eventually(func() error { _, err := trusted.Apply(withAccount); return err }).Should(Succeed())
	// A user may make a harmless change, even though someone else has set a field that this user could not.
	limited.Patch("jaeger", "traces", `{"spec":{"storage":{"options":{"memory":{"max-traces":5}}}}}`)
}

func TestWatchedNamespacesWorkUnderRoles(t *testing.T) {
	t.Parallel()
	g, ctx := harness.Gomega(t), t.Context()
	e := harness.New(t, harness.Options{NoUsher: true})
	first, second, other := e.Namespace(t), e.Namespace(t), e.Namespace(t)
	e.Usher = must(operator.Install(ctx, e.Cluster, operator.Options{
		Binary: env.Usher.Binary, Namespace: "operators", Certs: "self-signed", LeaderElect: true,
		ManifestArgs: []string{"--watch-namespaces=" + first.Name + "," + second.Name},
	}))(t)
	must(e.Usher.Start(ctx))(t)

	mistaken := strings.Replace(jaeger, "spec: {}", "spec: {strategy: prodution}", 1)
	other.MustApply(mistaken)
	_, err := first.Apply(mistaken)
	g.Expect(err).To(MatchError(ContainSubstring("spec.strategy")))
	first.MustApply(jaeger)
	second.MustApply(apicurito)
	first.WaitReady("jaeger", "traces")
	second.WaitReady("apicurito", "editor")

	g.Expect(other.Field("jaeger", "traces", ".status")).To(BeEmpty())
	for _, resource := range []string{"secrets", "deployments.apps", "jaegers.jaegertracing.io"} {
		g.Expect(may(t, e, e.Usher.User, "list", resource, other.Name)).To(BeFalse(), resource)
	}
	g.Expect(e.Usher.Logs()).NotTo(ContainSubstring("forbidden"))
}
