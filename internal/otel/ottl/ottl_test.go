package ottl_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/usher-operator/usher/internal/otel/ottl"
)

var language = ottl.Language{
	Functions: map[string]ottl.Function{
		"IsMatch":    {Parameters: []string{"Target any", "Pattern any"}},
		"Concat":     {Parameters: []string{"Vals list", "Delimiter any"}},
		"Sort":       {Parameters: []string{"Target any", "Order string?"}},
		"IsRootSpan": {Only: []string{"span"}},
		"HasAttr":    {Only: []string{"metric"}},
	},
	Contexts: map[string]ottl.Context{"span": {
		Paths: []string{"name", "kind", "status.code", "attributes[]", "resource.attributes[]"},
		Enums: []string{"SPAN_KIND_SERVER"},
	}},
}

var soundConditions = []string{
	`true`,
	`not IsRootSpan()`,
	`attributes["a"][0] != nil and (kind == SPAN_KIND_SERVER or not (name == "a\\d"))`,
	`(status.code + 1) * -2.5 >= 3`,
	`Concat([name, resource.attributes["a"]], "/") == "a"`,
	`Sort(attributes[name], order = "desc")[0] == {"a": [1, 0x0f]}`,
	`IsMatch(name, attributes["pattern"])`,
}

func TestASoundConditionPasses(t *testing.T) {
	for _, condition := range soundConditions {
		NewWithT(t).Expect(language.Check("span", condition)).To(Succeed(), condition)
	}
}

func TestAFaultyConditionIsToldItsFix(t *testing.T) {
	for condition, says := range map[string]string{
		``:                            "ends too early",
		`name`:                        "not a condition",
		`name = "a"`:                  "compare with ==",
		`name == 'a'`:                 "double quotes",
		`name == "a`:                  "closing quote",
		`name == "\d"`:                "backslash twice",
		`name == "a" && true`:         "and, or and not",
		`name == "a" or name`:         "must be conditions",
		`(name == "a"`:                "close its brackets",
		`name + "a" == "b"`:           "Concat",
		`attribute["a"] == 1`:         "did you mean attributes?",
		`http.route == "/"`:           `attributes["name"]`,
		`name["a"] == 1`:              "takes no index",
		`kind == SERVER`:              "SPAN_KIND_SERVER",
		`isMatch(name, "a")`:          "did you mean IsMatch?",
		`IsMatch(name)`:               "IsMatch(Target, Pattern)",
		`IsMatch(name, "*")`:          "not a regular expression",
		`Concat(name, "/") == "a"`:    "a list literal",
		`Sort(name, by = "a") == nil`: "names of the arguments",
		`[1, 2 3] == nil`:             "out of place",
		`HasAttr()`:                   "on a metric",
		strings.Repeat("(", 100_000):  "nested",
	} {
		NewWithT(t).Expect(language.Check("span", condition)).To(MatchError(ContainSubstring(says)), "%.50s", condition)
	}
}

func TestAStrayBracketIsFoundWhereverItStands(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		condition := rapid.SampledFrom(soundConditions).Draw(t, "condition")
		at := rapid.IntRange(0, len(condition)).Draw(t, "at")
		bracket := rapid.SampledFrom(strings.Split("()[]{}", "")).Draw(t, "bracket")
		if strings.Count(condition[:at], `"`)%2 == 0 {
			NewWithT(t).Expect(language.Check("span", condition[:at]+bracket+condition[at:])).NotTo(Succeed())
		}
	})
}
