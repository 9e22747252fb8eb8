package cluster

import (
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/usher-operator/usher/e2e/tools"
)

const (
	// Patience is the longest that any wait may last. It is generous, because the machine may be busy.
	Patience = 2 * time.Minute
	// PollInterval is the pause between two looks at the cluster.
	PollInterval = 50 * time.Millisecond
)

// Await polls until check returns nil. If that takes longer than Patience, it returns check's last error.
func Await(ctx context.Context, check func(context.Context) error) error {
	var last error
	err := wait.PollUntilContextTimeout(ctx, PollInterval, Patience, true, func(context.Context) (bool, error) {
		last = check(ctx)
		return last == nil, nil
	})
	if err != nil && last != nil {
		return fmt.Errorf("%w: %w", err, last)
	}
	return err
}

// AwaitCRDs waits until every CRD is established and shows in discovery.
func (c *Cluster) AwaitCRDs(ctx context.Context) error {
	return Await(ctx, func(ctx context.Context) error {
		var crds apiextensionsv1.CustomResourceDefinitionList
		if err := c.Client.List(ctx, &crds); err != nil {
			return err
		}
		for _, crd := range crds.Items {
			if !apihelpers.IsCRDConditionTrue(&crd, apiextensionsv1.Established) {
				return fmt.Errorf("CRD %s is not established", crd.Name)
			}
			kind := schema.GroupKind{Group: crd.Spec.Group, Kind: crd.Spec.Names.Kind}
			if _, err := c.Client.RESTMapper().RESTMapping(kind, crd.Spec.Versions[0].Name); err != nil {
				return err
			}
		}
		return nil
	})
}

// CreateNamespace makes a namespace and, if the controllers run, waits until it can hold pods.
func (c *Cluster) CreateNamespace(ctx context.Context, name string, labels map[string]string) error {
	err := c.Client.Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: labels}})
	if err != nil || !c.running(tools.ControllerManager) {
		return err
	}
	return Await(ctx, func(ctx context.Context) error { return c.hasDefaultAccount(ctx, name) })
}

func (c *Cluster) hasDefaultAccount(ctx context.Context, namespace string) error {
	_, err := c.Clientset.CoreV1().ServiceAccounts(namespace).Get(ctx, "default", metav1.GetOptions{})
	return err
}
