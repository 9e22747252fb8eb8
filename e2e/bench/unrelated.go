package main

import (
	"context"
	"fmt"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// addUnrelated fills the Jaegers' namespace with equal numbers of Secrets, ConfigMaps and Deployments.
func (b *bench) addUnrelated(ctx context.Context, count int) error {
	data := map[string]string{"content": strings.Repeat("x", 2048)}
	return inParallel(ctx, count, 16, func(ctx context.Context, i int) error {
		meta := metav1.ObjectMeta{Namespace: namespace, Name: fmt.Sprintf("unrelated-%d", i)}
		labels := map[string]string{"app": meta.Name}
		objects := []client.Object{
			&corev1.Secret{ObjectMeta: meta, StringData: data},
			&corev1.ConfigMap{ObjectMeta: meta, Data: data},
			&appsv1.Deployment{ObjectMeta: meta, Spec: appsv1.DeploymentSpec{
				Selector: &metav1.LabelSelector{MatchLabels: labels},
				Template: corev1.PodTemplateSpec{
					ObjectMeta: metav1.ObjectMeta{Labels: labels},
					Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "app", Image: "example.com/app"}}},
				},
			}},
		}
		return b.env.Client.Create(ctx, objects[i%len(objects)])
	})
}
