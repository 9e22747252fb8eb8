package config

import (
	"encoding/json"
	"slices"
	"strings"
)

// merge lays raw configuration over c: maps merge, and lists and scalars replace.
// It skips what has the wrong shape, which CheckOverlay reports.
func (c *Config) merge(overlay map[string]any) {
	for name, section := range c.components() {
		if content, ok := overlay[name].(map[string]any); ok {
			section.merge(content)
		}
	}
	service, _ := overlay["service"].(map[string]any)
	replace(&c.Service.Extensions, service["extensions"])
	if telemetry, ok := service["telemetry"].(map[string]any); ok {
		c.Service.Telemetry.merge(telemetry)
	}
	pipelines, _ := service["pipelines"].(map[string]any)
	for name, content := range pipelines {
		lists, _ := content.(map[string]any)
		pipeline := c.Service.Pipelines[name]
		replace(&pipeline.Receivers, lists["receivers"])
		replace(&pipeline.Processors, lists["processors"])
		replace(&pipeline.Exporters, lists["exporters"])
		c.Service.Pipelines[name] = pipeline
	}
}

func replace(list *[]string, content any) {
	if names, ok := namesIn(content); ok {
		*list = names
	}
}

func namesIn(content any) ([]string, bool) {
	items, ok := content.([]any)
	names := make([]string, len(items))
	for i := 0; ok && i < len(items); i++ {
		names[i], ok = items[i].(string)
	}
	return names, ok
}

func (t Tree) merge(overlay map[string]any) {
	for key, value := range overlay {
		inner, isTree := t[key].(Tree)
		content, isMap := value.(map[string]any)
		switch {
		case isTree && isMap:
			inner.merge(content)
		case value != nil || t[key] == nil:
			// A null asks for a component's defaults, so it removes nothing.
			t[key] = plain(value)
		}
	}
}

// plain copies decoded JSON into the types that the YAML encoder writes faithfully.
func plain(value any) any {
	switch value := value.(type) {
	case map[string]any:
		tree := Tree{}
		tree.merge(value)
		return tree
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = plain(item)
		}
		return items
	case json.Number:
		if whole, err := value.Int64(); err == nil {
			return whole
		}
		fraction, _ := value.Float64()
		return fraction
	}
	return value
}

// holdsCredential errs on the side of yes: the price of a wrong guess is only a Secret in place of a ConfigMap.
func holdsCredential(value any) bool {
	switch value := value.(type) {
	case map[string]any:
		for key, inner := range value {
			key = strings.ToLower(key)
			suspect := slices.ContainsFunc([]string{"password", "secret", "token", "auth", "headers", "api_key", "_pem"}, func(word string) bool { return strings.Contains(key, word) })
			if suspect || holdsCredential(inner) {
				return true
			}
		}
	case []any:
		return slices.ContainsFunc(value, holdsCredential)
	case string:
		return strings.Contains(value, "://") && strings.Contains(value, "@")
	}
	return false
}
