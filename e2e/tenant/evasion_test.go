package tenant_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestATenantCannotAvoidAReviewByMakingAJaegerTooLargeToJudge(t *testing.T) {
	s := newSite(t)
	obj := s.store(jaeger, "ui: {options: {text: "+strings.Repeat("a", 900_000)+"}}")
	s.tenant.Patch("jaeger", obj.GetName(), fmt.Sprintf(`{"metadata": {"annotations": {"padding": %q}}}`, strings.Repeat("b", 200_000)))

	s.Expect(s.editing(obj, "serviceAccount: strong")(s.tenant)).To(MatchError(ContainSubstring("the limit is 1 MiB")))
	shorter := "ui: {options: {text: " + strings.Repeat("a", 890_000) + "}}"
	s.cannot(s.editing(obj, "serviceAccount: strong, "+shorter), "spec.serviceAccount", "create pods")
	s.can(s.editing(obj, shorter))

	s.Eventually(s.warnings).Should(ContainElement(MatchRegexp("^WouldBeRefused: .*the limit is 1 MiB")))
	s.admin.WaitReady("jaeger", obj.GetName())
	s.tenant.Delete("jaeger", obj.GetName())
	s.admin.WaitGone("jaeger", obj.GetName())
}

func TestATenantCannotAvoidAReviewWithAnEmptyOperatorLabel(t *testing.T) {
	s := newSite(t)
	const empty = `metadata: {labels: {jaegertracing.io/operated-by: ""}}`
	obj := s.store(jaeger, "")
	s.cannot(s.patching(obj, "{"+empty+", spec: {serviceAccount: strong}}"), "spec.serviceAccount", "create pods")

	s.tenant.Patch("jaeger", obj.GetName(), `{"metadata": {"labels": {"jaegertracing.io/operated-by": ""}}}`)
	s.cannot(s.editing(obj, "serviceAccount: strong"), "spec.serviceAccount", "create pods")

	fresh := s.object(jaeger, "serviceAccount: strong")
	fresh.SetLabels(map[string]string{"jaegertracing.io/operated-by": ""})
	s.Expect(s.tenant.User.Client.Create(t.Context(), fresh)).To(MatchError(ContainSubstring("may not create pods")))
}

func TestATenantCannotStoreASpecThatExhaustsUsher(t *testing.T) {
	s := newSite(t)
	list := func(count int, format string) string {
		items := make([]string, count)
		for i := range items {
			items[i] = fmt.Sprintf(format, i)
		}
		return strings.Join(items, ",")
	}
	for spec, refusal := range map[string]string{
		"ingress: {hosts: [" + list(40_000, "h%d.example") + "]}":                "spec.ingress.hosts: Forbidden: has 40000 items",
		"allInOne: {options: {collector.tags: '" + list(40_000, "k%d=v") + "'}}": "collector.tags: Forbidden: has 40000 items",
		"volumes: [" + list(25_000, "{name: v%d}") + "]":                         "spec.volumes: Forbidden: has 25000 items",
		"envFrom: [" + list(101, "{secretRef: {name: s%d}}") + "]":               "spec.envFrom: Forbidden: has 101 Secrets",
	} {
		s.Expect(s.creating(jaeger, spec)(s.tenant)).To(MatchError(ContainSubstring(refusal)))
	}
}

func TestATenantCannotClaimAnObjectThroughTheStatus(t *testing.T) {
	s, elsewhere := newSite(t), env.Namespace(t)
	s.admin.Grant("status", rbacv1.Subject{Kind: rbacv1.UserKind, Name: "tenant"},
		rbacv1.PolicyRule{APIGroups: []string{"jaegertracing.io"}, Resources: []string{"jaegers/status"}, Verbs: []string{"get", "patch"}})
	name := s.store(jaeger, "ingress: {enabled: false}").GetName()
	s.admin.WaitReady("jaeger", name)
	forge := func(resource, id string, victim metav1.Object) {
		t.Helper()
		entry := fmt.Sprintf(`{"id": "%s %s %s", "uid": %q, "fields": "forged"}`, id, victim.GetNamespace(), victim.GetName(), victim.GetUID())
		s.tenant.MustKubectl("patch", "jaeger", name, "--subresource=status", "--type=json", `--patch=[{"op": "add", "path": "/status/inventory/-", "value": `+entry+`}]`)
		s.Eventually(s.admin.Field).WithArguments("jaeger", name, ".status.inventory[*].fields").ShouldNot(ContainSubstring("forged"), resource)
	}

	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: "theirs"}}
	elsewhere.Create(secret)
	forge("a stranger's Secret", "v1 Secret", secret)
	s.Expect(elsewhere.MustObject("secret", "theirs").GetDeletionTimestamp()).To(BeNil())

	elsewhere.MustApply("{apiVersion: jaegertracing.io/v1, kind: Jaeger, metadata: {name: neighbour}, spec: {}}")
	elsewhere.WaitReady("jaeger", "neighbour")
	deployment := elsewhere.MustObject("deployment", "neighbour")
	forge("another Jaeger's child", "apps/v1 Deployment", deployment)
	s.Expect(elsewhere.MustObject("deployment", "neighbour").GetUID()).To(Equal(deployment.GetUID()))

	// While a name conflict holds the reconcile back, nothing is pruned and the entry stays listed.
	s.admin.MustKubectl("create", "ingress", name+"-query", "--rule=theirs.example.com/=web:80")
	ingress := s.admin.MustObject("ingress", name+"-query")
	s.tenant.Patch("jaeger", name, `{"spec": {"ingress": {"enabled": true}}}`)
	s.admin.WaitFor("jaeger", name, "Stalled", metav1.ConditionTrue, "NameConflict")
	s.tenant.MustKubectl("patch", "jaeger", name, "--subresource=status", "--type=json", fmt.Sprintf(
		`--patch=[{"op": "add", "path": "/status/inventory/-", "value": {"id": "networking.k8s.io/v1 Ingress %s %s", "uid": %q, "fields": "forged"}}]`,
		s.admin.Name, ingress.GetName(), ingress.GetUID()))
	s.tenant.Patch("jaeger", name, `{"spec": {"ingress": {"hosts": ["mine.example.com"]}}}`)
	s.admin.WaitFor("jaeger", name, "Stalled", metav1.ConditionTrue, "NameConflict")
	s.Expect(s.admin.MustObject("ingress", name+"-query")).To(Equal(ingress))
}

// warnings returns the namespace's warning Events as "Reason: message".
func (s *site) warnings() ([]string, error) {
	events, err := env.Clientset.CoreV1().Events(s.admin.Name).List(s.t.Context(), metav1.ListOptions{FieldSelector: "type=Warning"})
	var texts []string
	for _, event := range events.Items {
		texts = append(texts, event.Reason+": "+event.Message)
	}
	return texts, err
}
