package otel

import "strings"

// Escape doubles every $, so that the collector does not expand ${env:...} or ${file:...} in a user's text.
func Escape(text string) string {
	return strings.ReplaceAll(text, "$", "$$")
}

// Text is a value that came from a user, and is escaped when it is written. A plain string is written as it is.
type Text string

// MarshalYAML implements yaml.Marshaler.
func (t Text) MarshalYAML() (any, error) {
	return Escape(string(t)), nil
}

// Texts converts a list of strings to Text.
func Texts[S ~string](values []S) []Text {
	texts := make([]Text, len(values))
	for i, value := range values {
		texts[i] = Text(value)
	}
	return texts
}
