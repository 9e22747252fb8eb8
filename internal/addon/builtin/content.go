package builtin

import (
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/usher-operator/usher/internal/suggest"
)

var specPath = field.NewPath("spec")

// checker collects the errors in one object.
type checker struct {
	errs field.ErrorList
	// partial is true if the manifest may be only a part of an object that exists.
	partial bool
}

// CheckContent checks a pointer to one of the commonly applied Go types of k8s.io/api. It passes any other.
// With partial, a required field may be missing.
func CheckContent(object any, partial bool) field.ErrorList {
	c := &checker{partial: partial}
	switch object := object.(type) {
	case *corev1.Pod:
		c.pod(&object.Spec, nil, specPath)
	case *appsv1.Deployment:
		c.deployment(&object.Spec)
	case *appsv1.StatefulSet:
		c.workload(object.Spec.Replicas, object.Spec.Selector, &object.Spec.Template, object.Spec.VolumeClaimTemplates)
	case *appsv1.DaemonSet:
		c.workload(nil, object.Spec.Selector, &object.Spec.Template, nil)
	case *appsv1.ReplicaSet:
		c.workload(object.Spec.Replicas, object.Spec.Selector, &object.Spec.Template, nil)
	case *batchv1.Job:
		c.job(&object.Spec, specPath)
	case *batchv1.CronJob:
		c.cronJob(&object.Spec)
	case *corev1.Service:
		c.service(&object.Spec)
	case *networkingv1.Ingress:
		c.ingress(&object.Spec)
	case *corev1.ConfigMap:
		c.size(dataSize(c, "data", object.Data) + dataSize(c, "binaryData", object.BinaryData))
	case *corev1.Secret:
		c.size(max(dataSize(c, "data", object.Data), dataSize(c, "stringData", object.StringData)))
	case *corev1.PersistentVolumeClaim:
		c.claim(&object.Spec, specPath)
	case *rbacv1.Role:
		c.rules(object.Rules)
	case *rbacv1.ClusterRole:
		c.rules(object.Rules)
	case *rbacv1.RoleBinding:
		c.binding(object.RoleRef, object.Subjects, "Role", "ClusterRole")
	case *rbacv1.ClusterRoleBinding:
		c.binding(object.RoleRef, object.Subjects, "ClusterRole")
	case *policyv1.PodDisruptionBudget:
		if object.Spec.MinAvailable != nil && object.Spec.MaxUnavailable != nil {
			c.add(field.Forbidden(specPath.Child("maxUnavailable"), "excludes minAvailable: remove one"))
		}
	case *autoscalingv2.HorizontalPodAutoscaler:
		c.autoscaler(&object.Spec)
	}
	return c.errs
}

func (c *checker) add(errs ...*field.Error) {
	c.errs = append(c.errs, errs...)
}

func (c *checker) require(given bool, path *field.Path, fix string) {
	if !given && !c.partial {
		c.add(field.Required(path, fix))
	}
}

// oneOf passes the empty word, which the API server defaults.
func oneOf[W ~string](c *checker, word W, path *field.Path, known ...W) {
	if word != "" && !slices.Contains(known, word) {
		c.add(field.Invalid(path, string(word), suggest.OneOf(string(word), known)))
	}
}

// dataSize checks the keys of a ConfigMap or a Secret, and returns the size of their values.
func dataSize[V string | []byte](c *checker, name string, data map[string]V) (size int) {
	for _, key := range slices.Sorted(maps.Keys(data)) {
		if len(validation.IsConfigMapKey(key)) > 0 {
			c.add(field.Invalid(field.NewPath(name).Key(key), key, "a key is a file name: use letters, digits, dashes, dots and underscores"))
		}
		size += len(data[key])
	}
	return size
}

func (c *checker) size(bytes int) {
	if bytes > corev1.MaxSecretSize {
		c.add(field.Forbidden(field.NewPath("data"), "is past Kubernetes' limit of 1 MiB: split it"))
	}
}

func (c *checker) claim(spec *corev1.PersistentVolumeClaimSpec, path *field.Path) {
	c.require(len(spec.AccessModes) > 0, path.Child("accessModes"), "give a mode, such as ReadWriteOnce")
	for i, mode := range spec.AccessModes {
		oneOf(c, mode, path.Child("accessModes").Index(i), corev1.ReadWriteOnce, corev1.ReadOnlyMany, corev1.ReadWriteMany, corev1.ReadWriteOncePod)
	}
	c.require(spec.Resources.Requests.Storage().Sign() > 0, path.Child("resources", "requests", "storage"), "give a size, such as 10Gi")
}

func (c *checker) rules(rules []rbacv1.PolicyRule) {
	for i, rule := range rules {
		at := field.NewPath("rules").Index(i)
		c.require(len(rule.Verbs) > 0, at.Child("verbs"), "list the verbs, such as get")
		if len(rule.NonResourceURLs) == 0 {
			c.require(len(rule.APIGroups) > 0, at.Child("apiGroups"), `list the groups; the core group is ""`)
			c.require(len(rule.Resources) > 0, at.Child("resources"), "list the resources, such as pods")
		}
	}
}

func (c *checker) binding(role rbacv1.RoleRef, subjects []rbacv1.Subject, roleKinds ...string) {
	at := field.NewPath("roleRef")
	c.require(role.Kind != "" && role.Name != "", at, "give the role's kind and name")
	oneOf(c, role.Kind, at.Child("kind"), roleKinds...)
	oneOf(c, role.APIGroup, at.Child("apiGroup"), rbacv1.GroupName)
	for i, subject := range subjects {
		at := field.NewPath("subjects").Index(i)
		c.require(subject.Kind != "" && subject.Name != "", at, "give the subject's kind and name")
		oneOf(c, subject.Kind, at.Child("kind"), rbacv1.ServiceAccountKind, rbacv1.UserKind, rbacv1.GroupKind)
		if subject.Kind == rbacv1.ServiceAccountKind && subject.APIGroup != "" {
			c.add(field.Invalid(at.Child("apiGroup"), subject.APIGroup, "a ServiceAccount is in the core group: remove it"))
		}
	}
}

func (c *checker) autoscaler(spec *autoscalingv2.HorizontalPodAutoscalerSpec) {
	c.require(spec.ScaleTargetRef.Kind != "" && spec.ScaleTargetRef.Name != "", specPath.Child("scaleTargetRef"), "give the workload's kind and name")
	c.require(spec.MaxReplicas > 0, specPath.Child("maxReplicas"), "give the largest number of pods")
	if spec.MinReplicas != nil && spec.MaxReplicas > 0 && *spec.MinReplicas > spec.MaxReplicas {
		c.add(field.Invalid(specPath.Child("minReplicas"), *spec.MinReplicas, "is above maxReplicas: lower it"))
	}
}
