package settings_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/usher-operator/usher/internal/jaeger/settings"
)

func TestANameFitsItsKindOfObjectAndKeepsItsSuffix(t *testing.T) {
	of := func(name string) settings.Names { return settings.Names{Name: name, Namespace: "shop"} }
	letters := func(count int) string { return strings.Repeat("n", count) }
	long := of(letters(100))
	for name, tc := range map[string]struct{ got, want string }{
		"a plain name keeps its dots":                      {of("a.b").Plain("-query"), "a.b-query"},
		"a Service has no dots":                            {of("a.b").Service("-query"), "a-b-query"},
		"a Service starts with a letter":                   {of("1a").Service("-query"), "jaeger-1a-query"},
		"a Service has 63 characters":                      {long.Service("-query"), letters(57) + "-query"},
		"a Job has 63 characters":                          {long.Job("-init"), letters(58) + "-init"},
		"a CronJob leaves room for the suffix of its Jobs": {long.CronJob("-clean"), letters(46) + "-clean"},
		"a cut leaves no dot before the suffix":            {of(letters(45) + ".b").CronJob("-clean"), letters(45) + "-clean"},
		"a Route shares one DNS label with its namespace":  {long.Route(), letters(58)},
		"a Route keeps a name in the longest namespace":    {settings.Names{Name: "a.b", Namespace: letters(63)}.Route(), "a-b"},
		"a label value does not end in a dash":             {settings.LabelValue(letters(62) + "-b"), letters(62)},
		"the collectors' host is the headless Service":     {of("a.b").Collectors(), "a-b-collector-headless.shop.svc"},
	} {
		t.Run(name, func(t *testing.T) {
			NewWithT(t).Expect(tc.got).To(Equal(tc.want))
		})
	}
}
