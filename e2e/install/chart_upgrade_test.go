package install_test

import (
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/usher-operator/usher/cmd/install"
	"github.com/usher-operator/usher/e2e/cluster"
	"github.com/usher-operator/usher/e2e/harness"
	"github.com/usher-operator/usher/e2e/operator"
	"github.com/usher-operator/usher/e2e/tools"
)

// podValues sets the released values that shape Usher's pods.
const podValues = `
certs: {mode: self-signed}
image: {repository: example.com/usher, tag: pinned}
imagePullSecrets: [mirror]
replicas: 3
hostNetwork: true
ports: {webhook: 10260, metrics: 10261, health: 10262}
extraArgs: [--log-level=debug]
env: [{name: GOMEMLIMIT, value: 900MiB}]
resources: {limits: {memory: 1Gi}}
nodeSelector: {pool: system}
podLabels: {team: a}
podAnnotations: {example.com/team: a}
affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: rack}]}}
tolerations: [{key: system, operator: Exists}]
priorityClassName: high
`

func expectPodValues(g Gomega, deployment appsv1.Deployment) {
	g.Expect(deployment.Spec.Replicas).To(HaveValue(BeEquivalentTo(3)))
	g.Expect(deployment.Spec.Template).To(And(
		HaveField("Labels", HaveKeyWithValue("team", "a")),
		HaveField("Annotations", HaveKeyWithValue("example.com/team", "a")),
		HaveField("Spec.ImagePullSecrets", ConsistOf(HaveField("Name", "mirror"))),
		HaveField("Spec.HostNetwork", true),
		HaveField("Spec.NodeSelector", HaveKeyWithValue("pool", "system")),
		HaveField("Spec.Affinity.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution", ConsistOf(HaveField("TopologyKey", "rack"))),
		HaveField("Spec.Tolerations", ConsistOf(HaveField("Key", "system"))),
		HaveField("Spec.PriorityClassName", "high"),
	))
	container := deployment.Spec.Template.Spec.Containers[0]
	g.Expect(container.Image).To(Equal("example.com/usher:pinned"))
	g.Expect(container.Args).To(ContainElements("--certs=self-signed", "--log-level=debug",
		"--webhook-bind-address=:10260", "--metrics-bind-address=:10261", "--health-probe-bind-address=:10262"))
	g.Expect(container.Env).To(ContainElement(corev1.EnvVar{Name: "GOMEMLIMIT", Value: "900MiB"}))
	g.Expect(container.Resources.Limits.Memory().String()).To(Equal("1Gi"))
}

func TestUpgradeFromTheReleasedChartKeepsEveryObjectAndValue(t *testing.T) {
	t.Parallel()
	release := must(tools.Release(t.Context()))(t)
	for name, values := range map[string]string{
		"cluster-wide":                  "",
		"a shard in watched namespaces": "shard: true\nwatchNamespaces: [default]\nkinds: [jaeger, apicurito, addon]\n",
	} {
		t.Run(name, func(t *testing.T) {
			g, ctx := harness.Gomega(t), t.Context()
			e := harness.New(t, harness.Options{NoUsher: true, NoControllers: true})
			file := filepath.Join(t.TempDir(), "values.yaml")
			g.Expect(os.WriteFile(file, []byte(podValues+values), 0o600)).To(Succeed())
			runHelm(t, e, "install", "usher", filepath.Join(release.Tree, "charts", "usher"), "--create-namespace", "--values", file)
			objects := must(install.Parse([]byte(runHelm(t, e, "get", "manifest", "usher"))))(t)
			uids := liveUIDs(t, e, objects)
			expectPodValues(g, liveDeployment(t, e))

			// With --reuse-values, Helm ignores the new values.yaml, so the templates must do without the values added since.
			chart := inCheckout(t, "charts/usher")
			runHelm(t, e, "upgrade", "usher", chart, "--reuse-values")
			g.Expect(liveUIDs(t, e, objects)).To(Equal(uids))
			expectPodValues(g, liveDeployment(t, e))

			// The upgraded roles and webhooks must be enough for the new Usher to admit and reconcile a resource.
			e.Usher = must(operator.Attach(ctx, e.Cluster, operator.Options{Binary: env.Usher.Binary, Namespace: "operators"}))(t)
			must(e.Usher.Start(ctx))(t)
			must(e.Apply(ctx, jaeger, "--namespace=default"))(t)
			g.Eventually(e.Client.Get).WithArguments(ctx, client.ObjectKey{Namespace: "default", Name: "traces"}, &appsv1.Deployment{}).Should(Succeed())

			runHelm(t, e, "rollback", "usher")
			g.Expect(liveUIDs(t, e, objects)).To(Equal(uids))
		})
	}
}

// runHelm runs Helm on the release's namespace in a test's own cluster, and returns what it printed.
func runHelm(t *testing.T, e *harness.Env, args ...string) string {
	t.Helper()
	return must(cluster.Run(e.Command(t.Context(), harness.Tool(t, tools.Helm), append(args, "--namespace=operators")...)))(t).Stdout
}

func liveDeployment(t *testing.T, e *harness.Env) appsv1.Deployment {
	t.Helper()
	var deployment appsv1.Deployment
	NewWithT(t).Expect(e.Client.Get(t.Context(), client.ObjectKey{Namespace: "operators", Name: operator.DeploymentName}, &deployment)).To(Succeed())
	return deployment
}

// liveUIDs returns the UID that each of the objects has in the cluster. An object that was made anew has another one.
func liveUIDs(t *testing.T, e *harness.Env, objects install.Bundle) map[string]types.UID {
	t.Helper()
	g := NewWithT(t)
	g.Expect(objects).NotTo(BeEmpty())
	uids := map[string]types.UID{}
	for _, obj := range objects {
		live, key := obj.DeepCopy(), client.ObjectKeyFromObject(obj)
		g.Expect(e.Client.Get(t.Context(), key, live)).To(Succeed())
		uids[obj.GetKind()+"/"+key.String()] = live.GetUID()
	}
	return uids
}
