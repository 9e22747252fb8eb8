package monitors

import (
	"cmp"
	"errors"
	"fmt"
	"regexp/syntax"
	"strings"
	"unicode"

	monitoringv1 "github.com/prometheus-operator/prometheus-operator/pkg/apis/monitoring/v1"

	"github.com/usher-operator/usher/internal/otel"
)

const maxRegexLength = 8192

// relabeling is one of a monitor's own rules.
type relabeling monitoringv1.RelabelConfig

// relabelRules checks and converts the rules in one of an endpoint's lists, whose name is for messages.
func relabelRules(given []monitoringv1.RelabelConfig, list string) ([]otel.Relabel, error) {
	var rules []otel.Relabel
	for i, rule := range given {
		r := relabeling(rule).withoutDefaults()
		if err := cmp.Or(r.checkAction(), checkLabelNames(r.SourceLabels), checkRegex(r.Regex)); err != nil {
			return nil, unusablef("%s[%d]: %v", list, i, err)
		}
		rules = append(rules, otel.Relabel{
			Action: r.Action, SourceLabels: otel.Texts(r.SourceLabels), Separator: (*otel.Text)(r.Separator), Regex: otel.Text(r.Regex),
			Modulus: uint32(r.Modulus), TargetLabel: otel.Text(r.TargetLabel), Replacement: (*otel.Text)(r.Replacement),
		})
	}
	return rules, nil
}

// withoutDefaults clears the fields that only repeat a default, because some actions refuse a field that is set at all.
func (r relabeling) withoutDefaults() relabeling {
	r.Action = strings.ToLower(cmp.Or(r.Action, "replace"))
	if r.Regex == "(.*)" {
		r.Regex = ""
	}
	if r.Separator != nil && *r.Separator == ";" {
		r.Separator = nil
	}
	if r.Replacement != nil && *r.Replacement == "$1" {
		r.Replacement = nil
	}
	return r
}

// checkAction makes the checks that Prometheus makes when it loads a rule.
func (r relabeling) checkAction() error {
	demand := func(met bool, what string) error {
		if met {
			return nil
		}
		return fmt.Errorf("action %s %s", r.Action, what)
	}
	target := demand(r.TargetLabel != "", "needs targetLabel")
	plain := r.Modulus == 0 && r.Separator == nil && r.Replacement == nil

	switch r.Action {
	case "keep", "drop":
		return nil
	case "replace":
		return target
	case "hashmod":
		return cmp.Or(target, demand(r.Modulus > 0, "needs modulus"))
	case "lowercase", "uppercase":
		return cmp.Or(target, demand(r.Replacement == nil, "takes no replacement"))
	case "keepequal", "dropequal":
		return cmp.Or(target, demand(plain && r.Regex == "", "takes only sourceLabels and targetLabel"))
	case "labelmap":
		return demand(r.Replacement == nil || *r.Replacement != "", "needs a replacement that is not empty")
	case "labeldrop", "labelkeep":
		return demand(plain && len(r.SourceLabels) == 0 && r.TargetLabel == "", "takes only regex")
	}
	return fmt.Errorf("the action %q is unknown", r.Action)
}

// checkLabelNames is stricter than Prometheus, because the receiver writes these
// names into a YAML flow list without quoting all that needs it there.
func checkLabelNames(names []monitoringv1.LabelName) error {
	for _, name := range names {
		if name == "" || strings.ContainsFunc(string(name), func(r rune) bool {
			return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_./-", r)
		}) {
			return fmt.Errorf("sourceLabels: %q is not a label name", name)
		}
	}
	return nil
}

func checkRegex(regex string) error {
	if len(regex) > maxRegexLength {
		return fmt.Errorf("regex is longer than %d characters", maxRegexLength)
	}
	parsed, err := syntax.Parse("^(?s:"+regex+")$", syntax.Perl)
	if err != nil {
		return fmt.Errorf("regex: %w", err)
	}
	// Counted repeats are compiled to copies, so a short expression could take the aggregator's memory.
	if expandedSize(parsed) > 500+4*len(regex) {
		return errors.New("regex repeats too much: use + or * in place of large counts")
	}
	return nil
}

func expandedSize(regex *syntax.Regexp) int {
	size := 1 + len(regex.Rune)/8
	if regex.Op == syntax.OpLiteral {
		size = len(regex.Rune)
	}
	for _, part := range regex.Sub {
		size += expandedSize(part)
	}
	if regex.Op == syntax.OpRepeat {
		return (size - 1) * max(regex.Min, regex.Max, 1)
	}
	return size
}
