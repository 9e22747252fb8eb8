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

// TLSVolume names the volume of the webhook's certificate. With a self-signed certificate, the pod does not have it.
const TLSVolume = "tls"

// PortFlags has, for the name of each container port, the flag of usher run that listens on it.
var PortFlags = map[string]string{
	"webhook": "--webhook-bind-address",
	"metrics": "--metrics-bind-address",
	"health":  "--health-probe-bind-address",
}

func (p Ports) byName() map[string]int32 {
	return map[string]int32{"webhook": p.Webhook, "metrics": p.Metrics, "health": p.Health}
}

func (o Options) adaptDeployment(deployment *appsv1.Deployment) {
	deployment.Spec.Replicas = &o.Replicas
	pod := &deployment.Spec.Template.Spec
	container := &pod.Containers[0]
	container.Image = o.Image
	container.Args = o.args(container.Args)

	ports := o.Ports.byName()
	for i := range container.Ports {
		container.Ports[i].ContainerPort = ports[container.Ports[i].Name]
	}
	for _, name := range o.ImagePullSecrets {
		pod.ImagePullSecrets = append(pod.ImagePullSecrets, corev1.LocalObjectReference{Name: name})
	}
	if o.Certs == certs.SelfSigned {
		pod.Volumes = slices.DeleteFunc(pod.Volumes, func(volume corev1.Volume) bool { return volume.Name == TLSVolume })
		container.VolumeMounts = slices.DeleteFunc(container.VolumeMounts, func(mount corev1.VolumeMount) bool { return mount.Name == TLSVolume })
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
	values := map[string]string{"--kinds": strings.Join(o.Kinds, ","), "--certs": string(o.Certs)}
	for name, port := range o.Ports.byName() {
		values[PortFlags[name]] = fmt.Sprintf(":%d", port)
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
	// The kubelet would expand $(NAME) in an argument. It reads $$ as one $, so doubling keeps the flag as it was typed.
	for _, flag := range o.RunFlags {
		args = append(args, strings.ReplaceAll(flag, "$", "$$"))
	}
	return args
}
