package rawconfig

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestEveryValidateMethodOfEveryReleaseHasARule(t *testing.T) {
	NewWithT(t).Expect(trees()).NotTo(BeEmpty())
	for minor, tree := range trees() {
		for name, named := range tree().Types {
			if _, covered := rules()[name]; named.Validates && !covered {
				t.Errorf("%s has a Validate method in Jaeger 2.%d: read it, and add a rule", name, minor)
			}
		}
	}
}

func TestEveryRuleNamesATypeOfSomeRelease(t *testing.T) {
	known := map[string]bool{}
	for _, tree := range trees() {
		for name := range tree().Types {
			known[name] = true
		}
	}
	for name := range rules() {
		if !known[name] {
			t.Errorf("no key tree has the type %s, so its rule never runs", name)
		}
	}
}
