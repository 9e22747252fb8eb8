package apicurito

import (
	"net/url"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/usher-operator/usher/internal/apicurito"
	"github.com/usher-operator/usher/webhooks"
)

const mostURLBytes = 2048

// admitGeneratorURL judges the URL from where it is used: in a browser, outside the cluster.
func admitGeneratorURL(settings apicurito.Settings, report *webhooks.Report) {
	path, text := specPath.Child("generatorURL"), settings.GeneratorURL
	if text == "" {
		return
	}
	if len(text) > mostURLBytes {
		report.Add(field.TooLong(path, "", mostURLBytes))
		return
	}
	switch target, err := url.Parse(text); {
	case err != nil || !isWebURL(target) && !isPath(text):
		report.Invalid(path, text, "must be a URL such as https://generator.example.com/api/v1/generate/camel-project.zip, or a path that starts with one slash")
	case target.User != nil:
		report.Invalid(path, webhooks.Hidden, "every visitor can read this URL: remove the user and password")
	case strings.HasSuffix(target.Hostname(), ".svc") || strings.HasSuffix(target.Hostname(), ".cluster.local"):
		report.Warn(path, "browsers call this URL, and %s resolves only inside the cluster: use a published host", target.Hostname())
	case target.Scheme == "http" && settings.Expose.Scheme == "https" && target.Hostname() != "localhost":
		report.Warn(path, "browsers block calls to http from a page served over https: use an https URL")
	}
}

func isWebURL(target *url.URL) bool {
	return (target.Scheme == "http" || target.Scheme == "https") && target.Hostname() != ""
}

// isPath excludes //host and /\host, which browsers read as another host.
func isPath(text string) bool {
	return strings.HasPrefix(text, "/") && !strings.HasPrefix(text, "//") && !strings.HasPrefix(text, `/\`)
}
