package yamlfile

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"go.yaml.in/yaml/v3"
)

var errAliases = errors.New("YAML aliases expand to more than the limit (100 times the document's size, and 2 MiB more than the file's): write the values out")

// converter turns YAML nodes into the values that kubectl would send, and notes their lines.
type converter struct {
	firstLine int
	// aliasAllowance is the number of bytes that aliases may still add.
	aliasAllowance int
	// alias is the outermost alias that is being expanded.
	alias *yaml.Node
}

func (c *converter) line(node *yaml.Node) int {
	return c.firstLine + node.Line - 1
}

func (c *converter) convert(node *yaml.Node, depth int) (any, *position, error) {
	if depth > maxDepth {
		return nil, nil, errorAt(c.line(node), "maps and lists are nested deeper than the limit of %d levels", maxDepth)
	}
	if c.alias != nil {
		const punctuation = 4
		if c.aliasAllowance -= len(node.Value) + punctuation; c.aliasAllowance < 0 {
			return nil, nil, &Error{Line: c.line(c.alias), Err: errAliases}
		}
	}
	switch node.Kind {
	case yaml.AliasNode:
		if c.alias == nil {
			c.alias = node
			defer func() { c.alias = nil }()
		}
		return c.convert(node.Alias, depth)
	case yaml.MappingNode:
		return c.mapping(node, depth)
	case yaml.SequenceNode:
		return c.sequence(node, depth)
	default:
		value, err := scalar(node)
		if err != nil {
			return nil, nil, &Error{Line: c.line(node), Err: err}
		}
		return value, &position{line: c.line(node)}, nil
	}
}

func (c *converter) sequence(node *yaml.Node, depth int) (any, *position, error) {
	items := make([]any, len(node.Content))
	at := &position{line: c.line(node), items: make([]*position, len(items))}
	for i, item := range node.Content {
		var err error
		if items[i], at.items[i], err = c.convert(item, depth+1); err != nil {
			return nil, nil, err
		}
	}
	return items, at, nil
}

func (c *converter) mapping(node *yaml.Node, depth int) (any, *position, error) {
	fields := make(map[string]any, len(node.Content)/2)
	at := &position{line: c.line(node), fields: make(map[string]*position, len(node.Content)/2)}
	for pair := range slices.Chunk(node.Content, 2) {
		value, valueAt, err := c.convert(pair[1], depth+1)
		if err != nil {
			return nil, nil, err
		}
		valueAt.line = c.line(pair[0])
		if pair[0].Tag == "!!merge" {
			if err := merge(fields, at, value, valueAt); err != nil {
				return nil, nil, err
			}
			continue
		}
		name, err := c.key(pair[0], depth)
		if err != nil {
			return nil, nil, err
		}
		if earlier := at.fields[name]; earlier != nil && !earlier.merged {
			valueAt.repeats = earlier.line
		}
		fields[name], at.fields[name] = value, valueAt
	}
	return fields, at, nil
}

// merge applies a << key as kubectl does. The merged keys replace those that stand above the <<, and of
// several merged maps the first wins.
func merge(fields map[string]any, at *position, source any, sourceAt *position) error {
	sources, positions := []any{source}, []*position{sourceAt}
	if list, ok := source.([]any); ok {
		sources, positions = list, sourceAt.items
	}
	for i, source := range slices.Backward(sources) {
		merged, ok := source.(map[string]any)
		if !ok {
			return errorAt(sourceAt.line, "<< takes a map or a list of maps")
		}
		maps.Copy(fields, merged)
		for name, fieldAt := range positions[i].fields {
			fieldAt.merged = true
			at.fields[name] = fieldAt
		}
	}
	return nil
}

func (c *converter) key(node *yaml.Node, depth int) (string, error) {
	key, _, err := c.convert(node, depth+1)
	if err != nil {
		return "", err
	}
	switch key := key.(type) {
	case string:
		return key, nil
	case bool, int64:
		return fmt.Sprint(key), nil
	case float64:
		return strconv.FormatFloat(key, 'g', -1, 32), nil
	}
	return "", errorAt(c.line(node), "a key must be text: if this is a template such as {{ .Values.x }}, render it first")
}

// scalar decides a value's type by the rules of YAML 1.1, as kubectl does. It returns the value as it would be after a
// trip through JSON, so 3.0 becomes an integer.
func scalar(node *yaml.Node) (any, error) {
	if node.Style == 0 || node.Tag == "!!bool" {
		switch node.Value {
		case "y", "Y", "yes", "Yes", "YES", "on", "On", "ON":
			return true, nil
		case "n", "N", "no", "No", "NO", "off", "Off", "OFF":
			return false, nil
		}
	}
	if node.Tag == "!!str" || node.Tag == "!!timestamp" {
		return node.Value, nil
	}
	var value any
	if node.Decode(&value) != nil {
		return nil, errors.New("the value does not fit its YAML tag: remove the tag, or put the value in quotes")
	}
	switch number := value.(type) {
	case int:
		return int64(number), nil
	case uint64:
		return float64(number), nil
	case float64:
		return jsonNumber(number)
	}
	return value, nil
}

func jsonNumber(number float64) (any, error) {
	if math.IsNaN(number) || math.IsInf(number, 0) {
		return nil, errors.New("JSON has no .inf or .nan: put the value in quotes")
	}
	if whole, err := strconv.ParseInt(strconv.FormatFloat(number, 'f', -1, 64), 10, 64); err == nil {
		return whole, nil
	}
	return number, nil
}
