package jaeger

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	jaegerv1 "github.com/usher-operator/usher/api/jaeger/v1"
	"github.com/usher-operator/usher/internal/jaeger/options"
	"github.com/usher-operator/usher/internal/specfields"
	"github.com/usher-operator/usher/internal/specfields/fieldtest"
)

// asked lists the reviews that an edit of old asks for, each as "path resource".
func asked(old *jaegerv1.JaegerSpec, edit func(*jaegerv1.JaegerSpec)) []string {
	spec := old.DeepCopy()
	edit(spec)
	reviews := []string{}
	for _, access := range NewRules().Access(&jaegerv1.Jaeger{Spec: *old}, &jaegerv1.Jaeger{Spec: *spec}) {
		reviews = append(reviews, access.Path.String()+" "+access.Attributes.Resource)
	}
	return reviews
}

func TestEveryFieldIsClassifiedForAccessReviews(t *testing.T) {
	fieldtest.ExpectClassified[jaegerv1.JaegerSpec](t, fieldAccess, "fieldAccess in webhooks/jaeger/access_table.go")
	for declaration := range reviewedValue {
		NewWithT(t).Expect(fieldAccess).To(HaveKeyWithValue(declaration, shapesPods), "reviewedValue is for shapesPods fields")
	}
}

func TestEachFieldIsReviewedAsItIsClassified(t *testing.T) {
	for _, f := range specfields.Of[jaegerv1.JaegerSpec]() {
		t.Run(f.Path.String(), func(t *testing.T) {
			g, class := NewWithT(t), fieldAccess[f.Declaration]
			set := func(spec *jaegerv1.JaegerSpec) {
				if only, has := reviewedValue[f.Declaration]; has {
					f.Reach(spec).Set(reflect.ValueOf(only))
				} else {
					fieldtest.Change(spec, f)
				}
			}
			pods, tokenReviews := []string{f.Path.String() + " pods"}, []string{f.Path.String() + " tokenreviews"}
			alone := map[accessClass][]string{shapesPods: pods, bringsCredentials: pods, lendsTokenReviews: tokenReviews}[class]
			besideCredential := alone
			if class == steers || class == startsJob {
				besideCredential = pods
			}
			g.Expect(asked(&jaegerv1.JaegerSpec{}, set)).To(ConsistOf(alone), "setting it")
			g.Expect(asked(&jaegerv1.JaegerSpec{Storage: jaegerv1.StorageSpec{SecretName: "login"}}, set)).To(ConsistOf(besideCredential), "setting it beside a credential")

			var stored jaegerv1.JaegerSpec
			set(&stored)
			remove := func(spec *jaegerv1.JaegerSpec) { f.Reach(spec).SetZero() }
			g.Expect(asked(&stored, func(*jaegerv1.JaegerSpec) {})).To(BeEmpty(), "keeping it")
			g.Expect(asked(&stored, remove)).To(ConsistOf(alone), "removing it")
			if reviewedValue[f.Declaration] == nil {
				g.Expect(asked(&stored, set)).To(ConsistOf(alone), "changing it")
			}
			steered := asked(&stored, func(spec *jaegerv1.JaegerSpec) { spec.Storage.Dependencies.SparkMaster = "spark://elsewhere" })
			g.Expect(len(steered) > 0).To(Equal(class == bringsCredentials || class == lendsTokenReviews), "whether keeping it makes a new address need a review")

			stored.Ingester.KafkaSecretName += "login"
			g.Expect(asked(&stored, func(*jaegerv1.JaegerSpec) {})).To(BeEmpty(), "keeping it beside a credential")
			g.Expect(asked(&stored, remove)).To(ConsistOf(besideCredential), "removing it beside a credential")
		})
	}
}

