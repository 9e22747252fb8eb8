package kube

import (
	"sync"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"
)

// rememberingMapper caches the mappings that it has found, because the manager's own mapper searches
// every API version on each request.
type rememberingMapper struct {
	meta.RESTMapper
	found sync.Map // It maps a GroupVersionKind to a *meta.RESTMapping.
}

// RESTMapping implements meta.RESTMapper.
func (m *rememberingMapper) RESTMapping(kind schema.GroupKind, versions ...string) (*meta.RESTMapping, error) {
	if len(versions) != 1 {
		return m.RESTMapper.RESTMapping(kind, versions...)
	}
	key := kind.WithVersion(versions[0])
	found, _ := m.found.Load(key)
	if mapping, ok := found.(*meta.RESTMapping); ok {
		return mapping, nil
	}
	mapping, err := m.RESTMapper.RESTMapping(kind, versions...)
	if err == nil {
		m.found.Store(key, mapping)
	}
	return mapping, err
}

// Rediscover forgets what was known of the API. Clients that As makes afterwards look each kind up again.
func (c *Client) Rediscover() error {
	httpClient, err := rest.HTTPClientFor(c.config)
	if err != nil {
		return err
	}
	fresh, err := apiutil.NewDynamicRESTMapper(c.config, httpClient)
	if err == nil {
		c.impersonatorsMapper.Store(&rememberingMapper{RESTMapper: fresh})
	}
	return err
}
