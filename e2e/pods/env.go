package pods

import (
	"context"
	"fmt"
	"maps"
	"math"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
)

// variables resolves envFrom and env as the kubelet does.
func (c *container) variables(ctx context.Context) (map[string]string, error) {
	variables := map[string]string{}
	for _, from := range c.EnvFrom {
		var data map[string][]byte
		var err error
		if from.SecretRef != nil {
			data, err = c.pod.secret(ctx, from.SecretRef.Name, from.SecretRef.Optional)
		} else {
			data, err = c.pod.configMap(ctx, from.ConfigMapRef.Name, from.ConfigMapRef.Optional)
		}
		if err != nil {
			return nil, err
		}
		for key, value := range data {
			variables[from.Prefix+key] = string(value)
		}
	}
	for _, variable := range c.Env {
		if variable.ValueFrom == nil {
			variables[variable.Name] = expand(variable.Value, variables)
			continue
		}
		value, found, err := c.valueFrom(ctx, variable.ValueFrom)
		if err != nil {
			return nil, fmt.Errorf("variable %s: %w", variable.Name, err)
		}
		if found {
			variables[variable.Name] = value
		}
	}
	return variables, nil
}

func (c *container) valueFrom(ctx context.Context, from *corev1.EnvVarSource) (value string, found bool, err error) {
	var data map[string][]byte
	var key string
	var optional *bool
	switch {
	case from.FieldRef != nil:
		return c.pod.field(from.FieldRef.FieldPath), true, nil
	case from.ResourceFieldRef != nil:
		return c.resource(from.ResourceFieldRef), true, nil
	case from.SecretKeyRef != nil:
		key, optional = from.SecretKeyRef.Key, from.SecretKeyRef.Optional
		data, err = c.pod.secret(ctx, from.SecretKeyRef.Name, optional)
	case from.ConfigMapKeyRef != nil:
		key, optional = from.ConfigMapKeyRef.Key, from.ConfigMapKeyRef.Optional
		data, err = c.pod.configMap(ctx, from.ConfigMapKeyRef.Name, optional)
	}
	content, found := data[key]
	if err == nil && !found && !ptr.Deref(optional, false) {
		err = fmt.Errorf("key %q not found", key)
	}
	return string(content), found, err
}

func (p *livePod) field(path string) string {
	if prefix, key, subscripted := strings.Cut(strings.TrimSuffix(path, "']"), "['"); subscripted {
		return map[string]map[string]string{"metadata.labels": p.Labels, "metadata.annotations": p.Annotations}[prefix][key]
	}
	return map[string]string{
		"metadata.name":           p.Name,
		"metadata.namespace":      p.Namespace,
		"metadata.uid":            string(p.UID),
		"spec.nodeName":           p.Spec.NodeName,
		"spec.serviceAccountName": p.Spec.ServiceAccountName,
		"status.podIP":            p.Status.PodIP,
		"status.podIPs":           p.Status.PodIP,
		"status.hostIP":           p.Status.HostIP,
		"status.hostIPs":          p.Status.HostIP,
	}[path]
}

func (c *container) resource(selector *corev1.ResourceFieldSelector) string {
	side, name, _ := strings.Cut(selector.Resource, ".")
	amount := map[string]corev1.ResourceList{"limits": c.Resources.Limits, "requests": c.Resources.Requests}[side][corev1.ResourceName(name)]
	divisor := 1.0
	if !selector.Divisor.IsZero() {
		divisor = selector.Divisor.AsApproximateFloat64()
	}
	return strconv.FormatFloat(math.Ceil(amount.AsApproximateFloat64()/divisor), 'f', 0, 64)
}

var reference = regexp.MustCompile(`\$\$|\$\([^)]*\)`)

// expand resolves $(NAME) and $$ by Kubernetes' rules: a reference to an unknown variable stays as it is.
func expand(text string, variables map[string]string) string {
	return reference.ReplaceAllStringFunc(text, func(match string) string {
		if match == "$$" {
			return "$"
		}
		if value, known := variables[match[2:len(match)-1]]; known {
			return value
		}
		return match
	})
}

// machineEnv returns the variables that a program gets besides the pod's own. KUBECONFIG holds the pod's service
// account, because the in-cluster token would have to be at a fixed path. The proxy variables name an address that
// refuses connections, which stops HTTP requests to any host that substitution missed.
func (c *container) machineEnv(ctx context.Context) ([]string, error) {
	runner := c.pod.runner
	account, err := runner.cluster.AsServiceAccount(ctx, c.pod.Namespace, c.pod.Spec.ServiceAccountName)
	if err != nil {
		return nil, err
	}
	server, err := url.Parse(account.Config.Host)
	if err != nil {
		return nil, err
	}
	deadProxy := "http://" + runner.nodeIP + ":1"
	return []string{
		"HOME=" + c.pod.dir, "TMPDIR=" + c.pod.dir, "HOSTNAME=" + c.pod.Name, "PATH=/usr/bin:/bin",
		"KUBECONFIG=" + account.Kubeconfig,
		"KUBERNETES_SERVICE_HOST=" + server.Hostname(), "KUBERNETES_SERVICE_PORT=" + server.Port(),
		"HTTP_PROXY=" + deadProxy, "HTTPS_PROXY=" + deadProxy,
	}, nil
}

func (p *livePod) secret(ctx context.Context, name string, optional *bool) (map[string][]byte, error) {
	secret, err := p.runner.cluster.Clientset.CoreV1().Secrets(p.Namespace).Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return nil, unlessOptional(err, optional)
	}
	return secret.Data, nil
}

func (p *livePod) configMap(ctx context.Context, name string, optional *bool) (map[string][]byte, error) {
	configMap, err := p.runner.cluster.Clientset.CoreV1().ConfigMaps(p.Namespace).Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return nil, unlessOptional(err, optional)
	}
	data := map[string][]byte{}
	maps.Copy(data, configMap.BinaryData)
	for key, value := range configMap.Data {
		data[key] = []byte(value)
	}
	return data, nil
}

func unlessOptional(err error, optional *bool) error {
	if apierrors.IsNotFound(err) && ptr.Deref(optional, false) {
		return nil
	}
	return err
}
