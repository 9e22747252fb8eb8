package render

import (
	"strings"

	"github.com/usher-operator/usher/api/apicurito/v1alpha1"
	"github.com/usher-operator/usher/controllers/engine/plan"
	"github.com/usher-operator/usher/internal/apicurito"
	"github.com/usher-operator/usher/internal/expose"
	"github.com/usher-operator/usher/internal/platform"
)

// consoleLinks adds a link for each Route to the namespace's dashboard in OpenShift's console.
func (in instance) consoleLinks() []plan.Object {
	if in.Expose.Type != v1alpha1.ExposeRoute || !in.Platform.Has(platform.ConsoleLink) {
		return nil
	}
	return []plan.Object{
		in.consoleLink(apicurito.UIName(in.Name), "https://"+in.Hosts.UI),
		in.consoleLink(apicurito.GeneratorName(in.Name), "https://"+in.Hosts.Generator+apiPath),
	}
}

func (in instance) consoleLink(route, url string) plan.Object {
	labels := appLabels()
	labels["apicurito.io/name"] = in.Name
	link := expose.ConsoleLink{
		Meta: expose.Meta{Name: linkName(route, in.Namespace), Namespace: in.Namespace, Labels: labels},
		Text: linkText(route),
		URL:  url,
	}
	// The Apicurito operator's links have no owner reference, so they are taken over along with its Routes.
	return plan.Object{Manifest: link.Manifest(), Adopt: in.Inherited}
}

// linkName returns ROUTE-NAMESPACE, the name that the Apicurito operator gave a link, unless two resources could share
// that name. For example, a-ui-ui-x fits both the Apicurito a in the namespace ui-x and the Apicurito a-ui in the
// namespace x.
func linkName(route, namespace string) string {
	name := route + "-" + namespace
	splits := 0
	for i := range name {
		if strings.HasPrefix(name[i:], "-ui-") || strings.HasPrefix(name[i:], "-generator-") {
			splits++
		}
	}
	if splits > 1 {
		return expose.LinkName(route, namespace)
	}
	return name
}

// linkText words a link as the Apicurito operator does: apicurito-ui becomes "Apicurito - Ui".
func linkText(route string) string {
	text := strings.TrimPrefix(strings.ReplaceAll(route, "-", ""), "apicurito")
	return "Apicurito - " + strings.ToUpper(text[:1]) + text[1:]
}
