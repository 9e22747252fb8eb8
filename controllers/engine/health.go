package engine

import (
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	kstatus "sigs.k8s.io/cli-utils/pkg/kstatus/status"

	"github.com/usher-operator/usher/internal/platform"
)

// health has no progress counts, so that a rollout costs one pass and one status write, not one per pod.
type health struct {
	ready bool
	// finished is true for a Job that has succeeded.
	finished bool
	// failure says why the object will not become ready by itself.
	failure string
}

// readyOnceStored has the kinds with no status worth waiting for. Only their metadata is read.
var readyOnceStored = map[schema.GroupKind]bool{
	configMapKind:                    true,
	secretKind:                       true,
	serviceAccountKind:               true,
	clusterRoleKind:                  true,
	roleBindingKind:                  true,
	clusterRoleBindingKind:           true,
	{Group: rbacGroup, Kind: "Role"}: true,

	{Group: "batch", Kind: "CronJob"}:                       true,
	{Group: "autoscaling", Kind: "HorizontalPodAutoscaler"}: true,
	{Group: "networking.k8s.io", Kind: "Ingress"}:           true,
	platform.ConsoleLink.GroupKind():                        true,
	platform.HTTPRoute.GroupKind():                          true,
	platform.ServiceMonitor.GroupKind():                     true,
}

// healthOf follows kstatus, except for the kinds where that says ready too early.
func healthOf(kind schema.GroupKind, obj *unstructured.Unstructured) health {
	switch kind {
	case deploymentKind:
		return rolloutHealth(obj)
	case platform.Route.GroupKind():
		host, _, _ := unstructured.NestedString(obj.Object, "spec", "host")
		return health{ready: host != ""}
	case platform.Elasticsearch.GroupKind():
		colour, _, _ := unstructured.NestedString(obj.Object, "status", "cluster", "status")
		return health{ready: colour == "green" || colour == "yellow"}
	}

	result, err := kstatus.Compute(obj)
	if err != nil {
		return health{failure: fmt.Sprintf("its status cannot be read: %v", err)}
	}
	state := health{ready: result.Status == kstatus.CurrentStatus}
	if result.Status == kstatus.FailedStatus {
		state.failure = result.Message
	}
	if kind == jobKind {
		state.finished = conditionOf(obj, "Complete").Status == "True"
	}
	return state
}

// rolloutHealth judges as kubectl rollout status does. Unlike kstatus, it also
// reports pods that cannot be created, such as for a quota or Pod Security.
func rolloutHealth(obj *unstructured.Unstructured) health {
	count := func(name string) int64 {
		value, _, _ := unstructured.NestedInt64(obj.Object, "status", name)
		return value
	}
	if count("observedGeneration") < obj.GetGeneration() {
		return health{}
	}
	wanted, _, _ := unstructured.NestedInt64(obj.Object, "spec", "replicas")
	updated := count("updatedReplicas")
	if updated >= wanted && count("replicas") == updated && count("availableReplicas") >= updated {
		return health{ready: true}
	}
	if condition := conditionOf(obj, "ReplicaFailure"); condition.Status == "True" {
		return health{failure: condition.Message}
	}
	if condition := conditionOf(obj, "Progressing"); condition.Reason == "ProgressDeadlineExceeded" {
		return health{failure: "its pods did not become ready within the progress deadline"}
	}
	return health{}
}

func conditionOf(obj *unstructured.Unstructured, conditionType string) kstatus.BasicCondition {
	if parsed, err := kstatus.GetObjectWithConditions(obj.Object); err == nil {
		for _, condition := range parsed.Status.Conditions {
			if condition.Type == conditionType {
				return condition
			}
		}
	}
	return kstatus.BasicCondition{}
}
