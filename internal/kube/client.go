// Package kube is a thin client for objects of any kind. The caller chooses the cheapest form that serves it: only the
// metadata, a Go type or an unstructured object. The client caches no object, and every call is exactly one request.
package kube

import (
	"context"
	"fmt"
	"sync/atomic"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Client sends requests to the API server as one user or service account.
type Client struct {
	config *rest.Config
	api    client.WithWatch
	// impersonatorsMapper is the mapper that As gives to the clients that it makes. Rediscover replaces it.
	impersonatorsMapper atomic.Pointer[rememberingMapper]
}

// NewClient returns a client that acts as config says. The scheme decides what Resource.Typed yields.
func NewClient(config *rest.Config, scheme *runtime.Scheme, mapper meta.RESTMapper) (*Client, error) {
	return newClient(config, scheme, &rememberingMapper{RESTMapper: mapper})
}

func newClient(config *rest.Config, scheme *runtime.Scheme, mapper *rememberingMapper) (*Client, error) {
	api, err := client.NewWithWatch(config, client.Options{Scheme: scheme, Mapper: mapper})
	if err != nil {
		return nil, fmt.Errorf("making a client: %w", err)
	}
	c := &Client{config: config, api: api}
	c.impersonatorsMapper.Store(mapper)
	return c, nil
}

// As returns a client that impersonates a ServiceAccount.
func (c *Client) As(namespace, account string) (*Client, error) {
	config := rest.CopyConfig(c.config)
	config.Impersonate = rest.ImpersonationConfig{UserName: "system:serviceaccount:" + namespace + ":" + account}
	return newClient(config, c.api.Scheme(), c.impersonatorsMapper.Load())
}

// Namespaced reports whether objects of a kind live in a namespace.
func (c *Client) Namespaced(kind schema.GroupVersionKind) (bool, error) {
	mapping, err := c.api.RESTMapper().RESTMapping(kind.GroupKind(), kind.Version)
	if err != nil {
		return false, err
	}
	return mapping.Scope.Name() == meta.RESTScopeNameNamespace, nil
}

// Resource returns the collection of a kind's objects in one namespace. An empty namespace means all namespaces.
func (c *Client) Resource(kind schema.GroupVersionKind, namespace string) (Resource, error) {
	namespaced, err := c.Namespaced(kind)
	if err != nil {
		return Resource{}, err
	}
	if !namespaced {
		namespace = ""
	}
	return Resource{api: c.api, kind: kind, namespace: namespace}, nil
}

// Create creates one object. Unlike controller-runtime's client, it does not write the server's answer into obj.
func (c *Client) Create(ctx context.Context, obj client.Object, options ...client.CreateOption) error {
	answer, _ := obj.DeepCopyObject().(client.Object)
	return c.api.Create(ctx, answer, options...)
}
