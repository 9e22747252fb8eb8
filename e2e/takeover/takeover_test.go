package takeover

import (
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/usher-operator/usher/e2e/harness"
	"github.com/usher-operator/usher/e2e/oldoperator"
	"github.com/usher-operator/usher/e2e/pods"
)

const foreign = "jaegertracing.io/operated-by: " + oldoperator.Identity

// $USHER_RECORDINGS may name a folder of further installations, each an export of a Jaeger and its children.
func TestAnInstallationIsLeftAloneAndThenTakenOverInPlace(t *testing.T) {
	t.Parallel()
	installations := map[string]*oldoperator.Installation{
		"all-in-one with a pinned image and a changed label": oldoperator.AllInOne("dev"),
		"production with rollover and agents":                oldoperator.Production("shop"),
		"streaming on Cassandra":                             oldoperator.Streaming("bus"),
		"provisioned Elasticsearch":                          oldoperator.Provisioned("logs"),
	}
	if folder := os.Getenv("USHER_RECORDINGS"); folder != "" {
		g := NewWithT(t)
		files, err := filepath.Glob(filepath.Join(folder, "*.yaml"))
		g.Expect(files, err).NotTo(BeEmpty())
		for _, file := range files {
			export, err := os.ReadFile(file)
			g.Expect(err).NotTo(HaveOccurred())
			installations[filepath.Base(file)], err = oldoperator.Read(export)
			g.Expect(err).NotTo(HaveOccurred())
		}
	}
	for name, installation := range installations {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			takeOver(t, installation)
		})
	}
}

func TestOldCollectorsServeUntilTheNewOnesAreReady(t *testing.T) {
	t.Parallel()
	g, ns := harness.Gomega(t), env.Namespace(t)
	load(t, ns, oldoperator.Production("shop"))
	images := func() []string {
		var images []string
		for _, pod := range ns.Pods("app.kubernetes.io/component=collector") {
			images = append(images, pod.Spec.Containers[0].Image)
		}
		return images
	}

	ns.SetPods(pods.Hold)
	ns.Patch("jaeger", "shop", oldoperator.Handover)
	g.Eventually(images).Should(ContainElement(HaveSuffix("jaeger:2.12.0")))
	g.Consistently(ns.Field).WithArguments("deployments.apps", "shop-collector", ".status.readyReplicas").Should(Equal("3"))
	g.Expect(ns.Field("jaeger", "shop", ".status.phase")).NotTo(Equal("Failed"))

	ns.SetPods(pods.Pretend)
	ns.WaitReady("jaeger", "shop")
	g.Expect(images()).To(And(HaveLen(3), HaveEach(HaveSuffix("jaeger:2.12.0"))))
}

func TestAChosenRecreateIsKeptAndUnneededChildrenGo(t *testing.T) {
	t.Parallel()
	g, ns := harness.Gomega(t), env.Namespace(t)
	installation := oldoperator.Production("shop")
	g.Expect(unstructured.SetNestedField(installation.Jaeger.Object, "Recreate", "spec", "collector", "strategy", "type")).To(Succeed())
	load(t, ns, installation)

	ns.Patch("jaeger", "shop", `{"spec": {"agent": null, "ingress": {"enabled": false}, "storage": {"esIndexCleaner": {"enabled": false}}}}`)
	ns.Patch("jaeger", "shop", oldoperator.Handover)
	ns.WaitReady("jaeger", "shop")

	g.Expect(ns.Field("deployments.apps", "shop-collector", ".spec.strategy.type")).To(Equal("Recreate"))
	ns.WaitGone("daemonsets.apps", "shop-agent-daemonset")
	ns.WaitGone("ingresses.networking.k8s.io", "shop-query")
	ns.WaitGone("cronjobs.batch", "shop-es-index-cleaner")
}

func TestAnotherOperatorsJaegerIsOnlyWarnedAboutButCannotBeHandedOverWhileInvalid(t *testing.T) {
	t.Parallel()
	g, ns := harness.Gomega(t), env.Namespace(t)
	const spec = `{"storage":{"esRollover":{"readTTL":"7d"}},"strategy":"prodution"}`
	g.Expect(ns.MustApply(manifest("a", foreign, spec)).Stderr).To(And(ContainSubstring("Warning"), ContainSubstring("usher migrate")))
	g.Expect(text(ns.MustObject("jaeger", "a"), "spec")).To(Equal(spec))

	for _, label := range []string{"jaegertracing.io/operated-by=usher", "jaegertracing.io/operated-by-"} {
		_, err := ns.Kubectl("label", "--overwrite", "jaeger", "a", label)
		g.Expect(err).To(MatchError(ContainSubstring("spec.strategy")))
	}
	output, status := migrate(t, ns, "--apply")
	g.Expect(status).To(Equal(1))
	g.Expect(output.Stdout).To(MatchRegexp(`BLOCKER +spec.strategy .*"production"`))
	g.Expect(ns.Field("jaeger", "a", operatedBy)).To(Equal(oldoperator.Identity))
}
