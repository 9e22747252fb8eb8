package install_test

import (
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	certutil "k8s.io/client-go/util/cert"

	"github.com/usher-operator/usher/e2e/harness"
	"github.com/usher-operator/usher/e2e/operator"
)

func TestCertManagerRenewalFailsNoRequest(t *testing.T) {
	g, ctx := harness.Gomega(t), t.Context()
	secondReplica(t)
	before := must(servedCertificates(ctx, env))(t)
	cas := must(publishedCAs(ctx, env))(t)
	finish := keepSending(t, append(admissions(env), handshakes(env))...)

	// Setting this condition is how "cmctl renew" asks cert-manager for a renewal.
	must(env.Kubectl(ctx, "-n", env.Usher.Namespace, "patch", "certificate", "usher-webhook", "--subresource=status", "--type=json",
		`--patch=[{"op":"add","path":"/status/conditions/-","value":{"type":"Issuing","status":"True","reason":"ManuallyTriggered"}}]`))(t)
	g.Eventually(servedCertificates).WithArguments(ctx, env).Should(And(HaveLen(2), HaveEach(Not(BeElementOf(before)))))

	finish()
	g.Expect(publishedCAs(ctx, env)).To(Equal(cas))
}

func TestSelfSignedCARotationFailsNoRequest(t *testing.T) {
	t.Parallel()
	g, ctx := harness.Gomega(t), t.Context()
	e := harness.New(t, harness.Options{NoUsher: true, NoControllers: true})
	e.Usher = must(operator.Install(ctx, e.Cluster, operator.Options{
		Binary: env.Usher.Binary, Kinds: "apicurito", Certs: "self-signed", LeaderElect: true, RunArgs: []string{"--ca-overlap=3s"},
	}))(t)

	// Two replicas that start together must agree on one certificate.
	first := must(e.Usher.Launch())(t)
	must(e.Usher.Start(ctx))(t)
	g.Eventually(first.Ready).Should(BeTrue())
	before := must(servedCertificates(ctx, e))(t)
	g.Expect(before).To(HaveEach(before[0]))
	oldCA := must(publishedCAs(ctx, e))(t)[0]
	finish := keepSending(t, append(admissions(e), handshakes(e))...)

	g.Expect(e.Clientset.CoreV1().Secrets(e.Usher.Namespace).Delete(ctx, operator.SecretName, metav1.DeleteOptions{})).To(Succeed())
	g.Eventually(publishedCAs).WithArguments(ctx, e).Should(ConsistOf(Not(Satisfy(oldCA.Equal))))
	finish()
	after := must(servedCertificates(ctx, e))(t)
	g.Expect(after).To(And(HaveLen(2), HaveEach(after[0]), Not(ContainElement(before[0]))))

	// A GitOps tool that replaces the webhook configuration removes its CA certificates, and Usher must put them back.
	must(e.Kubectl(ctx, "patch", "validatingwebhookconfiguration", "usher-apicurito", "--type=json",
		`--patch=[{"op":"remove","path":"/webhooks/0/clientConfig/caBundle"}]`))(t)
	stored := must(certutil.ParseCertsPEM(must(secretData(ctx, e, "ca.crt"))(t)))(t)
	g.Eventually(publishedCAs).WithArguments(ctx, e).Should(Equal(stored))
	g.Expect(e.Usher.Logs()).NotTo(ContainSubstring("forbidden"))
}

const corporateIssuer = `
apiVersion: cert-manager.io/v1
kind: ClusterIssuer
metadata: {name: root}
spec: {selfSigned: {}}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {name: corporate, namespace: default}
spec: {isCA: true, commonName: corporate, secretName: corporate, issuerRef: {kind: ClusterIssuer, name: root}}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata: {name: corporate, namespace: default}
spec: {ca: {secretName: corporate}}
`

func TestOwnIssuerSignsTheCertificate(t *testing.T) {
	t.Parallel()
	g, ctx := harness.Gomega(t), t.Context()
	e := harness.New(t, harness.Options{NoUsher: true, NoControllers: true, CertManager: true})
	must(e.Apply(ctx, corporateIssuer))(t)
	must(e.Kubectl(ctx, "wait", "--for=condition=Ready", "certificate/corporate", "--timeout=2m"))(t)
	e.Usher = must(operator.Install(ctx, e.Cluster, operator.Options{
		Binary: env.Usher.Binary, Namespace: "default", Kinds: "apicurito", Certs: "cert-manager", ManifestArgs: []string{"--issuer=Issuer/corporate"},
	}))(t)
	must(e.Usher.Start(ctx))(t)

	g.Expect(publishedCAs(ctx, e)).To(ConsistOf(HaveField("Subject.CommonName", "corporate")))
	g.Expect(servedCertificates(ctx, e)).To(HaveLen(1))
}
