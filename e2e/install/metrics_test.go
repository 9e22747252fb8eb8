package install_test

import (
	"io"
	"net/http"
	"os"
	"regexp"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/usher-operator/usher/e2e/harness"
)

// alertedMetrics lists the metrics that the example alerts read.
func alertedMetrics(t *testing.T) []string {
	t.Helper()
	alerts := must(os.ReadFile(inCheckout(t, "config/monitoring/alerts.yaml")))(t)
	names := regexp.MustCompile(`usher_\w+`).FindAllString(string(alerts), -1)
	NewWithT(t).Expect(names).NotTo(BeEmpty())
	return names
}

func TestMetricsNeedTheReaderRole(t *testing.T) {
	g, ns, ctx := harness.Gomega(t), env.Namespace(t), t.Context()
	ns.MustApply(apicurito)
	ns.WaitReady("apicurito", "editor")
	ns.MustKubectl("create", "clusterrolebinding", ns.Name, "--clusterrole=usher-metrics-reader", "--serviceaccount="+ns.Name+":prometheus")
	token := func(account string) string {
		ns.Create(&corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Name: account}})
		return "Bearer " + must(env.AsServiceAccount(ctx, ns.Name, account))(t).Config.BearerToken
	}
	scraper := &http.Client{Transport: &http.Transport{TLSClientConfig: must(trustingConfig(ctx, env))(t), DisableKeepAlives: true}}
	scrape := func(authorization string) (int, string) {
		request := must(http.NewRequestWithContext(ctx, http.MethodGet, "https://"+env.Usher.Replicas()[0].MetricsAddress+"/metrics", nil))(t)
		request.Header.Set("Authorization", authorization)
		response, err := scraper.Do(request)
		g.Expect(err).NotTo(HaveOccurred())
		defer response.Body.Close()
		return response.StatusCode, string(must(io.ReadAll(response.Body))(t))
	}

	status, _ := scrape("")
	g.Expect(status).To(Equal(http.StatusUnauthorized))
	status, _ = scrape("Bearer expired")
	g.Expect(status).To(Equal(http.StatusUnauthorized))
	status, _ = scrape(token("bystander"))
	g.Expect(status).To(Equal(http.StatusForbidden))
	status, metrics := scrape(token("prometheus"))
	g.Expect(status).To(Equal(http.StatusOK))
	for _, name := range alertedMetrics(t) {
		g.Expect(metrics).To(MatchRegexp(`(?m)^%s[{ ]`, name))
	}
}