func TestLabelsAndAnnotationsAreReviewedWhereverTheyReachPods(t *testing.T) {
	for _, f := range specfields.Of[jaegerv1.JaegerSpec]() {
		if fieldAccess[f.Declaration] != podMetadata {
			continue
		}
		var want []string
		if !strings.HasPrefix(f.Path.String(), "spec.ingress.") {
			want = []string{f.Path.Key("istio.io/rev").String() + " pods"}
		}
		NewWithT(t).Expect(asked(&jaegerv1.JaegerSpec{}, func(spec *jaegerv1.JaegerSpec) {
			f.Reach(spec).Set(reflect.ValueOf(map[string]string{"istio.io/rev": "canary", "team": "shop"}))
		})).To(ConsistOf(want), f.Path.String())
	}
}

func TestTheBlocksThatHoldOptionsAreThoseThatAreRead(t *testing.T) {
	var classified, read []string
	for _, f := range specfields.Of[jaegerv1.JaegerSpec]() {
		if fieldAccess[f.Declaration] == holdsOptions {
			classified = append(classified, f.Path.String())
		}
	}
	for _, place := range options.Places {
		read = append(read, place.Path().Child("options").String())
	}
	NewWithT(t).Expect(classified).To(ConsistOf(read))
}

func TestEachOptionIsReviewedAsItIsClassified(t *testing.T) {
	for _, option := range options.All() {
		if option.Fate != options.Mapped {
			continue
		}
		t.Run(option.Name, func(t *testing.T) {
			g, tried := NewWithT(t), 0
			block, err := json.Marshal(map[string]string{option.Name: sampleValue(t, option)})
			g.Expect(err).NotTo(HaveOccurred())
			for _, spec := range everyShape() {
				shape := options.ShapeOf(&spec)
				for _, place := range options.Places {
					if !shape.Read(place, block).Set.Has(option.Name) {
						continue
					}
					tried++
					var alone, besideCredential []string
					if option.Access != options.Free {
						besideCredential = []string{place.Path().Child("options", option.Name).String() + " pods"}
					}
					// The sample of a switch is true.
					if strings.HasSuffix(option.Name, ".skip-host-verify") {
						alone = besideCredential
					}
					set := func(spec *jaegerv1.JaegerSpec) { place.Block(spec).Raw = block }
					spec.Storage.SecretName = ""
					g.Expect(asked(&spec, set)).To(ConsistOf(alone), "setting it")
					spec.Storage.SecretName = "login"
					g.Expect(asked(&spec, set)).To(ConsistOf(besideCredential), "setting it beside a credential")

					stored := spec.DeepCopy()
					set(stored)
					g.Expect(asked(stored, set)).To(BeEmpty(), "keeping it")
					g.Expect(asked(stored, func(spec *jaegerv1.JaegerSpec) { place.Block(spec).Raw = nil })).To(ConsistOf(besideCredential), "removing it")
				}
			}
			g.Expect(tried).NotTo(BeZero(), "no component reads the option")
		})
	}
}

func everyShape() []jaegerv1.JaegerSpec {
	var specs []jaegerv1.JaegerSpec
	for _, strategy := range options.Strategies {
		for _, storage := range options.StorageTypes {
			specs = append(specs, jaegerv1.JaegerSpec{
				Strategy: strategy, Storage: jaegerv1.StorageSpec{Type: storage}, Agent: jaegerv1.AgentSpec{Strategy: jaegerv1.AgentDaemonSet},
			})
		}
	}
	return specs
}

// sampleValue finds a valid value. A path comes last, because a path is reviewed whatever the option.
func sampleValue(t *testing.T, option *options.Option) string {
	t.Helper()
	firstWord, _, _ := strings.Cut(option.Type.Name, ", ")
	samples := []string{"1", "7", "1s", "-", "a=b", "a:1", "http://a:1", "2.8.0", "TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256", firstWord, "/a"}
	i := slices.IndexFunc(samples, func(text string) bool {
		_, _, err := option.Type.Parse(text)
		return err == nil
	})
	if i < 0 {
		t.Fatalf("no sample is %s: add one to sampleValue in webhooks/jaeger/access_test.go", option.Type.Name)
	}
	return samples[i]
}
