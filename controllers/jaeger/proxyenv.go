package jaeger

import (
	"context"
	"os"
	"regexp"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

// proxyVariables pairs each variable that pods inherit with the one by which an administrator gives them another value.
var proxyVariables = []struct{ name, override string }{
	{"HTTP_PROXY", "JAEGER_POD_HTTP_PROXY"},
	{"HTTPS_PROXY", "JAEGER_POD_HTTPS_PROXY"},
	{"NO_PROXY", "JAEGER_POD_NO_PROXY"},
}

// proxyLogin matches up to the last @, since a password may hold one too. A proxy's address need not have a scheme.
var proxyLogin = regexp.MustCompile(`(?s)^([a-zA-Z0-9]+://)?.*@`)

// loggedLogins holds the names of the variables whose login has been reported as left out.
var loggedLogins sync.Map

// proxyEnv returns Usher's own HTTP proxy variables for the pods to inherit. The Operator Lifecycle Manager and many
// installers set the cluster's proxy only on operators. Usher's login at the proxy is left out, because tenants can
// read the variables of their pods.
func proxyEnv(ctx context.Context) []corev1.EnvVar {
	var env []corev1.EnvVar
	for _, variable := range proxyVariables {
		value, overridden := os.LookupEnv(variable.override)
		if !overridden {
			own := os.Getenv(variable.name)
			if value = proxyLogin.ReplaceAllString(own, "$1"); value != own {
				logLoginLeftOut(ctx, variable.name, variable.override)
			}
		}
		if value != "" {
			env = append(env, corev1.EnvVar{Name: variable.name, Value: value})
		}
	}
	return env
}

func logLoginLeftOut(ctx context.Context, name, override string) {
	if _, logged := loggedLogins.LoadOrStore(name, true); !logged {
		log.FromContext(ctx).Info("Jaeger's pods get the proxy's address without Usher's login: set the override to give them a login of their own", "variable", name, "override", override)
	}
}
