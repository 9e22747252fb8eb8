package main

import (
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/usher-operator/usher/cmd"
	"github.com/usher-operator/usher/internal/version"
)

// checkout is a copy of the folders that the generator works on.
type checkout struct {
	Gomega
	generator
}

func newCheckout(t *testing.T) *checkout {
	t.Helper()
	c := &checkout{NewWithT(t), generator{root: t.TempDir(), kinds: cmd.RegisteredKinds(), version: version.Development}}
	for _, folder := range []string{"config", "charts"} {
		c.Expect(os.CopyFS(c.path(folder), os.DirFS("../../../"+folder))).To(Succeed())
	}
	return c
}

func (c *checkout) edit(name, old, replacement string) {
	text, err := c.read(name)
	c.Expect(text, err).To(ContainSubstring(old))
	c.Expect(c.write(name, strings.ReplaceAll(text, old, replacement))).To(Succeed())
}

func (c *checkout) files() map[string]string {
	files := map[string]string{}
	c.Expect(fs.WalkDir(os.DirFS(c.root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name], err = c.read(name)
		}
		return err
	})).To(Succeed())
	return files
}

func (c *checkout) filesWith(text string) []string {
	var names []string
	for name, content := range c.files() {
		if strings.Contains(content, text) {
			names = append(names, name)
		}
	}
	return names
}

// addSpecimen registers an opt-in kind, and gives it the base that the first step of make generate would write.
func (c *checkout) addSpecimen() {
	c.kinds.All = append(c.kinds.All, "specimen")
	rename := strings.NewReplacer("addon", "specimen", "Addon", "Specimen")
	for name, text := range c.files() {
		if strings.HasPrefix(name, "config/kinds/addon/") {
			c.Expect(c.write(rename.Replace(name), rename.Replace(text))).To(Succeed())
		}
	}
}

// grantSpecimen adds a resource to the role of the kind that addSpecimen made.
func (c *checkout) grantSpecimen(group, resource string) {
	c.edit("config/kinds/specimen/role.yaml", "\nrules:\n", "\nrules:\n- {apiGroups: ['"+group+"'], resources: ["+resource+"], verbs: [get]}\n")
}

func TestCommittedFilesAgreeWithTheKindsAndTheVersion(t *testing.T) {
	c := newCheckout(t)
	committed := c.files()
	c.Expect(c.run()).To(Succeed())
	c.Expect(c.files()).To(BeComparableTo(committed), "run make generate")
}

func TestNewKindReachesEveryFileThatListsKinds(t *testing.T) {
	listsOfAll := []string{"charts/usher/values.schema.json", "charts/usher/values.yaml", "charts/usher/templates/kinds/_kinds.tpl"}
	listsOfDefaults := []string{"config/default/kustomization.yaml", "config/manager/deployment.yaml", "config/selfsigned/roles.yaml"}
	const confined = "charts/usher/templates/rbac/watched-namespaces.yaml"
	for name, test := range map[string]struct {
		byDefault, clusterWide bool
		want                   []string
	}{
		"opt-in":        {want: []string{confined}},
		"on by default": {byDefault: true, want: append(listsOfDefaults, confined)},
		"cluster-wide":  {clusterWide: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := newCheckout(t)
			c.addSpecimen()
			if test.byDefault {
				c.kinds.Default = append(c.kinds.Default, "specimen")
			}
			if test.clusterWide {
				c.kinds.ClusterWide = append(c.kinds.ClusterWide, "specimen")
			}
			c.Expect(c.run()).To(Succeed())

			var own, shared []string
			for _, file := range c.filesWith("specimen") {
				if strings.Contains(file, "/kinds/specimen/") {
					own = append(own, file)
				} else {
					shared = append(shared, file)
				}
			}
			c.Expect(shared).To(ConsistOf(slices.Concat(listsOfAll, test.want)))
			c.Expect(own).To(ContainElements(
				"charts/usher/templates/kinds/specimen/customresourcedefinition-specimens.usher.dev.yaml",
				"charts/usher/templates/kinds/specimen/clusterrole-usher-specimen.yaml",
				"charts/usher/templates/kinds/specimen/validatingwebhookconfiguration-usher-specimen.yaml",
			))
		})
	}
}

func TestRemovedKindLeavesNothingBehind(t *testing.T) {
	c := newCheckout(t)
	c.Expect(c.run()).To(Succeed())
	before := c.files()
	c.addSpecimen()
	c.kinds.Default = append(c.kinds.Default, "specimen")
	c.Expect(c.run()).To(Succeed())

	c.kinds = cmd.RegisteredKinds()
	c.Expect(os.RemoveAll(c.path("config/kinds/specimen"))).To(Succeed())
	c.Expect(c.run()).To(Succeed())
	c.Expect(c.files()).To(BeComparableTo(before))
}

func TestVersionReachesTheDeploymentAndTheChart(t *testing.T) {
	c := newCheckout(t)
	c.version = "v98.76.54"
	c.Expect(c.run()).To(Succeed())
	c.Expect(c.read("config/manager/deployment.yaml")).To(ContainSubstring("image: ghcr.io/usher-operator/usher:v98.76.54\n"))
	c.Expect(c.read("charts/usher/Chart.yaml")).To(ContainSubstring("\nversion: 98.76.54\nappVersion: v98.76.54\n"))
	c.Expect(c.filesWith(version.Development)).To(BeEmpty())
}

