package config

import (
	"cmp"
	"strings"
	"time"

	"github.com/usher-operator/usher/internal/duration"
	"github.com/usher-operator/usher/internal/jaeger/options"
	"github.com/usher-operator/usher/internal/otel"
)

// asText is a reference to an empty variable, which is appended to a reference that must yield a string. If a reference
// is the whole value, Jaeger parses the variable as YAML, so 12345 would become a number and #x a comment.
const asText = "${env:USHER_EMPTY:-}"

// encode gives a value the type that Jaeger v2's strict decoder wants.
func encode(value options.Value) any {
	switch typed := value.Typed.(type) {
	case nil:
		text := references(value.Text)
		if value.Option.Type.Textual {
			text += asText
		}
		return text
	case string:
		return otel.Escape(typed)
	case time.Duration:
		return duration.Format(typed)
	case []string:
		items := make([]string, len(typed))
		for i, item := range typed {
			items[i] = otel.Escape(item)
		}
		return items
	case map[string]string:
		pairs := otel.Tree{}
		for key, item := range typed {
			pairs[key] = otel.Escape(item)
		}
		return pairs
	}
	return value.Typed
}

// references rewrites each $(NAME) as ${env:NAME}, which Jaeger expands when it starts. It takes the text of a pending
// value, which is one whose variables Usher could not read. Every other $ in such text is already doubled.
func references(text string) string {
	parts := strings.Split(text, "$$")
	for i, part := range parts {
		var rewritten strings.Builder
		for {
			before, after, found := strings.Cut(part, "$(")
			if rewritten.WriteString(before); !found {
				break
			}
			var name string
			name, part, _ = strings.Cut(after, ")")
			rewritten.WriteString("${env:" + name + "}")
		}
		parts[i] = rewritten.String()
	}
	return strings.Join(parts, "$$")
}

// tagValue rewrites a tag's value from Jaeger v1's ${NAME:default} to the syntax of v2. It escapes any other value.
func tagValue(text string) string {
	inner, opened := strings.CutPrefix(text, "${")
	inner, closed := strings.CutSuffix(inner, "}")
	name, fallback, _ := strings.Cut(inner, ":")
	if !opened || !closed || !options.IsVariableName(name) || strings.ContainsAny(fallback, "${}") {
		return otel.Escape(text)
	}
	// Jaeger v2 does not start if the value comes out empty.
	return "${env:" + name + ":-" + cmp.Or(fallback, "undefined") + "}" + asText
}
