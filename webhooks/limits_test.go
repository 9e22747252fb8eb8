package webhooks_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/usher-operator/usher/internal/platform"
	"github.com/usher-operator/usher/webhooks"
)

func windows(count int) string {
	return "windows: [" + strings.Repeat("1h, ", count) + "]"
}

// heavy is an object that is past the size limit only with its annotation, which is added without a call to the webhook.
func heavy(fields string, padding int) string {
	return fmt.Sprintf("{metadata: {annotations: {note: %s}}, spec: {%s, volumes: [{name: %s}]}}", strings.Repeat("a", 200_000), fields, strings.Repeat("b", padding))
}

func TestWhatIsRefusedPastALimit(t *testing.T) {
	nested := "volumes: [" + strings.Repeat("{projected: {sources: ["+strings.Repeat("{}, ", 500)+"]}}, ", 20) + "]"
	for name, tc := range map[string]struct {
		write
		refusal string
	}{
		"a list at the limit":      {write{object: "spec: {" + windows(1000) + "}"}, ""},
		"a list past the limit":    {write{object: "spec: {" + windows(1001) + "}"}, "spec.windows: Forbidden: has 1001 items and the limit is 1000: make it smaller"},
		"many lists that each fit": {write{object: "spec: {" + nested + "}"}, "spec: Forbidden: has 10062 values in all and the limit is 10000: make it smaller"},
		"no rule runs on it":       {write{object: "spec: {mode: x, " + windows(1001) + "}"}, "spec.windows: Forbidden: has 1001 items and the limit is 1000: make it smaller"},
		"another operator's":       {write{object: "{metadata: {labels: {operator: other}}, spec: {" + windows(1001) + "}}"}, ""},

		"an edit that shrinks it":       {write{old: "spec: {" + windows(1002) + "}", object: "spec: {" + windows(1001) + "}"}, ""},
		"an edit of its metadata":       {write{old: "spec: {" + windows(1001) + "}", object: "{metadata: {finalizers: []}, spec: {" + windows(1001) + "}}"}, ""},
		"an edit that adds a field":     {write{old: "spec: {" + windows(1001) + "}", object: "spec: {ttl: 1h, " + windows(1001) + "}"}, "has 1001 items"},
		"a shrinking edit is judged":    {write{old: "spec: {" + windows(1009) + "}", object: "spec: {mode: x, " + windows(1001) + "}"}, "spec.mode"},
		"one excess traded for another": {write{old: heavy("ttl: 1h", 900_000), object: "spec: {" + windows(1001) + "}"}, "has 1001 items"},
		"a handover": {
			write{old: "{metadata: {labels: {operator: other}}, spec: {" + windows(1002) + "}}", object: "spec: {" + windows(1001) + "}"}, "has 1001 items",
		},
		"an edit of an object whose annotations made it too large": {
			write{old: heavy("ttl: 1h", 900_000), object: heavy("ttl: 1h, account: a", 900_000)}, "the limit is 1 MiB",
		},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			verdict, _ := tc.review(t)
			if tc.refusal == "" {
				g.Expect(verdict.Errors).To(BeEmpty())
			} else {
				g.Expect(verdict.Errors).To(ConsistOf(MatchError(ContainSubstring(tc.refusal))))
			}
		})
	}
}

func TestNoStoredObjectHidesAChangeFromTheAccessReview(t *testing.T) {
	const undecodable = "volumes: [{name: a, secret: wrong-type}]"
	for name, w := range map[string]write{
		"too large, and shrinking":        {old: heavy("ttl: 1h", 900_000), object: heavy("account: a", 899_000)},
		"too large, and then small":       {old: heavy("ttl: 1h", 900_000), object: "spec: {account: a}"},
		"undecodable, and shrinking":      {old: "spec: {mode: production, " + undecodable + "}", object: "spec: {account: a, " + undecodable + "}"},
		"undecodable, and then corrected": {old: "spec: {account: a, " + undecodable + "}", object: "spec: {account: a}"},
	} {
		t.Run(name, func(t *testing.T) {
			verdict, _ := w.review(t)
			NewWithT(t).Expect(verdict).To(And(HaveField("Report.Errors", BeEmpty()), HaveField("Access", HaveLen(1))))
		})
	}
	verdict, _ := write{old: "spec: {" + undecodable + "}", object: "spec: {account: a, " + undecodable + "}"}.review(t)
	NewWithT(t).Expect(verdict.Errors).To(ConsistOf(HaveField("Field", "spec.volumes.secret")), "an edit that grows what cannot be judged")
}

func TestAStoredObjectPastALimitKeepsRunning(t *testing.T) {
	for name, stored := range map[string]string{
		"a long list":       `{"spec": {"windows": [` + strings.Repeat(`"1h",`, 1000) + `"1h"]}}`,
		"large annotations": `{"metadata": {"annotations": {"a": "` + strings.Repeat("a", webhooks.MaxObjectBytes) + `"}}, "spec": {}}`,
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			obj, _, report := widgets.Admit([]byte(stored), platform.Facts{})
			g.Expect(report).To(And(HaveField("Errors", BeEmpty()), HaveField("Objections", HaveLen(1))))
			g.Expect(obj.Spec.Mode).To(Equal("allInOne"))
		})
	}
	_, _, report := widgets.Admit([]byte(`{"spec": {"account": "`+strings.Repeat("a", webhooks.MaxObjectBytes)+`"}}`), platform.Facts{})
	NewWithT(t).Expect(report.Failed()).To(BeTrue(), "a spec that no release has run")
}
