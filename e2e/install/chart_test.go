package install_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	certutil "k8s.io/client-go/util/cert"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/usher-operator/usher/cmd/install"
	"github.com/usher-operator/usher/e2e/cluster"
	"github.com/usher-operator/usher/e2e/harness"
	"github.com/usher-operator/usher/e2e/operator"
	"github.com/usher-operator/usher/e2e/tools"
)

func helmTemplate(t *testing.T, args ...string) (cluster.Output, error) {
	t.Helper()
	return cluster.Run(env.Command(t.Context(), harness.Tool(t, tools.Helm), append([]string{"template", "usher", inCheckout(t, "charts/usher")}, args...)...))
}

func TestChartAgreesWithTheBundle(t *testing.T) {
	chain, _, err := certutil.GenerateSelfSignedCertKey("usher-webhook.operators.svc", nil, nil)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	ca := filepath.Join(t.TempDir(), "ca.pem")
	NewWithT(t).Expect(os.WriteFile(ca, chain, 0o600)).To(Succeed())
	// The binary's default tag follows the repository's tags, so hold the chart to that of the kustomize base.
	base := must(os.ReadFile(inCheckout(t, "config/manager/deployment.yaml")))(t)
	image := regexp.MustCompile(`image: (\S+)`).FindStringSubmatch(string(base))[1]

	for name, args := range map[string]struct{ chart, bundle string }{
		"defaults": {"-n usher-system", ""},
		"every kind, self-signed": {
			"-n operators --set kinds={addon,jaeger,collector,apicurito},certs.mode=self-signed",
			"-n operators --kinds addon,jaeger,collector,apicurito --certs self-signed",
		},
		"watched namespaces": {
			"-n operators --set watchNamespaces={b,a},certs.mode=self-signed",
			"-n operators --watch-namespaces b,a --certs self-signed",
		},
		"a shard": {
			"-n usher-a --set shard=true,watchNamespaces={a},certs.mode=self-signed",
			"-n usher-a --shard --watch-namespaces a --certs self-signed",
		},
		"own issuer": {
			"-n operators --set kinds={apicurito},certs.issuer.kind=ClusterIssuer,certs.issuer.name=corporate",
			"-n operators --kinds apicurito --issuer ClusterIssuer/corporate",
		},
		"own certificate": {
			"-n operators --set kinds={apicurito},certs.mode=secret --set-file certs.caBundle=" + ca,
			"-n operators --kinds apicurito --certs secret --ca-bundle " + ca,
		},
		"pod settings": {
			"-n operators --set kinds={apicurito},hostNetwork=true,ports.webhook=10260,replicas=3,image.repository=example.com/usher,image.tag=v1" +
				",imagePullSecrets={mirror},extraArgs={--log-level=debug}",
			"-n operators --kinds apicurito --host-network --webhook-port 10260 --replicas 3 --image example.com/usher:v1" +
				" --image-pull-secrets mirror -- --log-level=debug",
		},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			usher := exec.CommandContext(t.Context(), env.Usher.Binary, strings.Fields("manifests --image "+image+" "+args.bundle)...)
			printed := must(install.Parse([]byte(must(cluster.Run(usher))(t).Stdout)))(t)
			// Helm makes the namespace itself, and needs telling to keep the CRDs.
			printed = slices.DeleteFunc(printed, func(obj *unstructured.Unstructured) bool { return obj.GetKind() == "Namespace" })
			for _, obj := range printed {
				if obj.GetKind() == "CustomResourceDefinition" {
					g.Expect(unstructured.SetNestedField(obj.Object, "keep", "metadata", "annotations", "helm.sh/resource-policy")).To(Succeed())
				}
			}
			rendered := must(install.Parse([]byte(must(helmTemplate(t, strings.Fields(args.chart)...))(t).Stdout)))(t)
			g.Expect(rendered.ByName()).To(BeComparableTo(printed.ByName()))
		})
	}
}

func TestChartRefusesMistakes(t *testing.T) {
	for values, message := range map[string]string{
		"kinds={jeager}":                        "kinds",
		"shard=true":                            "give it its own with watchNamespaces",
		"replica=1":                             "replica",
		"kinds={collector},watchNamespaces={a}": "leave one of the two out",
		"certs.mode=secret,certs.caBundle=abc":  "give PEM",
		"ports.health=9443":                     "its own port",
		"extraArgs={--kinds=addon}":             "use the chart's own value",
	} {
		_, err := helmTemplate(t, "--set", values)
		// The error starts with the command line, so look at what follows it.
		NewWithT(t).Expect(err).To(MatchError(MatchRegexp(`(?s)\nError: .*%s`, message)))
	}
}

// predecessorCRD stands for the one that jaeger-operator installed.
const predecessorCRD = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: jaegers.jaegertracing.io}
spec:
  group: jaegertracing.io
  scope: Namespaced
  names: {kind: Jaeger, plural: jaegers}
  versions:
  - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
`

func TestHelmInstallsUpgradesAndLeavesTheCRDs(t *testing.T) {
	t.Parallel()
	g, ctx := harness.Gomega(t), t.Context()
	e := harness.New(t, harness.Options{NoUsher: true, NoControllers: true})
	helm := func(args ...string) {
		t.Helper()
		must(cluster.Run(e.Command(ctx, harness.Tool(t, tools.Helm), append(args, "--namespace=operators")...)))(t)
	}
	chart := inCheckout(t, "charts/usher")
	helm("install", "usher", chart, "--create-namespace", "--set=certs.mode=self-signed,kinds={apicurito}")
	must(e.Apply(ctx, predecessorCRD))(t)
	helm("upgrade", "usher", chart, "--reuse-values", "--set=kinds={jaeger,apicurito}", "--take-ownership", "--force-conflicts")
	e.Usher = must(operator.Attach(ctx, e.Cluster, operator.Options{Binary: env.Usher.Binary, Namespace: "operators"}))(t)
	must(e.Usher.Start(ctx))(t)
	ns := e.Namespace(t)
	ns.MustApply(jaeger)
	ns.WaitExists("deployment", "traces")

	finish := keepSending(t, admissions(e)...)
	helm("upgrade", "usher", chart, "--reuse-values", "--set=kinds={apicurito},resources.limits.memory=1Gi,priorityClassName=high,podLabels.team=a")
	finish()
	var deployment appsv1.Deployment
	g.Expect(e.Client.Get(ctx, client.ObjectKey{Namespace: "operators", Name: operator.DeploymentName}, &deployment)).To(Succeed())
	pod := deployment.Spec.Template
	g.Expect(pod.Labels).To(HaveKeyWithValue("team", "a"))
	g.Expect(pod.Spec.PriorityClassName).To(Equal("high"))
	g.Expect(pod.Spec.Containers[0].Resources.Limits.Memory().String()).To(Equal("1Gi"))
	g.Expect(pod.Spec.Containers[0].Resources.Requests).To(HaveLen(2))

	e.Usher.Stop()
	helm("uninstall", "usher")
	g.Expect(ns.Names("validatingwebhookconfigurations")).To(BeEmpty())
	for _, crd := range []string{"jaegers.jaegertracing.io", "apicuritoes.apicur.io"} {
		g.Expect(ns.MustObject("customresourcedefinitions", crd).GetDeletionTimestamp()).To(BeNil())
	}
	ns.MustObject("jaeger", "traces")
}
