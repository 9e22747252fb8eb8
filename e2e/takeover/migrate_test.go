package takeover

import (
	"encoding/json"
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
	rbacv1 "k8s.io/api/rbac/v1"

	report "github.com/usher-operator/usher/cmd/migrate"
	"github.com/usher-operator/usher/e2e/harness"
	"github.com/usher-operator/usher/e2e/oldoperator"
	"github.com/usher-operator/usher/e2e/pods"
)

func decodeReport(g Gomega, output string) report.Report {
	var decoded report.Report
	g.Expect(json.Unmarshal([]byte(output), &decoded)).To(Succeed(), output)
	return decoded
}

func subjects(names ...string) OmegaMatcher {
	matchers := make([]any, len(names))
	for i, name := range names {
		matchers[i] = HaveField("Subject", name)
	}
	return ConsistOf(matchers...)
}

func TestTheReportReadsTheClusterAndChangesNothing(t *testing.T) {
	t.Parallel()
	g, ns := harness.Gomega(t), env.Namespace(t)
	old := load(t, ns, oldoperator.Production("report"))

	output := mustMigrate(t, ns, "-o", "json")
	g.Expect(output.Stdout).NotTo(ContainSubstring("s3cret"))
	g.Expect(decodeReport(g, output.Stdout).Jaegers).To(ConsistOf(And(
		HaveField("Verdict", report.Ready),
		HaveField("Operator", oldoperator.Identity),
		HaveField("Restarts", subjects("Deployment report-collector", "Deployment report-query", "DaemonSet report-agent-daemonset")),
		HaveField("UnknownSecretKeys", subjects("report-login/TEAM_NOTE")),
		HaveField("Sidecars", subjects("Deployment "+ns.Name+"/checkout")),
	)))
	g.Expect(ns.MustObject("jaeger", "report").GetResourceVersion()).To(Equal(old.Jaeger.GetResourceVersion()))

	reader := ns.Tenant("reader", rbacv1.PolicyRule{APIGroups: []string{"jaegertracing.io"}, Resources: []string{"jaegers"}, Verbs: []string{"list"}})
	g.Eventually(func() string {
		output, _ := migrate(t, reader)
		return output.Stdout
	}).Should(MatchRegexp(`(?s)Not checked.*Secret \S+/report-login.*old webhooks.* ready`))

	ns.Delete("secret", "report-login")
	output, status := migrate(t, ns, "report")
	g.Expect(status).To(Equal(1))
	g.Expect(output.Stdout).To(MatchRegexp(`BLOCKER +Secret report-login +does not exist`))
}

func TestApplySkipsTheBlockedStopsAtOneThatIsNotReadyAndResumes(t *testing.T) {
	t.Parallel()
	g, ns := harness.Gomega(t), env.Namespace(t)
	ns.MustApply(manifest("a", foreign, "{strategy: production}"))
	load(t, ns, oldoperator.AllInOne("b"))
	load(t, ns, oldoperator.AllInOne("c"))

	ns.SetPods(pods.Hold)
	output, status := migrate(t, ns, "--apply", "--timeout", "1s")
	g.Expect(status).To(Equal(1))
	g.Expect(output.Stderr).To(ContainSubstring("usher migrate --rollback -n %s b", ns.Name))
	g.Expect(ns.Field("jaeger", "c", operatedBy)).To(Equal(oldoperator.Identity))

	ns.SetPods(pods.Pretend)
	output, status = migrate(t, ns, "--apply", "-o", "json")
	g.Expect(status).To(Equal(1))
	g.Expect(output.Stderr).To(MatchRegexp(`(?s)/b: Ready, on Jaeger 2\.12.*/c: handed over.*/c: Ready`))
	g.Expect(decodeReport(g, output.Stdout).Jaegers).To(HaveExactElements(
		HaveField("Verdict", report.Blocked), HaveField("Verdict", report.Migrated), HaveField("Verdict", report.Migrated)))
}

// oldWebhooks returns the old operator's webhook configuration. No server answers it, as is the case once that operator
// has been removed.
func oldWebhooks(namespace, failurePolicy string) string {
	entry := func(name, resource string) string {
		return fmt.Sprintf(`
- name: %s
  admissionReviewVersions: [v1]
  sideEffects: None
  failurePolicy: %s
  clientConfig: {service: {namespace: %[3]s, name: absent}}
  namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %[3]s}}
  rules: [{apiGroups: [jaegertracing.io], apiVersions: [v1], resources: [%s], operations: [CREATE, UPDATE]}]`, name, failurePolicy, namespace, resource)
	}
	const head = "\n---\napiVersion: admissionregistration.k8s.io/v1\nkind: %sWebhookConfiguration\nmetadata: {name: jaeger-operator}\nwebhooks:"
	return fmt.Sprintf(head, "Mutating") + entry("injector.example.com", "others") + entry("mjaeger.kb.io", "jaegers") +
		fmt.Sprintf(head, "Validating") + entry("vjaeger.kb.io", "jaegers")
}

func TestOldWebhooksAreWarnedAboutAndBlockUntilFencedOrRemoved(t *testing.T) {
	t.Parallel()
	g, ns := harness.Gomega(t), env.Namespace(t)
	load(t, ns, oldoperator.AllInOne("dev"))
	tryCreate := func(labels string) (string, error) {
		output, err := ns.Apply(manifest("new", labels, "{}"), "--dry-run=server")
		return output.Stderr, err
	}

	ns.MustApply(oldWebhooks(ns.Name, "Ignore"))
	g.Eventually(tryCreate).WithArguments("").Should(And(ContainSubstring("mjaeger.kb.io"), ContainSubstring("vjaeger.kb.io")))
	g.Expect(env.Usher.Logs()).To(ContainSubstring("mjaeger.kb.io"))
	output, status := migrate(t, ns, "--apply")
	g.Expect(status).To(Equal(1))
	g.Expect(output.Stdout).To(MatchRegexp(`BLOCKER +mjaeger.kb.io .*--old-webhooks fence`))

	ns.MustApply(oldWebhooks(ns.Name, "Fail"))
	mustMigrate(t, ns, "--old-webhooks", "fence")
	g.Eventually(tryCreate).WithArguments("").ShouldNot(ContainSubstring("jaeger.kb.io"))
	g.Eventually(func() error { _, err := tryCreate(foreign); return err }).Should(MatchError(ContainSubstring("mjaeger.kb.io")))
	output, status = migrate(t, ns, "--apply")
	g.Expect(status).To(Equal(2))
	g.Expect(output.Stderr).To(ContainSubstring("--old-webhooks remove"))

	mustMigrate(t, ns, "--old-webhooks", "remove", "--apply")
	g.Expect(ns.Field("mutatingwebhookconfiguration", "jaeger-operator", ".webhooks[*].name")).To(Equal("injector.example.com"))
	g.Expect(ns.Field("jaeger", "dev", operatedBy)).To(Equal("usher"))
}
