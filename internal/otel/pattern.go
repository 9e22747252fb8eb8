package otel

import (
	"regexp"
	"regexp/syntax"
	"strings"
	"sync"
)

// MostPatternBytes is the length of the longest regular expression that is checked. Parsing one can take a thousand times its size.
const MostPatternBytes = 4096

var patternFlags = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\(\?[imsU-]+[:)]`) })

// ParsePattern checks a user's regular expression at a bounded cost. It returns neither a result nor an error for one that is too long.
func ParsePattern(text string) (*syntax.Regexp, error) {
	if len(text) > MostPatternBytes {
		return nil, nil
	}
	// Ignoring case makes a wide class very slow to parse, and has no bearing on whether the expression is valid.
	text = patternFlags().ReplaceAllStringFunc(text, func(flags string) string { return strings.ReplaceAll(flags, "i", "s") })
	return syntax.Parse(text, syntax.Perl)
}
