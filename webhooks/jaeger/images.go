package jaeger

import (
	"cmp"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apimachinery/pkg/util/version"

	"github.com/usher-operator/usher/internal/jaeger/config"
	"github.com/usher-operator/usher/internal/jaeger/options"
	"github.com/usher-operator/usher/internal/jaeger/settings"
	"github.com/usher-operator/usher/internal/podspec"
)

var tested = version.MajorMinor(2, config.TestedMinor).WithPatch(0)

// release parses a version of Jaeger 2. It returns nil for any other text.
func release(text string) *version.Version {
	parsed, err := version.ParseGeneric(text)
	if err != nil || parsed.Major() != tested.Major() {
		return nil
	}
	return version.MajorMinor(parsed.Major(), parsed.Minor()).WithPatch(parsed.Patch())
}

func (a *admission) admitVersion() {
	text, path := a.spec.Version, specPath.Child("version")
	if text == "" {
		return
	}
	pinned := release(text)
	if pinned == nil || pinned.LessThan(tested) || !strings.HasPrefix(pinned.String(), strings.TrimPrefix(text, "v")) {
		a.Invalid(path, text, "must be a release of Jaeger 2 from %[1]s on, such as %[1]q: remove it to follow Usher's default", tested.String())
		return
	}
	a.warnIfUntested(pinned, path)
	a.pinned, a.spec.Version = pinned, pinned.String()
}

// admitImage picks the image of a process, and the release for which its configuration is written.
func (a *admission) admitImage(process *settings.Process, image string) {
	path := process.Place.Path().Child("image")
	a.Add(podspec.ValidateImage(image, path)...)
	process.Image = a.rules.Images.Jaeger
	if a.pinned != nil {
		process.Image = retag(process.Image, a.pinned.String())
	}
	repository, _ := options.SplitImage(image)
	switch {
	case image == "":
	case options.IsV1Image(image) && (a.pinned == nil || options.HasV1Name(repository)):
		a.Warn(path, "%s looks like Jaeger v1, which cannot read a v2 configuration, so %s runs instead. If it is your own build of v2, set spec.version", image, process.Image)
	default:
		process.Image, process.CustomImage = image, true
	}

	_, tag := options.SplitImage(process.Image)
	process.Version = cmp.Or(a.pinned, release(tag), tested)
	switch {
	case !process.CustomImage || a.pinned != nil:
	case process.Version.LessThan(tested):
		a.Invalid(path, image, "is older than Jaeger %s, the first release that reads Usher's configuration: use a newer image, or remove the field", tested)
	default:
		a.warnIfUntested(process.Version, path)
	}
}

func (a *admission) warnIfUntested(wanted *version.Version, path *field.Path) {
	if wanted.Minor() > tested.Minor() {
		a.Warn(path, "Usher is tested with Jaeger %s; its configuration for %s follows the release notes only", tested, wanted)
	}
}

// toolImage returns the default image of the index cleaner or the rollover tool, with the tag that suits spec.version.
// Before Jaeger 2.14 the tools had Jaeger v1's numbers, so 2.12 goes with 1.75.
func (a *admission) toolImage(image string) string {
	const sameNumberSince, v1Offset = 14, 63
	switch {
	case a.pinned == nil:
		return image
	case a.pinned.Minor() < sameNumberSince:
		return retag(image, fmt.Sprintf("1.%d.0", a.pinned.Minor()+v1Offset))
	}
	return retag(image, a.pinned.String())
}

// retag gives an image another tag. An image that already has that tag is returned as it is, so that it
// keeps its digest.
func retag(image, tag string) string {
	repository, current := options.SplitImage(image)
	if current == tag {
		return image
	}
	return repository + ":" + tag
}
