package takeover

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/usher-operator/usher/e2e/cluster"
	"github.com/usher-operator/usher/e2e/harness"
	"github.com/usher-operator/usher/e2e/oldoperator"
	"github.com/usher-operator/usher/e2e/operator"
)

const oldCRD = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: jaegers.jaegertracing.io}
spec:
  group: jaegertracing.io
  names: {kind: Jaeger, listKind: JaegerList, plural: jaegers, singular: jaeger}
  scope: Namespaced
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}}
    schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
`

func TestInstallingUpdatesTheOldCRDInPlaceAndUsherRefusesToRunOnIt(t *testing.T) {
	t.Parallel()
	own := harness.New(t, harness.Options{NoUsher: true, NoControllers: true})
	g, ns := harness.Gomega(t), own.Namespace(t)
	ns.MustApply(oldCRD)
	g.Expect(own.AwaitCRDs(t.Context())).To(Succeed())
	crd := ns.MustObject("customresourcedefinition", "jaegers.jaegertracing.io")
	old, err := oldoperator.Production("shop").Load(t.Context(), own.Client, ns.Name)
	g.Expect(err).NotTo(HaveOccurred())

	output, status := migrate(t, ns, "--apply")
	g.Expect(status).To(Equal(1))
	g.Expect(output.Stdout).To(MatchRegexp(`BLOCKER +CRD jaegers.jaegertracing.io`))
	_, err = cluster.Run(own.Command(t.Context(), env.Usher.Binary, "run", "--kinds=jaeger", "--cert-dir="+t.TempDir(), "--leader-elect=false",
		"--webhook-bind-address=127.0.0.1:19443", "--metrics-bind-address=0", "--health-probe-bind-address=0"))
	g.Expect(err).To(MatchError(And(ContainSubstring("usher manifests | kubectl apply"), ContainSubstring("never delete it"))))

	own.Usher, err = operator.Install(t.Context(), own.Cluster, operator.Options{Kinds: "jaeger"})
	g.Expect(err).NotTo(HaveOccurred())
	_, err = own.Usher.Start(t.Context())
	g.Expect(err).NotTo(HaveOccurred())
	ns.MustApply(manifest("later", "", "{}"))
	ns.WaitExists("deployments.apps", "later")

	g.Expect(ns.MustObject("customresourcedefinition", crd.GetName()).GetUID()).To(Equal(crd.GetUID()))
	for _, before := range append(old.Children, old.Jaeger) {
		g.Expect(ns.MustObject(resourceOf(before), before.GetName()).GetResourceVersion()).To(Equal(before.GetResourceVersion()))
	}
	mustMigrate(t, ns, "shop")
}
