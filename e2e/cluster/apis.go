package cluster

import (
	"context"
	"fmt"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/usher-operator/usher/e2e/tools"
	"github.com/usher-operator/usher/internal/platform"
)

// RouteDomain is the domain of the hosts that the stand-in router assigns, which look like NAME-NAMESPACE.apps.example.test.
const RouteDomain = "apps.example.test"

// InstallAPIs serves optional APIs, such as platform.Route, through CRDs that accept any content. Installing Route also
// starts a stand-in for OpenShift's router, which assigns hosts.
func (c *Cluster) InstallAPIs(ctx context.Context, apis ...schema.GroupVersionKind) error {
	installed := false
	for _, api := range apis {
		err := c.Client.Create(ctx, permissiveCRD(api))
		if apierrors.IsAlreadyExists(err) {
			continue
		}
		if err != nil {
			return err
		}
		installed = true
		if api == platform.Route {
			go c.assignRouteHosts(c.life)
		}
	}
	if err := c.AwaitCRDs(ctx); err != nil || !installed || !c.running(tools.ControllerManager) {
		return err
	}
	return c.StartControllers(ctx)
}

// RemoveAPIs undoes InstallAPIs, and waits until the APIs are gone.
func (c *Cluster) RemoveAPIs(ctx context.Context, apis ...schema.GroupVersionKind) error {
	for _, api := range apis {
		err := Await(ctx, func(ctx context.Context) error {
			if err := c.Client.Delete(ctx, permissiveCRD(api)); err != nil {
				return client.IgnoreNotFound(err)
			}
			return fmt.Errorf("%s is still served", api.Kind)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func permissiveCRD(api schema.GroupVersionKind) *apiextensionsv1.CustomResourceDefinition {
	resource, _ := meta.UnsafeGuessKindToResource(api)
	if strings.HasSuffix(resource.Resource, "chs") {
		resource.Resource = strings.TrimSuffix(resource.Resource, "s") + "es"
	}
	scope := apiextensionsv1.NamespaceScoped
	if api.Group == platform.ConsoleLink.Group {
		scope = apiextensionsv1.ClusterScoped
	}
	return &apiextensionsv1.CustomResourceDefinition{
		ObjectMeta: metav1.ObjectMeta{
			Name:        resource.GroupResource().String(),
			Annotations: map[string]string{apiextensionsv1.KubeAPIApprovedAnnotation: "unapproved, a stand-in for tests"},
		},
		Spec: apiextensionsv1.CustomResourceDefinitionSpec{
			Group: api.Group,
			Scope: scope,
			Names: apiextensionsv1.CustomResourceDefinitionNames{Kind: api.Kind, Plural: resource.Resource},
			Versions: []apiextensionsv1.CustomResourceDefinitionVersion{{
				Name: api.Version, Served: true, Storage: true,
				Subresources: &apiextensionsv1.CustomResourceSubresources{Status: &apiextensionsv1.CustomResourceSubresourceStatus{}},
				Schema: &apiextensionsv1.CustomResourceValidation{
					OpenAPIV3Schema: &apiextensionsv1.JSONSchemaProps{Type: "object", XPreserveUnknownFields: new(true)},
				},
			}},
		},
	}
}

// assignRouteHosts runs until the cluster stops or the Route API is removed.
func (c *Cluster) assignRouteHosts(ctx context.Context) {
	_ = wait.PollUntilContextCancel(ctx, PollInterval, true, func(ctx context.Context) (bool, error) {
		routes := &unstructured.UnstructuredList{}
		routes.SetGroupVersionKind(platform.Route)
		// Without a resourceVersion, the API server's watch cache waits for a progress report that an older etcd does not send.
		events, err := c.Client.Watch(ctx, routes, &client.ListOptions{Raw: &metav1.ListOptions{ResourceVersion: "0"}})
		if err != nil {
			crd := permissiveCRD(platform.Route)
			return apierrors.IsNotFound(c.Client.Get(ctx, client.ObjectKeyFromObject(crd), crd)), nil
		}
		defer events.Stop()
		for event := range events.ResultChan() {
			if route, ok := event.Object.(*unstructured.Unstructured); ok {
				c.assignHost(ctx, route)
			}
		}
		return false, nil
	})
}

func (c *Cluster) assignHost(ctx context.Context, route *unstructured.Unstructured) {
	if host, _, _ := unstructured.NestedString(route.Object, "spec", "host"); host != "" {
		return
	}
	patch := fmt.Appendf(nil, `{"metadata":{"resourceVersion":%q},"spec":{"host":"%s-%s.%s"}}`,
		route.GetResourceVersion(), route.GetName(), route.GetNamespace(), RouteDomain)
	// A conflict can be ignored, because the change that caused it brings another event.
	_ = c.Client.Patch(ctx, route, client.RawPatch(types.MergePatchType, patch), client.FieldOwner("router"))
}
