package collector

import (
	"strings"
	"unicode"
)

// SafeText reports whether text comes out of the collector's loader as it went in. Quoting it is not enough:
// the Prometheus receiver encodes its part as YAML twice more, with an encoder that leaves line breaks,
// a leading question mark and the merge key bare. One such value would stop the whole collector.
func SafeText(text string) bool {
	return text != "?" && !strings.HasPrefix(text, "? ") && text != "<<" &&
		!strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) })
}
