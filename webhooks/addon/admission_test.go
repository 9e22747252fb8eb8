package addon_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	jsonpatch "github.com/evanphx/json-patch/v5"
	. "github.com/onsi/gomega"
	authorizationv1 "k8s.io/api/authorization/v1"
	"sigs.k8s.io/yaml"

	addonv1 "github.com/usher-operator/usher/api/addon/v1alpha1"
	"github.com/usher-operator/usher/webhooks"
	"github.com/usher-operator/usher/webhooks/addon"
)

const valid = `{apiVersion: usher.dev/v1alpha1, kind: Addon, metadata: {name: web, namespace: home},
  spec: {serviceAccountName: deployer, source: {package: {name: web}}}}`

// manifest is the valid Addon with a merge patch applied to it.
func manifest(g Gomega, patch string) []byte {
	base, err := yaml.YAMLToJSON([]byte(valid))
	g.Expect(err).NotTo(HaveOccurred())
	change, err := yaml.YAMLToJSON([]byte(patch))
	g.Expect(err).NotTo(HaveOccurred())
	merged, err := jsonpatch.MergePatch(base, change)
	g.Expect(err).NotTo(HaveOccurred())
	return merged
}

func inline(text string) string {
	return fmt.Sprintf("source: {package: null, inline: %q}", text)
}

func review(g Gomega, object, old []byte) webhooks.Verdict {
	verdict, err := addon.New().Review(webhooks.Request{Object: object, Old: old})
	g.Expect(err).NotTo(HaveOccurred())
	return verdict
}

func stored(g Gomega, object []byte) []byte {
	verdict := review(g, object, nil)
	g.Expect(verdict.Errors).To(BeEmpty())
	result, err := verdict.Apply(object)
	g.Expect(err).NotTo(HaveOccurred())
	return result
}

func TestConstantDefaultsAreStoredAndShorthandIsNormalised(t *testing.T) {
	g := NewWithT(t)
	digest := strings.Repeat("ab", 32)
	for sent, want := range map[string]string{
		"{}": "{interval: 5m, prune: true, deletionPolicy: Delete}",
		"{interval: 1d, prune: false, deletionPolicy: delete, imageRegistry: m.example.com/}": "{interval: 24h, prune: false, deletionPolicy: Delete, imageRegistry: m.example.com}",
		"{source: {package: null, configMapRef: {name: a, sha256: 'SHA256:" + strings.ToUpper(digest) + "  -'}}}": "{interval: 5m, prune: true, deletionPolicy: Delete, " +
			"source: {package: null, configMapRef: {name: a, sha256: " + digest + "}}}",
	} {
		result := stored(g, manifest(g, "spec: "+sent))
		g.Expect(result).To(MatchJSON(manifest(g, "spec: "+want)))
		again := review(g, result, result)
		g.Expect(again.Errors).To(BeEmpty())
		g.Expect(again.Patch).To(BeEmpty())
	}
}

const configMap = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n"

func TestMistakesAreRefusedWithTheirFieldAndAFix(t *testing.T) {
	g := NewWithT(t)
	for spec, want := range map[string]string{
		"serviceAccountName: ''":                                        "^spec.serviceAccountName: Required",
		"serviceAccountName: 'system:serviceaccount:other:admin'":       "^spec.serviceAccountName: .*in the Addon's namespace",
		"source: {package: null}":                                       "^spec.source: Required.*exactly one",
		"source: {inline: ''}":                                          `^spec.source: .*"inline, package".*exactly one`,
		"source: {package: {name: 'https://example.com/a'}}":            "^spec.source.package.name: .*not an address",
		"source: {package: {channel: ../stable}}":                       "^spec.source.package.channel: ",
		"source: {package: {version: '>=1.0'}}":                         "^spec.source.package.version: .*range",
		"source: {package: null, configMapRef: {name: a, sha256: abc}}": "^spec.source.configMapRef.sha256: .*64 hexadecimal",
		"interval: '5'":                                                         "^spec.interval: .*no unit",
		"interval: 0s":                                                          "^spec.interval: .*at least 1s.*suspend",
		"deletionPolicy: Orfan":                                                 `^spec.deletionPolicy: .*did you mean "Orphan"`,
		"dependsOn: [{name: web}]":                                              `^spec.dependsOn\[0\].name: .*itself`,
		"dependsOn: [{name: a, namespace: A}]":                                  `^spec.dependsOn\[0\].namespace: `,
		"minOperatorVersion: '>=1'":                                             "^spec.minOperatorVersion: .*no range",
		"variables: {my-name: a}":                                               `^spec.variables\[my-name\]: `,
		"substitute: false, variables: {a: b}":                                  "^spec.variables: Forbidden",
		"commonLabels: {a: 'b c'}":                                              `^spec.commonLabels\[a\]: `,
		"commonLabels: {usher.dev/owner-kind: a}":                               "Usher's own",
		"imageRegistry: 'https://m.example.com'":                                "^spec.imageRegistry: .*no scheme",
		"imagePullSecret: My_Secret":                                            "^spec.imagePullSecret: ",
		"patches: [{patch: 'a: b', target: {}}]":                                `^spec.patches\[0\].target: Required`,
		"patches: [{patch: 'a: b', target: {labelSelector: 'a b'}}]":            `^spec.patches\[0\].target.labelSelector: `,
		"patches: [{patch: 'a: ${b}', target: {kind: Job}}]":                    `^spec.patches\[0\].patch: .*line 1: variable "b"`,
		inline(configMap + "data: [\n"):                                         `^spec.source.inline: Invalid value: line \d: invalid YAML`,
		inline(configMap + "---\n" + configMap):                                 "^spec.source.inline: .*line 5: .*duplicate of the one at line 1",
		inline(configMap + "data:\n  a: ${b}\n"):                                `^spec.source.inline: .*line 5: variable "b" is not defined`,
		inline(configMap + "immutable: 'true'\n"):                               "^spec.source.inline: .*line 4: .*without quotes",
		inline(configMap) + ", patches: [{patch: 'a: b', target: {kind: Job}}]": `^spec.patches\[0\].patch: .*matches no object`,
	} {
		g.Expect(review(g, manifest(g, "spec: {"+spec+"}"), nil).Errors).To(HaveExactElements(MatchError(MatchRegexp(want))), spec)
	}
}

