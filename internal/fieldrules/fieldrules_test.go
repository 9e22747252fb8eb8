package fieldrules_test

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/usher-operator/usher/internal/fieldrules"
)

type Inner struct {
	Depth int `json:"depth" validate:"min=0"`
}

type sample struct {
	Size   *int32            `json:"size,omitempty" validate:"omitnil,min=1,max=9"`
	Groups []int64           `json:"groups" validate:"dive,min=0"`
	Policy corev1.PullPolicy `json:"policy" validate:"omitempty,oneof=Always Never"`
	Token  string            `json:"token" validate:"max=3"`
	Nested *Inner            `json:"nested"`
	Inner  `json:",inline"`
}

var (
	spec         = field.NewPath("spec")
	checkService = fieldrules.For[corev1.ServicePort](fieldrules.Tags{"NodePort": "max=32767"})
)

func texts(errs field.ErrorList) []string {
	var lines []string
	for _, err := range errs {
		lines = append(lines, err.Error())
	}
	return lines
}

func TestAnErrorNamesTheFieldTheValueAndTheFix(t *testing.T) {
	for name, tc := range map[string]struct {
		block sample
		want  []string
	}{
		"nothing set":              {sample{}, nil},
		"values on the bounds":     {sample{Size: new(int32(9)), Groups: []int64{0}, Policy: "Never"}, nil},
		"a zero that was written":  {sample{Size: new(int32(0))}, []string{"spec.size: Invalid value: 0: must be at least 1"}},
		"a misspelt word":          {sample{Policy: "always"}, []string{`spec.policy: Invalid value: "always": did you mean "Always"? Otherwise use one of Always, Never`}},
		"a rule without a message": {sample{Token: "hunter2"}, []string{"spec.token: Invalid value: breaks the rule max=3"}},
		"blocks inside the block":  {sample{Nested: &Inner{Depth: -1}, Inner: Inner{Depth: -1}}, nil},
		"two mistakes, one in a list": {
			sample{Size: new(int32(10)), Groups: []int64{1, -1}},
			[]string{"spec.size: Invalid value: 10: must be at most 9", "spec.groups[1]: Invalid value: -1: must be at least 0"},
		},
	} {
		NewWithT(t).Expect(texts(fieldrules.Check(&tc.block, spec))).To(Equal(tc.want), name)
	}
}

func TestASingleValueIsRefusedAtItsOwnPath(t *testing.T) {
	g := NewWithT(t)
	g.Expect(fieldrules.CheckValue("In", "oneof=In NotIn", spec)).To(BeEmpty())
	g.Expect(texts(fieldrules.CheckValue("Exists", "oneof=In NotIn", spec))).To(ConsistOf(`spec: Invalid value: "Exists": use one of In, NotIn`))
}

func TestAnExplainedRuleKeepsTheValueAndGivesItsOwnMessage(t *testing.T) {
	g, rule := NewWithT(t), fieldrules.Explained{Rule: "min=1,max=7", Message: "is not a day of the week"}
	g.Expect(rule.Check(7, spec)).To(BeEmpty())
	g.Expect(texts(rule.Check(0, spec))).To(ConsistOf("spec: Invalid value: 0: is not a day of the week"))
	g.Expect(texts(rule.Check(8, spec))).To(ConsistOf("spec: Invalid value: 8: is not a day of the week"))
}

func TestRegisteredRulesWorkLikeTags(t *testing.T) {
	NewWithT(t).Expect(texts(checkService(&corev1.ServicePort{NodePort: 40000}, spec))).To(ConsistOf("spec.nodePort: Invalid value: 40000: must be at most 32767"))
}

func TestARuleThatWouldBeSkippedCannotBeRegistered(t *testing.T) {
	for _, name := range []string{"PeriodSecond", "Exec"} { // Exec belongs to an embedded struct.
		NewWithT(t).Expect(func() { fieldrules.For[corev1.Probe](fieldrules.Tags{name: "min=0"}) }).To(PanicWith(ContainSubstring(name)))
	}
}
