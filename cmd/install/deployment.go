package install

import (
	"fmt"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/usher-operator/usher/certs"
)

const tlsVolume = "tls"

func (o Options) adaptDeployment(deployment *appsv1.Deployment) {
	deployment.Spec.Replicas = &o.Replicas
	pod := &deployment.Spec.Template.Spec
	container := &pod.Containers[0]
	container.Image = o.Image
	container.Args = o.args(container.Args)

	ports := map[string]int32{"webhook": o.Ports.Webhook, "metrics": o.Ports.Metrics, "health": o.Ports.Health}
	for i := range container.Ports {
		container.Ports[i].ContainerPort = ports[container.Ports[i].Name]
	}
	for _, name := range o.ImagePullSecrets {
		pod.ImagePullSecrets = append(pod.ImagePullSecrets, corev1.LocalObjectReference{Name: name})
	}
	if o.Certs == certs.SelfSigned {
		pod.Volumes = slices.DeleteFunc(pod.Volumes, func(volume corev1.Volume) bool { return volume.Name == tlsVolume })
		container.VolumeMounts = slices.DeleteFunc(container.VolumeMounts, func(mount corev1.VolumeMount) bool { return mount.Name == tlsVolume })
	}
	if o.HostNetwork {
		pod.HostNetwork, pod.DNSPolicy = true, corev1.DNSClusterFirstWithHostNet
		// Two pods cannot share a node's ports, so a surge would need a spare node.
		deployment.Spec.Strategy.RollingUpdate = &appsv1.RollingUpdateDeployment{
			MaxSurge: new(intstr.FromInt32(0)), MaxUnavailable: new(intstr.FromInt32(1)),
		}
	}
}

// args fills in the values of the base's arguments and adds the optional ones.
func (o Options) args(args []string) []string {
	values := map[string]string{
		"--kinds":                     strings.Join(o.Kinds, ","),
		"--certs":                     string(o.Certs),
		"--webhook-bind-address":      fmt.Sprintf(":%d", o.Ports.Webhook),
		"--metrics-bind-address":      fmt.Sprintf(":%d", o.Ports.Metrics),
		"--health-probe-bind-address": fmt.Sprintf(":%d", o.Ports.Health),
	}
	for i, arg := range args {
		flag, _, _ := strings.Cut(arg, "=")
		if value, ok := values[flag]; ok {
			args[i] = flag + "=" + value
		}
	}
	if len(o.WatchNamespaces) > 0 {
		args = append(args, "--watch-namespaces="+strings.Join(o.WatchNamespaces, ","))
	}
	// The kubelet expands $(NAME) in arguments, and reads $$ as $.
	for _, flag := range o.RunFlags {
		args = append(args, strings.ReplaceAll(flag, "$", "$$"))
	}
	return args
}
