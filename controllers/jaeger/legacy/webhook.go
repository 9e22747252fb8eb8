// Package legacy finds jaeger-operator's admission webhooks. They rewrite every Jaeger that they are called for, even
// one that is labelled as Usher's, and strip the fields that they do not know.
package legacy

import (
	"fmt"
	"maps"
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	jaegerv1 "github.com/usher-operator/usher/api/jaeger/v1"
)

const (
	mutatingName   = "mjaeger.kb.io"
	validatingName = "vjaeger.kb.io"
)

// Webhook is one of jaeger-operator's entries in a webhook configuration.
type Webhook struct {
	Name string `json:"name"`
	// Kind and Configuration name the object that holds the entry.
	Kind          string `json:"kind"`
	Configuration string `json:"configuration"`

	ObjectSelector    *metav1.LabelSelector `json:"-"`
	NamespaceSelector *metav1.LabelSelector `json:"-"`
}

func (w Webhook) String() string {
	return fmt.Sprintf("%s (in %s %s)", w.Name, w.Kind, w.Configuration)
}

// Harm says what the webhook does to a Jaeger that Usher manages.
func (w Webhook) Harm() string {
	if w.Name == mutatingName {
		return "strips fields that it does not know"
	}
	return "can refuse valid changes"
}

// Webhooks returns jaeger-operator's entries in a mutating or validating webhook configuration, which must be a
// pointer.
func Webhooks(configuration any) []Webhook {
	var found []Webhook
	switch c := configuration.(type) {
	case *admissionv1.MutatingWebhookConfiguration:
		for _, entry := range c.Webhooks {
			if entry.Name == mutatingName {
				found = append(found, Webhook{entry.Name, "MutatingWebhookConfiguration", c.Name, entry.ObjectSelector, entry.NamespaceSelector})
			}
		}
	case *admissionv1.ValidatingWebhookConfiguration:
		for _, entry := range c.Webhooks {
			if entry.Name == validatingName {
				found = append(found, Webhook{entry.Name, "ValidatingWebhookConfiguration", c.Name, entry.ObjectSelector, entry.NamespaceSelector})
			}
		}
	}
	return found
}

// Sees reports whether the webhook would be called for jaeger once Usher manages it. It tries the Jaeger both with and
// without Usher's label, because a manifest has no such label until Usher's webhook adds it.
func (w Webhook) Sees(jaeger metav1.Object) bool {
	unlabelled := labels.Set(maps.Clone(jaeger.GetLabels()))
	delete(unlabelled, jaegerv1.OperatedByLabel)
	ushers := labels.Merge(unlabelled, labels.Set{jaegerv1.OperatedByLabel: jaegerv1.OperatedByUsher})
	return w.mayCover(jaeger.GetNamespace()) && (matches(w.ObjectSelector, ushers) || matches(w.ObjectSelector, unlabelled))
}

// mayCover reports whether the webhook's namespace selector could match a namespace. It judges by the name alone,
// because Usher may lack the right to read the namespace's labels.
func (w Webhook) mayCover(namespace string) bool {
	selector, err := metav1.LabelSelectorAsSelector(w.NamespaceSelector)
	if err != nil || namespace == "" {
		return true
	}
	requirements, _ := selector.Requirements()
	return !slices.ContainsFunc(requirements, func(requirement labels.Requirement) bool {
		return requirement.Key() == corev1.LabelMetadataName && !requirement.Matches(labels.Set{corev1.LabelMetadataName: namespace})
	})
}

func matches(selector *metav1.LabelSelector, set labels.Set) bool {
	parsed, err := metav1.LabelSelectorAsSelector(selector)
	return selector == nil || err != nil || parsed.Matches(set)
}

// Fenced returns the webhook's object selector, narrowed to the Jaegers that are labelled for another operator.
func (w Webhook) Fenced() *metav1.LabelSelector {
	fenced := &metav1.LabelSelector{}
	if w.ObjectSelector != nil {
		fenced = w.ObjectSelector.DeepCopy()
	}
	for _, requirement := range []metav1.LabelSelectorRequirement{
		{Key: jaegerv1.OperatedByLabel, Operator: metav1.LabelSelectorOpExists},
		{Key: jaegerv1.OperatedByLabel, Operator: metav1.LabelSelectorOpNotIn, Values: []string{jaegerv1.OperatedByUsher}},
	} {
		if !slices.ContainsFunc(fenced.MatchExpressions, func(has metav1.LabelSelectorRequirement) bool { return has.String() == requirement.String() }) {
			fenced.MatchExpressions = append(fenced.MatchExpressions, requirement)
		}
	}
	return fenced
}
