package v1

import (
	corev1 "k8s.io/api/core/v1"
)

// Common holds the pod settings that may stand at the top of the spec and in each component.
type Common struct {
	// Labels go on workloads and pods. A component's value wins for each key.
	// +optional
	Labels map[string]string `json:"labels,omitempty"`
	// Annotations go on pods. A component's value wins for each key.
	// +optional
	// +nullable
	Annotations map[string]string `json:"annotations,omitempty"`
	// Resources of the container. A component's value wins for each resource.
	// +optional
	// +nullable
	Resources corev1.ResourceRequirements `json:"resources,omitzero"`

	// Volumes is a list as in a Pod. A component's volume wins for each name.
	// +optional
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	Volumes []corev1.Volume `json:"volumes,omitempty"`
	// VolumeMounts of the container. A component's mounts of a volume replace the top-level ones.
	// +optional
	// +listType=atomic
	VolumeMounts []corev1.VolumeMount `json:"volumeMounts,omitempty"`
	// Env is a list of variables as in a container. A component's value wins for each name.
	// +optional
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	Env []corev1.EnvVar `json:"env,omitempty"`
	// EnvFrom adds variables from Secrets and ConfigMaps, the component's last.
	// +optional
	// +listType=atomic
	EnvFrom []corev1.EnvFromSource `json:"envFrom,omitempty"`

	// Affinity is as in a Pod. A component's value replaces the top-level one.
	// +optional
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:validation:Type=object
	// +kubebuilder:pruning:PreserveUnknownFields
	Affinity *corev1.Affinity `json:"affinity,omitempty"`
	// Tolerations of the pod. Both levels apply.
	// +optional
	// +listType=atomic
	Tolerations []corev1.Toleration `json:"tolerations,omitempty"`
	// NodeSelector of the pod. A component's value wins for each key.
	// +optional
	// +nullable
	NodeSelector map[string]string `json:"nodeSelector,omitempty"`
	// PriorityClassName of the pod.
	// +optional
	PriorityClassName string `json:"priorityClassName,omitempty"`

	// SecurityContext of the pod. Fields left out default to the restricted Pod Security level.
	// +optional
	SecurityContext *corev1.PodSecurityContext `json:"securityContext,omitempty"`
	// ContainerSecurityContext of the container. Fields left out default to the restricted Pod Security level.
	// +optional
	ContainerSecurityContext *corev1.SecurityContext `json:"containerSecurityContext,omitempty"`
	// ServiceAccount that the pod runs as. The default is the one made for this Jaeger.
	// +optional
	ServiceAccount string `json:"serviceAccount,omitempty"`

	// ImagePullPolicy is Always, IfNotPresent or Never.
	// +optional
	ImagePullPolicy corev1.PullPolicy `json:"imagePullPolicy,omitempty"`
	// ImagePullSecrets of the pod. Both levels apply.
	// +optional
	// +listType=atomic
	ImagePullSecrets []corev1.LocalObjectReference `json:"imagePullSecrets,omitempty"`
	// LivenessProbe is as in a container, and replaces the default one. Only a long-running component's own value counts.
	// +optional
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:validation:Type=object
	// +kubebuilder:pruning:PreserveUnknownFields
	LivenessProbe *corev1.Probe `json:"livenessProbe,omitempty"`
}
