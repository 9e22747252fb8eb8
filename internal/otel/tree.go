package otel

import (
	"maps"
	"slices"
	"strings"
)

// Tree holds settings whose shape is not fixed in Go. Its methods take a path of keys joined by dots.
// A path leads through Trees only: convert a struct with TreeOf to reach its fields.
type Tree map[string]any

// Set stores a value, and makes the Trees on the way to it.
func (t Tree) Set(path string, value any) {
	key, rest, nested := strings.Cut(path, ".")
	if !nested {
		t[key] = value
		return
	}
	inner, ok := t[key].(Tree)
	if !ok {
		inner = Tree{}
		t[key] = inner
	}
	inner.Set(rest, value)
}

// Get returns the value at a path, or nil.
func (t Tree) Get(path string) any {
	key, rest, nested := strings.Cut(path, ".")
	if !nested {
		return t[key]
	}
	inner, _ := t[key].(Tree)
	return inner.Get(rest)
}

// SetDefault stores a value unless the path already has one.
func (t Tree) SetDefault(path string, value any) {
	if t.Get(path) == nil {
		t.Set(path, value)
	}
}

// Remove deletes a value, and any Tree on the way to it that is then empty.
func (t Tree) Remove(path string) {
	key, rest, nested := strings.Cut(path, ".")
	inner, isTree := t[key].(Tree)
	if nested && isTree {
		inner.Remove(rest)
	}
	if !nested || isTree && len(inner) == 0 {
		delete(t, key)
	}
}

// Keys returns the top-level keys, sorted.
func (t Tree) Keys() []string {
	return slices.Sorted(maps.Keys(t))
}
