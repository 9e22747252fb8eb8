package webhooks_test

import (
	"testing"

	. "github.com/onsi/gomega"
	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/yaml"

	"github.com/usher-operator/usher/internal/platform"
	"github.com/usher-operator/usher/webhooks"
)

// widget is a kind with one field of each sort that generic admission must get right.
type widget struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`
	Spec              struct {
		Mode    string   `json:"mode,omitempty"`
		TTL     string   `json:"ttl,omitempty"`
		Windows []string `json:"windows,omitempty"`
		Account string   `json:"account,omitempty"`
		// These are encoded differently from how users write them, and even when absent.
		Resources corev1.ResourceRequirements `json:"resources"`
		Volumes   []corev1.Volume             `json:"volumes,omitempty"`
	} `json:"spec"`
}

type widgetRules struct{}

func (widgetRules) Admit(obj *widget, _ platform.Facts, report *webhooks.Report) struct{} {
	spec := field.NewPath("spec")
	if obj.Spec.Mode == "" {
		obj.Spec.Mode = "allInOne"
	}
	webhooks.Word(report, spec.Child("mode"), &obj.Spec.Mode, "allInOne", "production")
	webhooks.Duration(report, spec.Child("ttl"), &obj.Spec.TTL)
	for i := range obj.Spec.Windows {
		webhooks.Duration(report, spec.Child("windows").Index(i), &obj.Spec.Windows[i])
	}
	if obj.Spec.Account == "root" || obj.Spec.Account == "admin" {
		report.Objecting().Invalid(spec.Child("account"), obj.Spec.Account, "is too strong")
	}
	return struct{}{}
}

func (widgetRules) Foreign(obj metav1.Object) (string, bool) {
	return "set the label to usher", obj.GetLabels()["operator"] == "other"
}

func (widgetRules) Access(old, obj *widget) []webhooks.Access {
	if obj.Spec.Account == "" || old != nil && old.Spec.Account == obj.Spec.Account {
		return nil
	}
	return []webhooks.Access{{Path: field.NewPath("spec", "account"), Attributes: authorizationv1.ResourceAttributes{Verb: "create", Resource: "pods"}}}
}

var widgets = webhooks.New(schema.GroupVersionKind{Group: "example.com", Version: "v1", Kind: "Widget"}, widgetRules{})

// write is a request whose objects are YAML.
type write struct {
	object, old, manager string
	offline              bool
	phase                webhooks.Phase
}

// review returns the verdict and the object as it would be stored.
func (w write) review(t *testing.T) (webhooks.Verdict, []byte) {
	t.Helper()
	g := NewWithT(t)
	request := webhooks.Request{FieldManager: w.manager, Offline: w.offline, Phase: w.phase}
	var err error
	request.Object, err = yaml.YAMLToJSON([]byte(w.object))
	g.Expect(err).NotTo(HaveOccurred())
	if w.old != "" {
		request.Old, err = yaml.YAMLToJSON([]byte(w.old))
		g.Expect(err).NotTo(HaveOccurred())
	}
	verdict, err := widgets.Review(request)
	g.Expect(err).NotTo(HaveOccurred())

	stored, err := verdict.Apply(request.Object)
	g.Expect(err).NotTo(HaveOccurred())
	return verdict, stored
}
