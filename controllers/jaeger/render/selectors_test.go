package render_test

import (
	"maps"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/usher-operator/usher/controllers/jaeger/render"
	"github.com/usher-operator/usher/controllers/rendertest"
	"github.com/usher-operator/usher/webhooks/jaeger/jaegertest"
)

// renderOver renders for a cluster in which the all-in-one Deployment and every Service have the same selector.
func renderOver(t *testing.T, selector map[string]string, parts ...string) rendertest.Children {
	t.Helper()
	obj, admitted := jaegertest.Admit(t, jaegertest.Kubernetes, parts...)
	facts := render.Facts{Selectors: map[render.Ref]map[string]string{}}
	for _, ref := range render.Selecting(&admitted) {
		if ref.Kind.Kind == "Service" || ref.Name == "a" {
			facts.Selectors[ref] = selector
		}
	}
	return planOf(t, obj, admitted, facts)
}

func TestLiveSelectorsSurviveLabelEditsAndServicesFollowAStrategyChange(t *testing.T) {
	g := NewWithT(t)
	old := maps.Clone(onKubernetes(t).Pod("Deployment/a").Labels)
	old["team"] = "old"

	r := renderOver(t, old, `{labels: {team: new, tier: added}}`)
	g.Expect(r.Pod("Deployment/a").Labels).To(And(HaveKeyWithValue("team", "old"), HaveKeyWithValue("tier", "added")))
	g.Expect(at(r.Object("Deployment/a"), "spec.selector.matchLabels")).To(And(HaveLen(len(old)), HaveKeyWithValue("team", "old")))
	g.Expect(at(r.Object("Service/a-query"), "spec.selector")).To(Equal(at(r.Object("Deployment/a"), "spec.selector.matchLabels")))

	r = renderOver(t, old, search)
	g.Expect(at(r.Object("Service/a-query"), "spec.selector")).To(Equal(at(r.Object("Deployment/a-query"), "spec.selector.matchLabels")))
}

func TestANewSelectorHoldsNoneOfTheUsersLabels(t *testing.T) {
	g, r := NewWithT(t), onKubernetes(t, `{labels: {team: a, app: mine, app.kubernetes.io/instance: other}}`)
	g.Expect(at(r.Object("Deployment/a"), "spec.selector.matchLabels")).NotTo(Or(HaveKey("team"), HaveKey("app")))
	g.Expect(r.Pod("Deployment/a").Labels).To(And(HaveKeyWithValue("app", "mine"), HaveKeyWithValue("app.kubernetes.io/instance", "a")))
}
