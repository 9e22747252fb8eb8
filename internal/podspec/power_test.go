package podspec_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/usher-operator/usher/internal/podspec"
)

func TestALabelOrAnnotationGrantsPowerByItsKeyAndValue(t *testing.T) {
	for power, entries := range map[podspec.Power][]string{
		podspec.NoPower: {
			"team=shop", "istio.io=a", "notistio.io/rev=a", "istio.io.example.com/rev=a", "prometheus.io/scrape=true",
			"cluster-autoscaler.kubernetes.io/safe-to-evict=true", "service.beta.kubernetes.io/aws-load-balancer-internal=true",
			"networking.gke.io/load-balancer-type=Internal", "sidecar.istio.io/inject=false", "linkerd.io/inject=disabled",
			"istio.io/dataplane-mode=none", "vault.hashicorp.com/agent-inject=False", "instrumentation.opentelemetry.io/inject-go=false",
			"sidecar.istio.io/proxyCPU=100m", "seccomp.security.alpha.kubernetes.io/pod=runtime/default",
		},
		podspec.Privilege: {
			"container.apparmor.security.beta.kubernetes.io/jaeger=unconfined", "container.apparmor.security.beta.kubernetes.io/jaeger=",
			"container.seccomp.security.alpha.kubernetes.io/jaeger=localhost/loose", "k8s.v1.cni.cncf.io/networks=storage",
			"v1.multus-cni.io/default-network=storage", "openshift.io/required-scc=privileged", "io.kubernetes.cri-o.Devices=/dev/fuse",
			"io.katacontainers.config.hypervisor.kernel_params=a", "cni.projectcalico.org/ipAddrs=[]",
		},
		podspec.Identity: {
			"sidecar.istio.io/proxyImage=a", "Sidecar.Istio.IO/proxyImage=a", "sidecar.istio.io/inject=true", "sidecar.istio.io/inject=y",
			"sidecar.istio.io/proxyCPU=1\"\nimage: a", "sidecar.istio.io/interceptionMode=none", "config.linkerd.io/proxy-image=a",
			"vault.hashicorp.com/role=admin", "iam.amazonaws.com/role=admin", "azure.workload.identity/use=true", "aadpodidbinding=admin",
		},
	} {
		for _, entry := range entries {
			key, value, _ := strings.Cut(entry, "=")
			NewWithT(t).Expect(podspec.PowerOf(key, value)).To(Equal(power), entry)
		}
	}
}
