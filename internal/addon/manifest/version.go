package manifest

import "github.com/blang/semver/v4"

// Version is a semantic version.
type Version struct {
	semver.Version
}

// ParseVersion reads a semantic version. It accepts a leading v and missing parts, as in v1.2.
func ParseVersion(text string) (*Version, error) {
	parsed, err := semver.ParseTolerant(text)
	if err != nil {
		return nil, err
	}
	return &Version{parsed}, nil
}

// MetBy reports whether the running version is at least v. Every version meets a nil v. Otherwise, a development build
// or a release candidate counts as the release that it leads to, and a version that cannot be read falls short.
func (v *Version) MetBy(running string) bool {
	if v == nil {
		return true
	}
	release, err := semver.ParseTolerant(running)
	release.Pre = nil
	return err == nil && release.GTE(v.Version)
}
