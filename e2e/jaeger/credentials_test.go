package jaeger_test

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/usher-operator/usher/e2e/harness"
	"github.com/usher-operator/usher/e2e/pods"
)

func TestAnyPasswordInASecretArrivesIntact(t *testing.T) {
	t.Parallel()
	ns := env.Namespace(t)
	ns.SetPods(pods.Run)
	gw := newGateway(t, ns)
	gw.requireLogin("007", "12345")
	ns.Create(&corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Name: "login"},
		StringData: map[string]string{"ES_USERNAME": "007", "ES_PASSWORD": "12345"},
	})
	ns.MustApply(forNamespace(ns, jaeger("one", onOpenSearch+"\n    secretName: login")))
	ns.WaitReady("jaeger", "one")
	expectRoundTrip(t, ns, "one")

	for _, password := range []string{"#x", "a$$b", "pw$"} {
		t.Logf("with the password %s", password)
		before := ns.Pods("app.kubernetes.io/component=all-in-one")[0].Name
		gw.requireLogin("007", password)
		ns.Patch("secret", "login", fmt.Sprintf(`{"stringData": {"ES_PASSWORD": %q}}`, password))
		ns.WaitGone("pod", before)
		expectRoundTrip(t, ns, "one")
	}
	ns.RunCronJob("one-es-index-cleaner")
}

func TestAnInlinePasswordArrivesIntactAndStaysInSecrets(t *testing.T) {
	t.Parallel()
	g, ns := harness.Gomega(t), env.Namespace(t)
	ns.SetPods(pods.Run)
	const password = "#hunter2${env:HOME}$"
	newGateway(t, ns).requireLogin("007", password)
	output := ns.MustApply(forNamespace(ns, jaeger("one", onOpenSearch+"\n      es.username: '007'\n      es.password: '"+password+"'")))
	ns.WaitReady("jaeger", "one")
	expectRoundTrip(t, ns, "one")
	ns.RunCronJob("one-es-index-cleaner")

	status, err := ns.Field("jaeger", "one", ".status")
	g.Expect(err).NotTo(HaveOccurred())
	public := ns.MustKubectl("get", "configmaps,deployments,cronjobs,events", "-o", "yaml")
	g.Expect(public + status + output.Stderr + env.Usher.Logs()).NotTo(ContainSubstring("hunter2"))
}
