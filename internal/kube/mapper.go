package kube

import (
	"sync"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// rememberingMapper keeps the mappings that it has found. The manager's mapper
// never asks about those again either, but searches every API version on each request.
type rememberingMapper struct {
	meta.RESTMapper
	found sync.Map // GroupVersionKind to *meta.RESTMapping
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
