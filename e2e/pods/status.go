package pods

import (
	"context"
	"encoding/json"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

func waiting(reason, message string) corev1.ContainerStatus {
	return corev1.ContainerStatus{State: corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: reason, Message: message}}}
}

func running(ready bool) corev1.ContainerStatus {
	return corev1.ContainerStatus{Ready: ready, State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: metav1.Now()}}}
}

func exited(code int) corev1.ContainerStatus {
	state := &corev1.ContainerStateTerminated{ExitCode: int32(code), Reason: "Completed", FinishedAt: metav1.Now()}
	if code != 0 {
		state.Reason = "Error"
	}
	return corev1.ContainerStatus{State: corev1.ContainerState{Terminated: state}}
}

// uniformStatus is the status of a pod whose containers are all in one state.
func uniformStatus(pod *corev1.Pod, state corev1.ContainerStatus) corev1.PodStatus {
	return podStatus(pod, slices.Repeat([]corev1.ContainerStatus{state}, len(pod.Spec.Containers)))
}

func podStatus(pod *corev1.Pod, containers []corev1.ContainerStatus) corev1.PodStatus {
	status := corev1.PodStatus{PodIP: pod.Status.PodIP, HostIP: pod.Status.HostIP, Phase: phase(containers)}
	ready := corev1.ConditionTrue
	for i, container := range containers {
		container.Name, container.Image = pod.Spec.Containers[i].Name, pod.Spec.Containers[i].Image
		status.ContainerStatuses = append(status.ContainerStatuses, container)
		if !container.Ready {
			ready = corev1.ConditionFalse
		}
	}
	status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: ready, LastTransitionTime: metav1.Now()}}
	return status
}

func phase(containers []corev1.ContainerStatus) corev1.PodPhase {
	result := corev1.PodSucceeded
	for _, container := range containers {
		switch state := container.State; {
		case state.Waiting != nil && container.RestartCount == 0:
			return corev1.PodPending
		case state.Terminated == nil:
			result = corev1.PodRunning
		case state.Terminated.ExitCode != 0 && result != corev1.PodRunning:
			result = corev1.PodFailed
		}
	}
	return result
}

func isReady(pod *corev1.Pod) bool {
	return pod.DeletionTimestamp == nil && slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue
	})
}

// report stores a pod's status, unless the pod is gone.
func (r *Runner) report(ctx context.Context, pod *corev1.Pod, status corev1.PodStatus) error {
	patch, err := json.Marshal(map[string]corev1.PodStatus{"status": status})
	if err != nil {
		return err
	}
	_, err = r.cluster.Clientset.CoreV1().Pods(pod.Namespace).Patch(ctx, pod.Name, types.MergePatchType, patch, metav1.PatchOptions{}, "status")
	return client.IgnoreNotFound(err)
}

// release completes the deletion of a pod whose containers have stopped.
func (r *Runner) release(ctx context.Context, pod *corev1.Pod) error {
	if pod.Spec.NodeName == "" {
		return nil
	}
	err := r.cluster.Client.Delete(ctx, pod.DeepCopy(), client.GracePeriodSeconds(0), client.Preconditions{UID: &pod.UID})
	if apierrors.IsConflict(err) {
		return nil
	}
	return client.IgnoreNotFound(err)
}
