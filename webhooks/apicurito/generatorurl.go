package apicurito

import (
	"net/url"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/usher-operator/usher/internal/apicurito"
	"github.com/usher-operator/usher/webhooks"
)

const mostURLBytes = 2048

// admitGeneratorURL checks that the URL can work in a browser outside the cluster, which is where it is called.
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

// isPath reports whether text is a path on the page's own host. Browsers read //host and /\host as another host.
func isPath(text string) bool {
	return strings.HasPrefix(text, "/") && !strings.HasPrefix(text, "//") && !strings.HasPrefix(text, `/\`)
}
