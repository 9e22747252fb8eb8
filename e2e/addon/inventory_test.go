package addon_test

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
)

// forge lists the ConfigMap x in an Addon's inventory, as anyone who may write its status can.
func (s site) forge(addon string) {
	s.t.Helper()
	s.MustKubectl("patch", "addon", addon, "--subresource=status", "--type=json", fmt.Sprintf(
		`--patch=[{"op": "add", "path": "/status/inventory/-", "value": {"id": "v1 ConfigMap %s x", "uid": %q, "fields": "forged"}}]`, s.Name, s.uid("configmap", "x")))
}

func TestAnEntryInTheInventoryGivesNoClaimToAnObject(t *testing.T) {
	for name, makeStranger := range map[string]func(site){
		"made by hand": func(s site) { s.byHand("someone", configMap("x", "theirs")) },
		"orphaned by another Addon": func(s site) {
			s.install("other", "deletionPolicy: Orphan", configMap("x", "theirs"))
			s.Delete("addon", "other")
			s.WaitGone("addon", "other")
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			makeStranger(s)
			stranger := s.MustObject("configmap", "x")
			s.install("a", "", configMap("own", "v"))

			s.put("a", "suspend: true", configMap("own", "v"))
			s.WaitFor("addon", "a", "Ready", "Unknown")
			s.forge("a")
			s.install("a", "", configMap("own", "v"))
			s.Expect(s.inventory("a")).NotTo(ContainSubstring(s.Name + " x"))

			s.put("a", "suspend: true", configMap("own", "v"))
			s.WaitFor("addon", "a", "Ready", "Unknown")
			s.forge("a")
			s.put("a", "", configMap("own", "v"), configMap("x", "mine"))
			s.trouble("a", "NameConflict")
			s.Expect(s.MustObject("configmap", "x")).To(Equal(stranger))
		})
	}
}

func TestAnObjectThatWasReplacedByHandIsTakenBack(t *testing.T) {
	s := newSite(t)
	s.install("a", "", "{apiVersion: v1, kind: ConfigMap, metadata: {name: x}, data: {kept: same, key: v}}")
	s.Patch("configmap", "x", `{"metadata": {"labels": null, "annotations": null, "ownerReferences": null}, "data": {"key": "edited"}}`)
	s.eventuallyField("configmap", "x", ".data.key").Should(Equal("v"))
	s.WaitReady("addon", "a")
}
