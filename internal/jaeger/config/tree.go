package config

import (
	"maps"
	"slices"
	"strings"
)

// Tree is the settings of a component, or a set of components.
type Tree map[string]any

// set makes the maps on the way to a dotted path.
func (t Tree) set(path string, value any) {
	name, rest, nested := strings.Cut(path, ".")
	if !nested {
		t[name] = value
		return
	}
	inner, ok := t[name].(Tree)
	if !ok {
		inner = Tree{}
		t[name] = inner
	}
	inner.set(rest, value)
}

func (t Tree) get(path string) any {
	name, rest, nested := strings.Cut(path, ".")
	if !nested {
		return t[name]
	}
	inner, _ := t[name].(Tree)
	return inner.get(rest)
}

func (t Tree) setDefault(path string, value any) {
	if t.get(path) == nil {
		t.set(path, value)
	}
}

// remove also removes the maps that it leaves empty.
func (t Tree) remove(path string) {
	name, rest, nested := strings.Cut(path, ".")
	inner, isTree := t[name].(Tree)
	if nested && isTree {
		inner.remove(rest)
	}
	if !nested || isTree && len(inner) == 0 {
		delete(t, name)
	}
}

func (t Tree) names() []string {
	return slices.Sorted(maps.Keys(t))
}
