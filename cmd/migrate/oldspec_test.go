package migrate

import (
	"slices"
	"testing"

	. "github.com/onsi/gomega"

	jaegerv1 "github.com/usher-operator/usher/api/jaeger/v1"
	"github.com/usher-operator/usher/internal/specfields"
)

func TestEveryFieldOfTheOldOperatorIsStillInTheSpec(t *testing.T) {
	var paths []string
	for _, field := range specfields.Of[jaegerv1.JaegerSpec]() {
		paths = append(paths, field.Path.String())
	}
	for _, path := range slices.Concat(oldFields(), harmlessFields) {
		if !slices.Contains(paths, path) {
			t.Errorf("the spec has no field %s", path)
		}
	}
}

func TestTheFieldsThatUsherAddedCountAsNew(t *testing.T) {
	added := []string{
		"version", "serviceMonitor.enabled", "ingress.httpRoute",
		"nodeSelector", "allInOne.nodeSelector", "agent.nodeSelector",
		"priorityClassName", "ingester.priorityClassName",
		"storage.esIndexCleaner.nodeSelector", "storage.esRollover.nodeSelector", "storage.dependencies.nodeSelector",
		"storage.esRollover.priorityClassName", "storage.dependencies.priorityClassName",
		"env", "envFrom",
	}
	for _, block := range []string{"allInOne", "collector", "query", "ingester", "agent"} {
		added = append(added, block+".config", block+".env", block+".envFrom")
	}
	for _, block := range []string{"ingress", "storage.esIndexCleaner", "storage.esRollover", "storage.dependencies"} {
		added = append(added, block+".env", block+".envFrom")
	}
	for i := range added {
		added[i] = "spec." + added[i]
	}
	NewWithT(t).Expect(newFields()).To(ContainElements(added))
}

func TestAFieldInAListIsSetIfOneItemSetsIt(t *testing.T) {
	g := NewWithT(t)
	obj := parseObject(t, "tls: [{hosts: []}, {secretName: a}]")
	g.Expect(isSet(obj.Object, []string{"tls", "secretName"})).To(BeTrue())
	g.Expect(isSet(obj.Object, []string{"tls", "hosts"})).To(BeFalse())
}

func TestARollbackIsRefusedForWhatTheOldOperatorWouldLose(t *testing.T) {
	const search = "strategy: production, storage: {type: elasticsearch, options: {es.server-urls: 'https://search:9200', "
	for name, c := range map[string]struct {
		spec string
		want []string
	}{
		"fields that it reads":       {spec: "query: {nodeSelector: {disk: ssd}, priorityClassName: high}, ingress: {tls: [{secretName: a}]}"},
		"new fields that are empty":  {spec: "version: '', env: [], collector: {config: {}}, serviceMonitor: {enabled: false}"},
		"a ServiceMonitor left off":  {spec: "serviceMonitor: {interval: 30s, labels: {a: b}}"},
		"a v1 image":                 {spec: "allInOne: {image: 'jaegertracing/all-in-one:1.57'}"},
		"an image that does not run": {spec: "collector: {image: 'jaegertracing/jaeger:2.12.0'}"},
		"TLS that is switched on":    {spec: search + "es.tls.ca: /ca.crt, es.tls.enabled: true}}"},

		"each new field":            {"version: 2.12.0, query: {env: [{name: A}]}", []string{"spec.version: .*remove it", "spec.query.env: "}},
		"a new block, named once":   {"ingress: {httpRoute: {parentRefs: [{name: a, port: 80}]}}", []string{"spec.ingress.httpRoute: "}},
		"grpc storage":              {"storage: {type: grpc}", []string{"spec.storage.type: .*in memory"}},
		"a v2 image":                {"allInOne: {image: 'jaegertracing/jaeger:2.12.0'}", []string{"spec.allInOne.image: .*v1 flags"}},
		"TLS without its switch":    {search + "es.tls.ca: /ca.crt, es.tls.key: /key}}", []string{"spec.storage.options.es.tls.enabled: .*set it to true"}},
		"an option that is no text": {search + "es.tags-as-fields.include: [{a: b}]}}", []string{"spec.storage.options.es.tags-as-fields.include: .*any Jaeger"}},
		"an older spelling":         {search + "es.max-num-spans: 10}}", []string{"spec.storage.options.es.max-num-spans: .*write es.max-doc-count"}},
		"an option newer than 1.65": {search + "es.http-compression: true}}", []string{"spec.storage.options.es.http-compression: .*exits on this option"}},
	} {
		t.Run(name, func(t *testing.T) {
			obj, jaeger := parseJaeger(t, c.spec)
			expectNotes(t, unreadable(obj, &jaeger.Spec), c.want)
		})
	}
}

func TestARollbackIsRefusedForASelectorLabelThatTheSpecNoLongerGives(t *testing.T) {
	for name, c := range map[string]struct {
		spec, selector string
		want           []string
	}{
		"the old operator's own labels": {selector: "app: jaeger, sidecar.jaegertracing.io/injected: shop"},
		"a label at the top level":      {spec: "labels: {team: a}", selector: "team: a"},
		"the component's label wins":    {spec: "labels: {team: b}, allInOne: {labels: {team: a}}", selector: "team: a"},

		"a removed label":           {"", "team: a", []string{"spec.labels: Deployment shop .*team=a"}},
		"a changed label":           {"labels: {team: b}", "team: a", []string{"spec.labels: .*team=a"}},
		"another component's label": {"query: {labels: {team: a}}", "team: a", []string{"spec.labels: .*team=a"}},
		"an own label, overridden":  {"labels: {app: other}", "app: jaeger", []string{"spec.labels: .*app=jaeger"}},
	} {
		t.Run(name, func(t *testing.T) {
			_, jaeger := parseJaeger(t, c.spec)
			workload := parseObject(t, "{kind: Deployment, metadata: {name: shop}, spec: {selector: {matchLabels: {app.kubernetes.io/component: all-in-one, "+c.selector+"}}}}")
			expectNotes(t, lostSelectorLabels(&jaeger.Spec, workload), c.want)
		})
	}
}
