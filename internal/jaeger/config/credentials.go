package config

import (
	"slices"
	"strings"
)

// holdsCredential guesses whether an overlay holds a credential. It errs on the side of yes,
// because a wrong yes only puts the configuration in a Secret instead of a ConfigMap.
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
