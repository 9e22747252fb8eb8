package builtin

import (
	"slices"
	"strings"

	"github.com/robfig/cron/v3"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/usher-operator/usher/internal/podspec"
)

func (c *checker) deployment(spec *appsv1.DeploymentSpec) {
	c.workload(spec.Replicas, spec.Selector, &spec.Template, nil)
	c.add(podspec.ValidateStrategy(&spec.Strategy, specPath.Child("strategy"))...)
}

func (c *checker) workload(replicas *int32, selector *metav1.LabelSelector, template *corev1.PodTemplateSpec, claims []corev1.PersistentVolumeClaim) {
	if replicas != nil && *replicas < 0 {
		c.add(field.Invalid(specPath.Child("replicas"), *replicas, "must not be negative"))
	}
	c.selector(selector, template.Labels)
	for i := range claims {
		c.claim(&claims[i].Spec, specPath.Child("volumeClaimTemplates").Index(i).Child("spec"))
	}
	c.template(template, claims, specPath.Child("template"))
	oneOf(c, template.Spec.RestartPolicy, specPath.Child("template", "spec", "restartPolicy"), corev1.RestartPolicyAlways)
}

func (c *checker) selector(given *metav1.LabelSelector, podLabels labels.Set) {
	path := specPath.Child("selector")
	if given == nil || len(given.MatchLabels)+len(given.MatchExpressions) == 0 {
		c.require(false, path, "give matchLabels that repeat the labels of the pod template")
		return
	}
	switch selector, err := metav1.LabelSelectorAsSelector(given); {
	case err != nil:
		c.add(field.Invalid(path, field.OmitValueType{}, err.Error()))
	case !selector.Matches(podLabels) && (len(podLabels) > 0 || !c.partial):
		c.add(field.Invalid(path, selector.String(), "does not match spec.template.metadata.labels, which are {"+podLabels.String()+"}: make the two agree"))
	}
}

func (c *checker) job(spec *batchv1.JobSpec, path *field.Path) {
	c.template(&spec.Template, nil, path.Child("template"))
	policy, at := spec.Template.Spec.RestartPolicy, path.Child("template", "spec", "restartPolicy")
	c.require(policy != "", at, "a Job's pods need Never or OnFailure")
	oneOf(c, policy, at, corev1.RestartPolicyNever, corev1.RestartPolicyOnFailure)
}

func (c *checker) cronJob(spec *batchv1.CronJobSpec) {
	const example = `write five cron fields, such as "0 3 * * *"`
	path := specPath.Child("schedule")
	if strings.Contains(spec.Schedule, "TZ") {
		c.add(field.Invalid(path, spec.Schedule, "move the time zone to spec.timeZone"))
	} else if spec.Schedule == "" {
		c.require(false, path, example)
	} else if _, err := cron.ParseStandard(spec.Schedule); err != nil {
		c.add(field.Invalid(path, spec.Schedule, err.Error()+": "+example))
	}
	oneOf(c, spec.ConcurrencyPolicy, specPath.Child("concurrencyPolicy"), batchv1.AllowConcurrent, batchv1.ForbidConcurrent, batchv1.ReplaceConcurrent)
	c.job(&spec.JobTemplate.Spec, specPath.Child("jobTemplate", "spec"))
}

func (c *checker) template(template *corev1.PodTemplateSpec, claims []corev1.PersistentVolumeClaim, path *field.Path) {
	c.add(checkLabelsAndAnnotations(template.Labels, template.Annotations, path.Child("metadata"))...)
	c.pod(&template.Spec, claims, path.Child("spec"))
}

// pod takes the claims of a StatefulSet, which its containers may mount like volumes.
func (c *checker) pod(pod *corev1.PodSpec, claims []corev1.PersistentVolumeClaim, path *field.Path) {
	c.add(slices.Concat(
		podspec.ValidateVolumes(pod.Volumes, path.Child("volumes")),
		podspec.ValidateLabels(pod.NodeSelector, path.Child("nodeSelector")),
		podspec.ValidateAffinity(pod.Affinity, path.Child("affinity")),
		podspec.ValidateName(pod.ServiceAccountName, path.Child("serviceAccountName")),
	)...)
	volumes := slices.Clone(pod.Volumes)
	for _, claim := range claims {
		volumes = append(volumes, corev1.Volume{Name: claim.Name})
	}
	c.require(len(pod.Containers) > 0, path.Child("containers"), "list at least one container")
	names := map[string]bool{}
	check := func(containers []corev1.Container, list *field.Path) {
		for i := range containers {
			name, at := containers[i].Name, list.Index(i)
			if names[name] {
				c.add(field.Duplicate(at.Child("name"), name))
			}
			names[name] = true
			c.container(&containers[i], volumes, at)
		}
	}
	check(pod.InitContainers, path.Child("initContainers"))
	check(pod.Containers, path.Child("containers"))
}

func (c *checker) container(container *corev1.Container, volumes []corev1.Volume, path *field.Path) {
	if len(validation.IsDNS1123Label(container.Name)) > 0 {
		c.add(field.Invalid(path.Child("name"), container.Name, "use at most 63 lower-case letters, digits and dashes"))
	}
	c.require(container.Image != "", path.Child("image"), "name the container's image")
	oneOf(c, container.ImagePullPolicy, path.Child("imagePullPolicy"), corev1.PullAlways, corev1.PullIfNotPresent, corev1.PullNever)
	for i, port := range container.Ports {
		at := path.Child("ports").Index(i)
		c.port(port.ContainerPort, port.Protocol, at, "containerPort")
		if problems := validation.IsValidPortName(port.Name); port.Name != "" && len(problems) > 0 {
			c.add(field.Invalid(at.Child("name"), port.Name, problems[0]))
		}
	}
	plain := withoutRareFeatures(container)
	c.add(podspec.ValidateEnv(plain.Env, path.Child("env"))...)
	c.add(podspec.ValidateEnvFrom(plain.EnvFrom, path.Child("envFrom"))...)
	if !c.partial {
		c.add(podspec.ValidateResources(plain.Resources, path.Child("resources"))...)
		c.add(podspec.ValidateMounts(plain.VolumeMounts, volumes, path.Child("volumeMounts"))...)
	}
}

// withoutRareFeatures removes what Kubernetes allows and podspec does not, since the pods that Usher designs cannot use it.
func withoutRareFeatures(container *corev1.Container) *corev1.Container {
	plain := container.DeepCopy()
	plain.Resources.Claims = nil
	for i, variable := range plain.Env {
		if from := variable.ValueFrom; from != nil && (from.FileKeyRef != nil || from.ResourceFieldRef != nil) {
			plain.Env[i].ValueFrom = nil
		}
	}
	for i, mount := range plain.VolumeMounts {
		if mode := mount.MountPropagation; mode != nil && *mode == corev1.MountPropagationBidirectional {
			plain.VolumeMounts[i].MountPropagation = nil
		}
	}
	return plain
}
