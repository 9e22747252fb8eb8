package cmd_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"golang.org/x/text/encoding/unicode"
	"sigs.k8s.io/yaml"

	"github.com/usher-operator/usher/cmd"
)

const cleanJaeger = `apiVersion: jaegertracing.io/v1
kind: Jaeger
metadata:
  name: shop
spec:
  strategy: production
  collector:
    maxReplicas: 5
    resources:
      requests: {cpu: 100m, memory: 128Mi}
  query:
    resources:
      requests: {cpu: 100m, memory: 256Mi}
  ingress:
    enabled: false
  storage:
    type: elasticsearch
    secretName: search-login
    options:
      es:
        server-urls: https://search.storage.svc:9200
        index-prefix: shop
        max-span-age: 3d
`

const mistakenJaeger = `apiVersion: jaegertracing.io/v1
kind: Jaeger
metadata:
  name: broken
spec:
  strategy: prodution
  storage:
    type: elasticsearch
    esRollover:
      readTTL: "14"
    options:
      es:
        server-urls: https://admin:hunter2@
        index-prefx: shop
        pasword: hunter2
`

type outcome struct {
	status         int
	stdout, stderr string
}

func runOffline(stdin string, args ...string) outcome {
	var stdout, stderr bytes.Buffer
	status := cmd.Main(args, strings.NewReader(stdin), &stdout, &stderr)
	return outcome{status, stdout.String(), stderr.String()}
}

func TestAManifestRendersTheSameHoweverItIsSaved(t *testing.T) {
	g := NewWithT(t)
	want := runOffline(cleanJaeger, "render", "-f", "-")
	g.Expect(want.status).To(BeZero(), want.stderr)
	g.Expect(want.stdout).To(ContainSubstring("name: shop-collector"))

	asJSON, err := yaml.YAMLToJSON([]byte(cleanJaeger))
	g.Expect(err).NotTo(HaveOccurred())
	crlf := strings.ReplaceAll(cleanJaeger, "\n", "\r\n")
	littleEndian, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	g.Expect(err).NotTo(HaveOccurred())
	bigEndian, err := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(string(asJSON))
	g.Expect(err).NotTo(HaveOccurred())

	for form, text := range map[string]string{
		"CRLF":        "---\r\n" + crlf + "---\r\n",
		"BOM":         "\ufeff" + cleanJaeger,
		"UTF-16":      littleEndian,
		"UTF-16 JSON": bigEndian,
		"comments":    "# Tracing\n---  # first\n" + strings.ReplaceAll(cleanJaeger, "\n", " # note\n"),
		"anchors": strings.NewReplacer(
			"{cpu: 100m, memory: 128Mi}", "&small {cpu: 100m, memory: 128Mi}", "{cpu: 100m, memory: 256Mi}", "{<<: *small, memory: 256Mi}",
			"  name: shop", "  name: &name shop", "prefix: shop", "prefix: *name").Replace(cleanJaeger),
		"YAML 1.1":  strings.Replace(cleanJaeger, "enabled: false", "enabled: no", 1),
		"documents": "apiVersion: v1\nkind: Namespace\nmetadata: {name: a}\n---\n---\n" + cleanJaeger + "...\n",
		"JSON":      string(asJSON),
		"List":      "apiVersion: v1\nkind: List\nitems:\n- " + strings.ReplaceAll(cleanJaeger, "\n", "\n  "),
		"JSON List": `{"apiVersion": "v1", "kind": "List", "items": [` + string(asJSON) + "]}",
		"export":    strings.Replace(cleanJaeger, "metadata:", "status: {phase: Running, version: 1.65.0}\nmetadata:\n  uid: 1a\n  generation: 3", 1),
		"defaulted": runOffline(cleanJaeger, "default", "-f", "-").stdout,
	} {
		got := runOffline(text, "render", "-f", "-")
		g.Expect(got.stdout).To(Equal(want.stdout), "%s: %s", form, got.stderr)
	}
}

func TestAnInvalidResourcePrintsItsErrorsAndNoObjects(t *testing.T) {
	for _, command := range []string{"validate", "default", "render"} {
		g := NewWithT(t)
		got := runOffline(mistakenJaeger+"---\n"+cleanJaeger, command, "-f", "-")
		g.Expect(got.status).To(Equal(1))
		g.Expect(got.stdout).NotTo(ContainSubstring("kind:"))
		g.Expect(got.stderr).To(And(
			MatchRegexp(`<stdin>:6: error: Jaeger "broken": spec.strategy: .*"prodution".*"production"`),
			MatchRegexp(`<stdin>:10: error: .*readTTL: .*"14"`),
			MatchRegexp(`<stdin>:14: error: .*es.index-prefix`),
			Not(ContainSubstring("hunter2")),
		))
	}
}

