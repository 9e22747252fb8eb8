package options

import (
	"slices"
	"strings"
	"sync"

	jaegerv1 "github.com/usher-operator/usher/api/jaeger/v1"
	"github.com/usher-operator/usher/internal/specfields"
)

// specPaths lists the fields of the spec, and the blocks that hold them. Shorter paths come first.
var specPaths = sync.OnceValue(func() []string {
	var paths []string
	for _, f := range specfields.Of[jaegerv1.JaegerSpec]() {
		for at, _, _ := strings.Cut(f.Path.String(), "["); at != "spec" && !slices.Contains(paths, at); at = at[:strings.LastIndex(at, ".")] {
			paths = append(paths, at)
		}
	}
	slices.SortStableFunc(paths, func(a, b string) int { return strings.Count(a, ".") - strings.Count(b, ".") })
	return paths
})

// specField returns the field of the spec that an unknown option probably is, with too much indentation.
func (p Place) specField(name string) (string, bool) {
	steps := strings.Split(name, ".")
	// No option has a capital letter, so in es.secretName only the last step can be meant.
	if last := steps[len(steps)-1]; last != strings.ToLower(last) && len(steps) > 1 && !slices.Contains(specPaths(), "spec."+steps[0]) {
		if path, found := p.specField(last); found && !slices.Contains(specPaths(), p.Path().Child(steps[0]).String()) {
			return path, true
		}
	}
	// The rest of a name may be inside a field, as in resources.limits.memory.
	for end := len(steps); end > 0; end-- {
		start := strings.Join(steps[:end], ".")
		if end < len(steps) && isOptionPrefix(start) {
			break
		}
		for _, parent := range []string{p.Path().String(), InStorage.Path().String(), "spec"} {
			if i := slices.IndexFunc(specPaths(), func(path string) bool { return strings.EqualFold(path, parent+"."+start) }); i >= 0 && (end == len(steps) || !isOptionSuffix(steps[len(steps)-1])) {
				return specPaths()[i], parent == p.Path().String() || !isOptionSuffix(name)
			}
		}
	}
	if i := slices.IndexFunc(specPaths(), func(path string) bool { return strings.HasSuffix(path, "."+name) }); i >= 0 && name != strings.ToLower(name) {
		return specPaths()[i], true
	}
	return "", false
}

// isOptionPrefix is true for a word such as query, which starts both options and fields.
func isOptionPrefix(start string) bool {
	return slices.ContainsFunc(All(), func(option *Option) bool { return strings.HasPrefix(option.Name, start+".") })
}

// isOptionSuffix is true for a word such as version, which ends both an option and a field.
func isOptionSuffix(name string) bool {
	return slices.ContainsFunc(All(), func(option *Option) bool { return strings.HasSuffix(option.Name, "."+name) })
}
