package repository

import (
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/usher-operator/usher/internal/addon/manifest"
	"github.com/usher-operator/usher/internal/suggest"
)

// highestVersion returns the highest version of a package that a channel file lists. Entries without a name count
// only if no entry names the package.
func highestVersion(text []byte, channel, name string) (string, error) {
	// Decoding into strings keeps an unquoted 1.10 from becoming 1.1.
	var file struct {
		Manifests []struct{ Name, Version string }
	}
	if err := yaml.Unmarshal(text, &file); err != nil {
		return "", fault(ErrInvalid, "channel %q must be YAML with a list, manifests, of name and version: %.200s", channel, err)
	}
	versions := map[string][]string{}
	var names []string
	for _, entry := range file.Manifests {
		versions[entry.Name] = append(versions[entry.Name], entry.Version)
		names = append(names, entry.Name)
	}
	for _, key := range []string{name, ""} {
		if len(versions[key]) > 0 {
			return slices.MaxFunc(versions[key], compareVersions), nil
		}
	}
	if nearest, ok := suggest.Closest(name, names); ok {
		return "", fault(ErrNotFound, "channel %q does not list package %q: did you mean %q?", channel, name, nearest)
	}
	return "", fault(ErrNotFound, "channel %q does not list package %q: check the name, or give a version", channel, name)
}

// compareVersions orders semantic versions. Any other word, such as "latest", ranks below all of them.
func compareVersions(a, b string) int {
	first, _ := manifest.ParseVersion(a)
	second, _ := manifest.ParseVersion(b)
	switch {
	case first != nil && second != nil:
		return first.Compare(second.Version)
	case first != nil:
		return 1
	case second != nil:
		return -1
	}
	return 0
}
