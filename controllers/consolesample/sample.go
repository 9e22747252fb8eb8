package consolesample

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/usher-operator/usher/controllers"
	"github.com/usher-operator/usher/internal/platform"
)

// sampleLabel identifies Usher's samples. Its value is the kind's name in the --kinds flag.
const sampleLabel = "usher.dev/sample"

// sample is a ConsoleYAMLSample.
type sample struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`

	Spec sampleSpec `json:"spec"`
}

type sampleSpec struct {
	TargetResource metav1.TypeMeta `json:"targetResource"`
	Title          string          `json:"title"`
	Description    string          `json:"description"`
	YAML           string          `json:"yaml"`
	Snippet        bool            `json:"snippet"`
}

func sampleName(word string) string {
	return "usher-" + word
}

// samplesOf returns the sample of each kind that has one, by name.
func samplesOf(kinds []controllers.Kind) map[string]*sample {
	samples := map[string]*sample{}
	for _, kind := range kinds {
		if kind.Sample == "" {
			continue
		}
		name, target := sampleName(kind.Name), kind.Controller.GVK()
		samples[name] = &sample{
			TypeMeta:   metav1.TypeMeta{APIVersion: platform.ConsoleYAMLSample.GroupVersion().String(), Kind: platform.ConsoleYAMLSample.Kind},
			ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{sampleLabel: kind.Name}},
			Spec: sampleSpec{
				TargetResource: metav1.TypeMeta{APIVersion: target.GroupVersion().String(), Kind: target.Kind},
				Title:          "Example " + target.Kind,
				Description:    "A small " + target.Kind + " for Usher to run.",
				YAML:           kind.Sample,
			},
		}
	}
	return samples
}

// matches reports whether the live sample is up to date. A direct comparison is safe here, because the API server
// stores these fields exactly as they are written.
func (s *sample) matches(live *sample) bool {
	return s.Spec == live.Spec && s.Labels[sampleLabel] == live.Labels[sampleLabel]
}
