package jaeger

import (
	"os"
	"testing"

	. "github.com/onsi/gomega"
)

func TestPodsInheritTheProxyWithoutUshersLogin(t *testing.T) {
	for name, tc := range map[string]struct{ own, pods map[string]string }{
		"no proxy": {nil, map[string]string{}},
		"no login": {
			map[string]string{"HTTP_PROXY": "http://proxy:3128", "NO_PROXY": ".svc,10.0.0.0/8"},
			map[string]string{"HTTP_PROXY": "http://proxy:3128", "NO_PROXY": ".svc,10.0.0.0/8"},
		},
		"a login, with and without a scheme": {
			map[string]string{"HTTP_PROXY": "usher:hunter2@proxy:3128", "HTTPS_PROXY": "socks5://token@proxy:1080"},
			map[string]string{"HTTP_PROXY": "proxy:3128", "HTTPS_PROXY": "socks5://proxy:1080"},
		},
		"a password that is not escaped": {
			map[string]string{"HTTP_PROXY": "usher:a://b@proxy", "HTTPS_PROXY": "http://usher:a@b/c#d@proxy"},
			map[string]string{"HTTP_PROXY": "proxy", "HTTPS_PROXY": "http://proxy"},
		},
		"a login for the pods": {
			map[string]string{"HTTPS_PROXY": "http://usher:hunter2@proxy", "JAEGER_POD_HTTPS_PROXY": "http://pods:shared@proxy"},
			map[string]string{"HTTPS_PROXY": "http://pods:shared@proxy"},
		},
		"no proxy for the pods": {map[string]string{"HTTPS_PROXY": "http://proxy", "JAEGER_POD_HTTPS_PROXY": ""}, map[string]string{}},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			for _, variable := range proxyVariables {
				t.Setenv(variable.name, "")
				t.Setenv(variable.override, "") // This has it restored afterwards.
				g.Expect(os.Unsetenv(variable.override)).To(Succeed())
			}
			for name, value := range tc.own {
				t.Setenv(name, value)
			}
			got := map[string]string{}
			for _, variable := range proxyEnv(t.Context()) {
				got[variable.Name] = variable.Value
			}
			g.Expect(got).To(Equal(tc.pods))
		})
	}
}
