package jaeger

import (
	"maps"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/usher-operator/usher/controllers/jaeger/render"
)

// renderOver renders for a cluster in which every workload and Service has the same selector.
func renderOver(t *testing.T, selector map[string]string, parts ...string) rendered {
	t.Helper()
	obj, admitted := admit(t, parts...)
	facts := render.Facts{Selectors: map[render.Ref]map[string]string{}}
	for _, ref := range render.Selecting(&admitted) {
		if ref.Kind.Kind == "Service" || ref.Name == "a" {
			facts.Selectors[ref] = selector
		}
	}
	children, err := render.Plan(obj, admitted, facts)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	r := rendered{t: t}
	for _, child := range children.Objects() {
		object, err := child.Unstructured()
		NewWithT(t).Expect(err).NotTo(HaveOccurred())
		r.objects = append(r.objects, object)
	}
	return r
}

func TestLiveSelectorsSurviveLabelEditsAndServicesFollowAStrategyChange(t *testing.T) {
	g := NewWithT(t)
	old := maps.Clone(mustRender(t, manifest(t)).pod("Deployment/a").Labels)
	old["team"] = "old"

	r := renderOver(t, old, `{labels: {team: new, tier: added}}`)
	g.Expect(r.pod("Deployment/a").Labels).To(And(HaveKeyWithValue("team", "old"), HaveKeyWithValue("tier", "added")))
	g.Expect(at(r.object("Deployment/a"), "spec.selector.matchLabels")).To(And(HaveLen(len(old)), HaveKeyWithValue("team", "old")))
	g.Expect(at(r.object("Service/a-query"), "spec.selector")).To(Equal(at(r.object("Deployment/a"), "spec.selector.matchLabels")))

	r = renderOver(t, old, search)
	g.Expect(at(r.object("Service/a-query"), "spec.selector")).To(Equal(at(r.object("Deployment/a-query"), "spec.selector.matchLabels")))
}

func TestANewSelectorHoldsNoneOfTheUsersLabels(t *testing.T) {
	g, r := NewWithT(t), mustRender(t, manifest(t, `{labels: {team: a, app: mine, app.kubernetes.io/instance: other}}`))
	g.Expect(at(r.object("Deployment/a"), "spec.selector.matchLabels")).NotTo(Or(HaveKey("team"), HaveKey("app")))
	g.Expect(r.pod("Deployment/a").Labels).To(And(HaveKeyWithValue("app", "mine"), HaveKeyWithValue("app.kubernetes.io/instance", "a")))
}