func TestEveryMistakeIsReportedAtOnceWithoutTheManifests(t *testing.T) {
	g := NewWithT(t)
	secret := "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\nstringData: {password: hunter2, a: '${a}', b: '${b}'}\n"
	errs := review(g, manifest(g, "spec: {interval: soon, imageRegistry: '!', "+inline(secret)+"}"), nil).Errors
	g.Expect(errs).To(HaveLen(4))
	g.Expect(errs.ToAggregate().Error()).NotTo(ContainSubstring("hunter2"))
}

func TestWhatHasNoEffectIsAWarning(t *testing.T) {
	g := NewWithT(t)
	for spec, want := range map[string]string{
		"source: {package: {channel: beta, version: 1.0.0}}": "spec.source.package.channel",
		"preserveImagePath: true":                            "spec.preserveImagePath",
		"minOperatorVersion: 99.0.0":                         "spec.minOperatorVersion",
		"dependsOn: [{name: a}, {name: a, namespace: home}]": "spec.dependsOn[1]",
		inline("# nothing"):                                  "spec.source.inline",
		inline(configMap) + ", variables: {spare: a}":        "spec.variables[spare]",
	} {
		verdict := review(g, manifest(g, "spec: {"+spec+"}"), nil)
		g.Expect(verdict.Errors).To(BeEmpty(), spec)
		g.Expect(verdict.Warnings).To(HaveExactElements(HaveField("Field", want)), spec)
	}
}

func TestOrphanIsStoredWithTheFinalizer(t *testing.T) {
	g := NewWithT(t)
	for before, after := range map[string]string{
		"{}":                                `"finalizers":["usher.dev/cleanup"]`,
		"{finalizers: [example.com/a]}":     `"finalizers":["example.com/a","usher.dev/cleanup"]`,
		"{finalizers: [usher.dev/cleanup]}": `"finalizers":["usher.dev/cleanup"]`,
		// The API server refuses a new finalizer on an object that is being deleted.
		"{finalizers: [example.com/a], deletionTimestamp: '2026-01-01T00:00:00Z'}": `"finalizers":["example.com/a"]`,
	} {
		g.Expect(string(stored(g, manifest(g, "{metadata: "+before+", spec: {deletionPolicy: orphan}}")))).To(ContainSubstring(after))
	}
}

func TestAStoredMistakeInABuiltInKindIsExcusedOnAnyLine(t *testing.T) {
	g := NewWithT(t)
	inline := func(text string) []byte { return manifest(g, `spec: {source: {package: null, inline: "`+text+`"}}`) }
	const mistake = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, date: {}}"
	old := inline(mistake)
	g.Expect(review(g, old, nil).Errors).To(HaveLen(1))
	g.Expect(review(g, inline(`# A comment.\n`+mistake), old).Errors).To(BeEmpty())
	g.Expect(review(g, inline(strings.Replace(mistake, "date", "dat", 1)), old).Errors).To(HaveLen(1))
}

func TestEveryChangeOfTheSpecNeedsTheRightToImpersonate(t *testing.T) {
	g := NewWithT(t)
	impersonate := func(account string) OmegaMatcher {
		return HaveExactElements(HaveField("Attributes", authorizationv1.ResourceAttributes{Verb: "impersonate", Resource: "serviceaccounts", Namespace: "home", Name: account}))
	}
	old := manifest(g, "{}")
	g.Expect(review(g, old, nil).Access).To(impersonate("deployer"))
	g.Expect(review(g, manifest(g, "spec: {serviceAccountName: admin}"), old).Access).To(impersonate("admin"))
	for _, spec := range []string{"suspend: true", "adopt: true", "prune: false", "deletionPolicy: Orphan", "variables: {a: b}", "source: {package: {channel: beta}}"} {
		g.Expect(review(g, manifest(g, "spec: {"+spec+"}"), old).Access).To(impersonate("deployer"), spec)
	}
	g.Expect(review(g, manifest(g, "metadata: {labels: {a: b}}"), old).Access).To(BeEmpty())
}

func TestAnInvalidSpecHasACarefulLifecycle(t *testing.T) {
	g := NewWithT(t)
	g.Expect(addon.ReadLifecycle(addonv1.AddonSpec{ServiceAccountName: "a", Interval: "1d", DeletionPolicy: "delete"})).
		To(Equal(addon.Lifecycle{ServiceAccount: "a", Interval: 24 * time.Hour}))
	g.Expect(addon.ReadLifecycle(addonv1.AddonSpec{ServiceAccountName: "other:a", Interval: "soon", DeletionPolicy: "Keep"})).
		To(Equal(addon.Lifecycle{Interval: 5 * time.Minute, Orphan: true}))
}