func TestDefaultPrintsTheStoredFormAndWarnsOnStderr(t *testing.T) {
	g := NewWithT(t)
	got := runOffline(cleanJaeger, "default", "-n", "tracing", "-f", "-")
	g.Expect(got.status).To(BeZero())
	g.Expect(got.stdout).To(And(ContainSubstring("max-span-age: 72h"), ContainSubstring("namespace: tracing"), ContainSubstring("numberOfDays: 7")))
	g.Expect(got.stderr).To(MatchRegexp(`<stdin>:23: warning: .*"3d" is stored as "72h"`))
}

func TestValidateWritesJSONForCI(t *testing.T) {
	g := NewWithT(t)
	got := runOffline("kind: Namespace\n---\napiVersion: jaegertracing.io/v2\nkind: Jaeger\nmetadata: {name: a}\n", "validate", "-f", "-", "-o", "json")
	g.Expect(got.status).To(Equal(1))
	g.Expect(got.stdout).To(MatchJSON(`{"valid": false, "summary": {"valid": 0, "invalid": 1, "skipped": 1}, "results": [
		{"file": "<stdin>", "line": 3, "apiVersion": "jaegertracing.io/v2", "kind": "Jaeger", "name": "a", "errors": [
			{"line": 3, "field": "apiVersion", "message": "Invalid value: \"jaegertracing.io/v2\": no cluster serves this: did you mean \"jaegertracing.io/v1\"?"}]}]}`))
}

func TestThePlatformAndTheKindsFlagsReachRendering(t *testing.T) {
	g := NewWithT(t)
	const bare = "apiVersion: jaegertracing.io/v1\nkind: Jaeger\nmetadata: {name: a}\n"
	g.Expect(runOffline(bare, "render", "-f", "-").stdout).To(And(ContainSubstring("kind: Ingress"), Not(ContainSubstring("kind: Route"))))
	g.Expect(runOffline(bare, "render", "-f", "-", "--platform", "openshift").stdout).To(ContainSubstring("kind: Route"))
	g.Expect(runOffline(bare, "render", "-f", "-", "--jaeger-image", "mirror.example.com/jaeger:2.12.0").stdout).To(ContainSubstring("image: mirror.example.com/jaeger:2.12.0"))
}

func writeManifests(tb testing.TB, count int) string {
	tb.Helper()
	folder := tb.TempDir()
	for i := range count {
		text := strings.ReplaceAll(cleanJaeger, "shop", fmt.Sprint("shop-", i))
		NewWithT(tb).Expect(os.WriteFile(filepath.Join(folder, fmt.Sprint(i, ".yaml")), []byte(text), 0o600)).To(Succeed())
	}
	return folder
}

func TestPathsMayBeRepeatedOrFollowTheFlag(t *testing.T) {
	got := runOffline(cleanJaeger, "validate", "-f", writeManifests(t, 2), "-f", "-", filepath.Join(writeManifests(t, 2), "1.yaml"))
	NewWithT(t).Expect(got.stdout).To(HavePrefix("4 valid, 0 invalid"))
}

func TestACommandThatCannotRunExitsWithTwo(t *testing.T) {
	for want, args := range map[string][]string{
		"no input":            {"validate"},
		"holds no objects":    {"validate", "-f", "-"},
		"no such file":        {"render", "-f", "absent.yaml"},
		"holds no .yaml":      {"default", "-f", t.TempDir()},
		"unknown platform":    {"validate", "-f", "-", "--platform", "nomad"},
		"use text or json":    {"validate", "-f", "-", "-o", "xml"},
		"is not a namespace":  {"validate", "-f", "-", "-n", "My Team"},
		"unknown flag: --oop": {"validate", "--oop"},
	} {
		g := NewWithT(t)
		got := runOffline("", args...)
		g.Expect(got.status).To(Equal(2), want)
		g.Expect(got.stderr).To(ContainSubstring(want))
	}
}

// BenchmarkValidate1000Files includes compiling the schema, but not starting the process.
func BenchmarkValidate1000Files(b *testing.B) {
	folder := writeManifests(b, 1000)
	for b.Loop() {
		NewWithT(b).Expect(runOffline("", "validate", "-f", folder).stdout).To(HavePrefix("1000 valid"))
	}
}
