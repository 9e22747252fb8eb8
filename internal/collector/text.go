package collector

import (
	"strings"
	"unicode"
)

// SafeText reports whether the collector reads text from its configuration unchanged.
//
// Quoting the text is not enough. The Prometheus receiver encodes its part of the configuration as YAML twice more, and
// its encoder does not quote line breaks, a leading question mark or the merge key (<<). One such value would stop the
// whole collector.
func SafeText(text string) bool {
	return text != "?" && !strings.HasPrefix(text, "? ") && text != "<<" &&
		!strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) })
}
