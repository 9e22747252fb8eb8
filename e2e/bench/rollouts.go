package main

import (
	"context"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"
)

// stuckPrefix begins the name of each Jaeger whose pods never become ready.
const stuckPrefix = "stuck"

// completeRollouts reports each new Deployment of a Jaeger as rolled out, with one request. It stands in for the
// controller manager and the kubelet, both while the floor is measured and while Usher runs.
func completeRollouts(ctx context.Context, config *rest.Config) error {
	config = rest.CopyConfig(config)
	config.ContentType = "application/vnd.kubernetes.protobuf"
	clientset, err := kubernetes.NewForConfig(config)
	if err != nil {
		return err
	}
	factory := informers.NewSharedInformerFactoryWithOptions(clientset, 0,
		informers.WithTweakListOptions(func(o *metav1.ListOptions) { o.LabelSelector = "app=jaeger" }))
	_, err = factory.Apps().V1().Deployments().Informer().AddEventHandler(cache.ResourceEventHandlerFuncs{AddFunc: func(item any) {
		added, ok := item.(*appsv1.Deployment)
		if !ok || strings.HasPrefix(added.Name, stuckPrefix) {
			return
		}
		deployment, count := added.DeepCopy(), *added.Spec.Replicas
		deployment.Status = appsv1.DeploymentStatus{
			ObservedGeneration: deployment.Generation, Replicas: count, UpdatedReplicas: count, ReadyReplicas: count, AvailableReplicas: count,
		}
		go func() {
			// The update fails if the Deployment was deleted meanwhile. Any other failure shows as a Jaeger that never runs.
			_, _ = clientset.AppsV1().Deployments(deployment.Namespace).UpdateStatus(ctx, deployment, metav1.UpdateOptions{})
		}()
	}})
	factory.Start(ctx.Done())
	factory.WaitForCacheSync(ctx.Done())
	return err
}
