// Package kube is a thin client for objects of any kind, whole or as metadata only.
// It never caches, and every call is exactly one request.
package kube

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"
)

// Client acts as one identity.
type Client struct {
	config   *rest.Config
	mapper   meta.RESTMapper
	dynamic  dynamic.Interface
	metadata metadata.Interface
}

// NewClient returns a client that acts as config says.
func NewClient(config *rest.Config, mapper meta.RESTMapper) (*Client, error) {
	httpClient, err := rest.HTTPClientFor(config)
	if err != nil {
		return nil, fmt.Errorf("making an HTTP client: %w", err)
	}
	client := &Client{config: config, mapper: mapper}
	if client.dynamic, err = dynamic.NewForConfigAndClient(config, httpClient); err != nil {
		return nil, fmt.Errorf("making a dynamic client: %w", err)
	}
	if client.metadata, err = metadata.NewForConfigAndClient(config, httpClient); err != nil {
		return nil, fmt.Errorf("making a metadata client: %w", err)
	}
	return client, nil
}

// As returns a client that impersonates a ServiceAccount.
func (c *Client) As(namespace, account string) (*Client, error) {
	config := rest.CopyConfig(c.config)
	config.Impersonate = rest.ImpersonationConfig{UserName: "system:serviceaccount:" + namespace + ":" + account}
	return NewClient(config, c.mapper)
}

// Namespaced reports whether objects of a kind live in a namespace.
func (c *Client) Namespaced(kind schema.GroupVersionKind) (bool, error) {
	mapping, err := c.mapper.RESTMapping(kind.GroupKind(), kind.Version)
	if err != nil {
		return false, err
	}
	return mapping.Scope.Name() == meta.RESTScopeNameNamespace, nil
}

// Resource addresses the objects of a kind in a namespace, or in all if that is empty.
// An empty version means the one that the server prefers.
func (c *Client) Resource(kind schema.GroupVersionKind, namespace string) (Resource, error) {
	mapping, err := c.mapper.RESTMapping(kind.GroupKind(), kind.Version)
	if err != nil {
		return Resource{}, err
	}
	if mapping.Scope.Name() != meta.RESTScopeNameNamespace {
		namespace = ""
	}
	return Resource{
		whole:    c.dynamic.Resource(mapping.Resource).Namespace(namespace),
		metadata: c.metadata.Resource(mapping.Resource).Namespace(namespace),
	}, nil
}

// Resource is one collection of objects. Its methods return *unstructured.Unstructured,
// or *metav1.PartialObjectMetadata after MetadataOnly.
type Resource struct {
	whole        dynamic.ResourceInterface
	metadata     metadata.ResourceInterface
	metadataOnly bool
}

// MetadataOnly spares the server and Usher the encoding of specs that nobody reads.
func (r Resource) MetadataOnly() Resource {
	r.metadataOnly = true
	return r
}

// Get reads one object.
func (r Resource) Get(ctx context.Context, name string) (metav1.Object, error) {
	if r.metadataOnly {
		return r.metadata.Get(ctx, name, metav1.GetOptions{})
	}
	return r.GetWhole(ctx, name)
}

// GetWhole reads one object whole, even after MetadataOnly.
func (r Resource) GetWhole(ctx context.Context, name string) (*unstructured.Unstructured, error) {
	return r.whole.Get(ctx, name, metav1.GetOptions{})
}

// List reads the objects that options select.
func (r Resource) List(ctx context.Context, options metav1.ListOptions) ([]metav1.Object, error) {
	list, err := r.list(ctx, options)
	if err != nil {
		return nil, err
	}
	var items []metav1.Object
	err = meta.EachListItem(list, func(item runtime.Object) error {
		obj, err := meta.Accessor(item)
		items = append(items, obj)
		return err
	})
	return items, err
}

// Create makes one object.
func (r Resource) Create(ctx context.Context, obj *unstructured.Unstructured, options metav1.CreateOptions) error {
	_, err := r.whole.Create(ctx, obj, options)
	return err
}

// Patch changes one object, or a subresource of it.
func (r Resource) Patch(ctx context.Context, name string, format types.PatchType, body []byte, options metav1.PatchOptions, subresource ...string) (metav1.Object, error) {
	// Usher's bodies come from an encoder, and checking one for duplicate keys makes the server parse it twice.
	options.FieldValidation = metav1.FieldValidationIgnore
	if r.metadataOnly {
		return r.metadata.Patch(ctx, name, format, body, options, subresource...)
	}
	return r.whole.Patch(ctx, name, format, body, options, subresource...)
}

// Delete removes the object of that name and UID, and in the background what it owns.
func (r Resource) Delete(ctx context.Context, name string, uid types.UID) error {
	return r.whole.Delete(ctx, name, metav1.DeleteOptions{
		Preconditions:     &metav1.Preconditions{UID: &uid},
		PropagationPolicy: new(metav1.DeletePropagationBackground),
	})
}

func (r Resource) list(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
	if r.metadataOnly {
		return r.metadata.List(ctx, options)
	}
	return r.whole.List(ctx, options)
}

func (r Resource) watch(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
	if r.metadataOnly {
		return r.metadata.Watch(ctx, options)
	}
	return r.whole.Watch(ctx, options)
}
