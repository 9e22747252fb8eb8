package install_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/usher-operator/usher/e2e/harness"
	"github.com/usher-operator/usher/e2e/operator"
	"github.com/usher-operator/usher/internal/platform"
)

func TestKustomizeInstallsAndUninstallingBlocksNoNamespace(t *testing.T) {
	t.Parallel()
	g, ctx := harness.Gomega(t), t.Context()
	e := harness.New(t, harness.Options{NoUsher: true, CertManager: true})
	g.Expect(e.InstallAPIs(ctx, platform.Route, platform.ConsoleLink)).To(Succeed())
	g.Expect(e.CreateNamespace(ctx, operator.DefaultNamespace, map[string]string{"pod-security.kubernetes.io/warn": "restricted"})).To(Succeed())
	base := inCheckout(t, "config/default")
	g.Expect(must(e.Kubectl(ctx, "apply", "-k", base))(t).Stderr).NotTo(ContainSubstring("PodSecurity"))
	e.Usher = must(operator.Attach(ctx, e.Cluster, operator.Options{Binary: env.Usher.Binary}))(t)
	must(e.Usher.Start(ctx))(t)

	// On OpenShift an Apicurito has ConsoleLinks, which are outside any namespace.
	plain, linked := e.Namespace(t), e.Namespace(t)
	plain.MustApply(strings.Replace(jaeger, "spec: {}", "spec: {ingress: {enabled: false}}", 1))
	linked.MustApply(apicurito)
	plain.WaitReady("jaeger", "traces")
	linked.WaitReady("apicurito", "editor")

	e.Usher.Stop()
	must(e.Kubectl(ctx, "delete", "-k", base, "--selector=app.kubernetes.io/name=usher"))(t)
	g.Expect(plain.Names("validatingwebhookconfigurations")).To(BeEmpty())
	plain.MustObject("jaeger", "traces")
	plain.MustObject("deployment", "traces")

	plain.Delete("namespace", plain.Name)
	linked.Delete("namespace", linked.Name)
	plain.WaitGone("namespace", plain.Name)
	g.Eventually(linked.Field).WithArguments("apicurito", "editor", ".metadata.deletionTimestamp").ShouldNot(BeEmpty())

	// The namespace is stuck. These are the steps that docs/install.md gives for freeing it.
	g.Expect(linked.Field("apicurito", "editor", ".status.inventory")).To(ContainSubstring("ConsoleLink"))
	linked.MustKubectl("patch", "apicurito", "editor", "--type=merge", `--patch={"metadata":{"finalizers":null}}`)
	linked.WaitGone("namespace", linked.Name)
}
