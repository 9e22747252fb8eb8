package monitors

import (
	"fmt"
	"maps"
	"slices"

	"github.com/usher-operator/usher/internal/collector"
)

// maxKeyLength fits any label key. Even with every character escaped, such a key stays under YAML's limit of 1024.
const maxKeyLength = 400

// unsafeText returns the path of the first key or value that may not go into a configuration, if any.
func unsafeText(value any, at string) string {
	switch value := value.(type) {
	case string:
		if !collector.SafeText(value) {
			return at
		}
	case []any:
		for i, item := range value {
			if found := unsafeText(item, fmt.Sprintf("%s[%d]", at, i)); found != "" {
				return found
			}
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			if !collector.SafeText(key) || len(key) > maxKeyLength {
				return at
			}
			if found := unsafeText(value[key], at+"."+key); found != "" {
				return found
			}
		}
	}
	return ""
}