func TestScopeOfAResourceIsDerived(t *testing.T) {
	for name, test := range map[string]struct {
		group, resource, crdScope string
		clusterScoped             bool
	}{
		"Kubernetes' own, without a namespace": {"storage.k8s.io", "volumeattachments", "Namespaced", true},
		"Kubernetes' own, with a namespace":    {"apps", "controllerrevisions", "Namespaced", false},
		"a subresource":                        {"", "persistentvolumes/status", "Namespaced", true},
		"a cluster-scoped CRD of Usher's":      {"usher.dev", "specimens", "Cluster", true},
		"a namespaced CRD of Usher's":          {"usher.dev", "specimens", "Namespaced", false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := newCheckout(t)
			c.addSpecimen()
			c.edit("config/kinds/specimen/usher.dev_specimens.yaml", "scope: Namespaced", "scope: "+test.crdScope)
			c.grantSpecimen(test.group, test.resource)
			c.Expect(c.run()).To(Succeed())
			parent, _, _ := strings.Cut(test.resource, "/")
			c.Expect(slices.Contains(c.filesWith("- "+parent+"\n"), "config/rbac/scopes.yaml")).To(Equal(test.clusterScoped))
		})
	}
}

func TestDisagreementIsRefusedWithTheFileAndTheFix(t *testing.T) {
	const deployment = "config/manager/deployment.yaml"
	for name, test := range map[string]struct {
		mistake func(*checkout)
		want    string
	}{
		"a kind that is not registered": {
			func(c *checkout) { c.addSpecimen(); c.kinds = cmd.RegisteredKinds() },
			`add specimen.Kind\(\) to allKinds in cmd/kinds.go`,
		},
		"a kind without a base": {
			func(c *checkout) { c.kinds.All = append(c.kinds.All, "specimen") },
			`config/kinds/specimen does not exist: put the kind's types in api/specimen`,
		},
		"another project's resource, named like one of Kubernetes'": {
			func(c *checkout) { c.addSpecimen(); c.grantSpecimen("config.openshift.io", "ingresses") },
			`ingresses.config.openshift.io, whose scope is unknown: .* otherScopes in cmd/install/generate/scopes.go`,
		},
		"one name with two scopes": {
			func(c *checkout) {
				c.addSpecimen()
				c.edit("config/kinds/specimen/usher.dev_specimens.yaml", "name: specimens.usher.dev", "name: clusterroles.usher.dev")
				c.edit("config/kinds/specimen/role.yaml", "- specimens", "- clusterroles")
			},
			`clusterroles.usher.dev, which has the scope Namespaced.*cmd/install/confine.go`,
		},
		"a file that the chart has no condition for": {
			func(c *checkout) {
				c.Expect(c.write("config/extra/map.yaml", "apiVersion: v1\nkind: ConfigMap\n")).To(Succeed())
			},
			`config/extra/map.yaml: .* fileConditions in cmd/install/generate/chart.go`,
		},
		"a generated value whose line is gone": {
			func(c *checkout) { c.edit("charts/usher/Chart.yaml", "appVersion:", "# appVersion:") },
			`charts/usher/Chart.yaml: 0 places match .*appVersion`,
		},
		"a field that the chart edits is gone": {
			func(c *checkout) { c.edit(deployment, "nodeSelector:", "overhead:") },
			deployment + `: the chart edits spec.template.spec.nodeSelector .* is missing`,
		},
		"a value that shares its line": {
			func(c *checkout) {
				c.edit(deployment, "- name: health\n          containerPort: 8081", "- {name: health, containerPort: 8081}")
			},
			`ports.health.containerPort .* does not have a line to itself`,
		},
		"a list that cannot be continued": {
			func(c *checkout) { c.edit(deployment, "        env:\n", "        env: []\n        envFrom:\n") },
			`usher.env .* is not a map or list in block style`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := newCheckout(t)
			test.mistake(c)
			c.Expect(c.run()).To(MatchError(MatchRegexp(test.want)))
			c.Expect(c.path("charts/usher/templates/manager/deployment-usher.yaml")).To(BeARegularFile(), "a failure must leave the templates in place")
		})
	}
}

func TestEditsKeepTheRestOfTheText(t *testing.T) {
	const head = "apiVersion: v1\nkind: Thing\n"
	for name, test := range map[string]struct {
		source string
		edit   func(*manifest)
		want   string
	}{
		"braces of the base are hidden from Helm": {
			"a: x {{ $y }}\n", func(*manifest) {},
			"a: x {{ \"{{\" }} $y }}\n",
		},
		"an addition follows the last line of a long scalar, and its nindent moves with it": {
			"a:\n  b: |\n    one\n\n    two\n# Why c.\nc: 1\n", func(m *manifest) { m.at("a").add("{{ nindent 2 }}") },
			"a:\n  b: |\n    one\n\n    two\n  {{ nindent 4 }}\n# Why c.\nc: 1\n",
		},
		"an item's condition ends before an addition to its list, whichever edit came first": {
			"a:\n- name: x\n  b: 1\n", func(m *manifest) { m.at("a").add("- more"); m.at("a", "x").onlyIf("y") },
			"a:\n{{- if y }}\n- name: x\n  b: 1\n{{- end }}\n- more\n",
		},
		"the namespace is replaced, also inside a value": {
			"a: usher-system\nb:\n- x.usher-system.svc\n", func(m *manifest) { useReleaseNamespace(m.top()) },
			"a: {{ $.Release.Namespace | quote }}\nb:\n- {{ printf \"x.%s.svc\" $.Release.Namespace | quote }}\n",
		},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			m, err := parseManifest("thing.yaml", head+test.source)
			g.Expect(err).NotTo(HaveOccurred())
			test.edit(m)
			g.Expect(m.text()).To(Equal(head + test.want))
		})
	}
}
