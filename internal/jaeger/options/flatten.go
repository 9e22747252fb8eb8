package options

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// These limits apply to each block of options, and to every other free-form block.
const (
	MaxKeys  = 2000
	MaxDepth = 32
	// maxName bounds a flattened name. Without it, a long key would be repeated in the name of every leaf below it.
	maxName = 256
)

// Decode reads a free-form block and enforces the limits. Numbers keep their spelling.
func Decode(raw []byte) (map[string]any, error) {
	if len(raw) == 0 || string(raw) == "{}" {
		return nil, nil
	}
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	var tree map[string]any
	if err := decoder.Decode(&tree); err != nil {
		return nil, errors.New("must be a map of names to values")
	}
	keys := 0
	if err := measure(tree, 1, &keys); err != nil {
		return nil, err
	}
	return tree, nil
}

func measure(node any, depth int, keys *int) error {
	var children []any
	switch node := node.(type) {
	case map[string]any:
		*keys += len(node)
		children = slices.Collect(maps.Values(node))
	case []any:
		children = node
	default:
		return nil
	}
	if *keys > MaxKeys {
		return fmt.Errorf("has more than the limit of %d keys: make it smaller", MaxKeys)
	}
	if depth > MaxDepth {
		return fmt.Errorf("is nested deeper than the limit of %d levels: flatten it", MaxDepth)
	}
	for _, child := range children {
		if err := measure(child, depth+1, keys); err != nil {
			return err
		}
	}
	return nil
}

// Leaf is one flag in a block of options. Its Name is the nested keys that lead to it, joined by dots.
type Leaf struct {
	Name  string
	Value any

	parent map[string]any
	key    string
}

// Flatten lists the leaves of a decoded block, sorted by name. A null or an empty map yields none.
func Flatten(tree map[string]any) []Leaf {
	leaves := flatten(nil, "", tree)
	slices.SortStableFunc(leaves, func(a, b Leaf) int { return strings.Compare(a.Name, b.Name) })
	return leaves
}

func flatten(leaves []Leaf, prefix string, tree map[string]any) []Leaf {
	for _, key := range slices.Sorted(maps.Keys(tree)) {
		name := prefix + key
		if len(name) > maxName {
			name = strings.ToValidUTF8(name[:maxName], "")
		}
		switch value := tree[key].(type) {
		case nil:
		case map[string]any:
			leaves = flatten(leaves, name+".", value)
		default:
			leaves = append(leaves, Leaf{Name: name, Value: value, parent: tree, key: key})
		}
	}
	return leaves
}

// Texts returns the value as it would be written on a command line. A scalar gives one text, and a list
// gives one for each item.
func (l Leaf) Texts() ([]string, error) {
	switch value := l.Value.(type) {
	case string:
		return []string{value}, nil
	case bool:
		return []string{strconv.FormatBool(value)}, nil
	case json.Number:
		return []string{value.String()}, nil
	}
	items, _ := l.Value.([]any)
	texts := make([]string, len(items))
	for i, item := range items {
		var ok bool
		if texts[i], ok = item.(string); !ok {
			return nil, errors.New("a list may hold only strings: put each item in quotes")
		}
	}
	return texts, nil
}

// respell replaces the leaf's value in the decoded block, and reports whether that changed it. It replaces only
// strings, so that the block keeps its shape and its types.
func (l Leaf) respell(stored string) bool {
	if text, ok := l.Value.(string); !ok || text == stored {
		return false
	}
	l.parent[l.key] = stored
	return true
}
