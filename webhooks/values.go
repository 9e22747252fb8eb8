package webhooks

import (
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/usher-operator/usher/internal/duration"
	"github.com/usher-operator/usher/internal/suggest"
)

// Word changes *value to the known word that it spells, ignoring case, spaces, dashes and underscores. It refuses any
// other value, and reports whether *value is now a known word. An empty value is left for the caller to default.
func Word[W ~string](report *Report, path *field.Path, value *W, known ...W) bool {
	if *value == "" {
		return false
	}
	for _, word := range known {
		if *value == word || strings.EqualFold(separators.Replace(string(*value)), separators.Replace(string(word))) {
			*value = word
			return true
		}
	}
	report.Invalid(path, string(*value), "%s", suggest.OneOf(string(*value), known))
	return false
}

var separators = strings.NewReplacer(" ", "", "-", "", "_", "")

// Duration normalises *value, so that 7d becomes 168h, and refuses what is not a duration. It reports whether *value
// is a valid duration. An empty value is left for the caller to default.
func Duration(report *Report, path *field.Path, value *string) (time.Duration, bool) {
	if *value == "" {
		return 0, false
	}
	stored, parsed, err := duration.Normalize(*value)
	if err != nil {
		report.Invalid(path, *value, "%v", err)
		return 0, false
	}
	*value = stored
	return parsed, true
}
