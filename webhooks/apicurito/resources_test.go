package apicurito_test

import (
	"encoding/json"
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/resource"
	"sigs.k8s.io/yaml"
)

func TestResourcesMergeWithTheDefaults(t *testing.T) {
	for name, tc := range map[string]struct{ given, want string }{
		"nothing given": {
			`{}`, `{requests: {cpu: 500m, memory: 64Mi}, limits: {cpu: "1", memory: 128Mi}}`,
		},
		"one limit keeps the other": {
			`{limits: {memory: 1Gi}}`, `{requests: {cpu: 500m, memory: 64Mi}, limits: {cpu: "1", memory: 1Gi}}`,
		},
		"a low limit lowers the default request": {
			`{limits: {cpu: 100m, memory: 32Mi}}`, `{requests: {cpu: 100m, memory: 32Mi}, limits: {cpu: 100m, memory: 32Mi}}`,
		},
		"a high request raises the default limit": {
			`{requests: {cpu: 2}}`, `{requests: {cpu: "2", memory: 64Mi}, limits: {cpu: "2", memory: 128Mi}}`,
		},
		"a resource without a default": {
			`{requests: {ephemeral-storage: 1G}}`, `{requests: {cpu: 500m, memory: 64Mi, ephemeral-storage: 1G}, limits: {cpu: "1", memory: 128Mi}}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			settings, report := admit("resourcesUI: "+tc.given, bare)
			g.Expect(report.Errors).To(BeEmpty())
			g.Expect(yaml.Marshal(settings.UI.Resources)).To(MatchYAML(tc.want))
			g.Expect(yaml.Marshal(settings.Generator.Resources)).To(MatchYAML(`{requests: {cpu: 500m, memory: 256Mi}, limits: {cpu: "1", memory: 512Mi}}`))
		})
	}
}

func TestEqualQuantitiesGetOneSpellingAndKeepTheirValue(t *testing.T) {
	for _, spellings := range [][]string{
		{"1", "1000m", "1.0", "1e0"},
		{"1500m", "1.5"},
		{"1Gi", "1024Mi", "1073741824", "1048576Ki"},
		{"1536Mi", "1.5Gi", "1610612736"},
		{"128M", "128e6", "128000000", "125000Ki", "0.128G"},
		{"123456789", "123456.789k"},
		{"0", "0Mi", "0m"},
		{"1e30"},
	} {
		t.Run(spellings[0], func(t *testing.T) {
			g := NewWithT(t)
			for _, spelling := range spellings {
				settings, report := admit(fmt.Sprintf("resourcesUI: {limits: {ephemeral-storage: %q}}", spelling), bare)
				g.Expect(report.Errors).To(BeEmpty())
				limit := settings.UI.Resources.Limits.StorageEphemeral()
				g.Expect(limit.Cmp(resource.MustParse(spelling))).To(BeZero())
				g.Expect(json.Marshal(limit)).To(BeEquivalentTo(`"`+spellings[0]+`"`), spelling)
			}
		})
	}
}
