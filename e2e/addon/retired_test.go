package addon_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestAnObjectIsPrunedAfterItsVersionWasRetired(t *testing.T) {
	s := newSite(t)
	s.byHand("test", definition("NS.example.com", "Widget"))
	s.install("widgets", "", object("NS.example.com/v1", "Widget", "one", ""))

	s.MustKubectl("patch", "customresourcedefinition", s.expand("widgets.NS.example.com"), "--type=json", `--patch=[
		{"op": "copy", "from": "/spec/versions/0", "path": "/spec/versions/1"},
		{"op": "replace", "path": "/spec/versions/0/served", "value": false},
		{"op": "replace", "path": "/spec/versions/1/storage", "value": false},
		{"op": "replace", "path": "/spec/versions/1/name", "value": "v2"}]`)
	widgets := func() (string, error) {
		listed, err := s.Kubectl("get", "--raw", s.expand("/apis/NS.example.com/v2/namespaces/NS/widgets"))
		return listed.Stdout, err
	}
	s.Eventually(widgets).Should(ContainSubstring(`"name":"one"`))
	s.WaitFor("addon", "widgets", "Ready", metav1.ConditionFalse)

	s.install("widgets", "")
	s.Expect(s.inventory("widgets")).To(BeEmpty())
	s.Expect(widgets()).To(ContainSubstring(`"items":[]`))
}

func TestADefinitionMayComeBackWithAnotherPlural(t *testing.T) {
	s := newSite(t)
	widgets := definition("NS.example.com", "Widget")
	s.byHand("test", widgets)
	s.install("widgets", "", object("NS.example.com/v1", "Widget", "one", ""))

	s.Delete("customresourcedefinition", s.expand("widgets.NS.example.com"))
	s.WaitGone("customresourcedefinition", s.expand("widgets.NS.example.com"))
	s.byHand("test", strings.ReplaceAll(widgets, "widgets", "gadgets"))
	s.Eventually(func() error {
		_, err := s.Kubectl("get", "--raw", s.expand("/apis/NS.example.com/v1/namespaces/NS/gadgets/one"))
		return err
	}).Should(Succeed())
}
