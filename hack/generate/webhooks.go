package main

import (
	"fmt"
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// operatorLabels has, for each API group that another operator also serves, the label that names an object's operator.
var operatorLabels = map[string]string{"jaegertracing.io": "jaegertracing.io/operated-by"}

// specChanged makes the API server call a webhook only for a create or a change of the spec.
// Removing a finalizer or editing a label therefore works while Usher is down.
const specChanged = "oldObject == null || object.?spec != oldObject.?spec"

// webhookConfigurations points a kind's webhooks at Usher's Service and gives them their match conditions.
func webhookConfigurations(name string, mutating []admissionv1.MutatingWebhook, validating []admissionv1.ValidatingWebhook) []any {
	for i := range mutating {
		useService(&mutating[i].ClientConfig)
		mutating[i].MatchConditions = matchConditions(mutating[i].Rules)
	}
	for i := range validating {
		useService(&validating[i].ClientConfig)
		validating[i].MatchConditions = matchConditions(validating[i].Rules)
		if label, shared := operatorLabel(validating[i].Rules); shared {
			validating = append(validating, handoverWebhook(validating[i], label))
		}
	}

	typeMeta := func(kind string) metav1.TypeMeta {
		return metav1.TypeMeta{APIVersion: admissionv1.SchemeGroupVersion.String(), Kind: kind}
	}
	var configurations []any
	if len(mutating) > 0 {
		configurations = append(configurations, &admissionv1.MutatingWebhookConfiguration{
			TypeMeta: typeMeta("MutatingWebhookConfiguration"), ObjectMeta: objectMeta(name), Webhooks: mutating,
		})
	}
	if len(validating) > 0 {
		configurations = append(configurations, &admissionv1.ValidatingWebhookConfiguration{
			TypeMeta: typeMeta("ValidatingWebhookConfiguration"), ObjectMeta: objectMeta(name), Webhooks: validating,
		})
	}
	return configurations
}

func useService(client *admissionv1.WebhookClientConfig) {
	client.Service.Name, client.Service.Namespace = "usher-webhook", namespace
}

func operatorLabel(rules []admissionv1.RuleWithOperations) (string, bool) {
	for group, label := range operatorLabels {
		if slices.ContainsFunc(rules, func(rule admissionv1.RuleWithOperations) bool { return slices.Contains(rule.APIGroups, group) }) {
			return label, true
		}
	}
	return "", false
}

// operatorOf returns the CEL expression for the name of the operator that runs object, which is "object" or "oldObject".
// An object without the label belongs to Usher.
func operatorOf(object, label string) string {
	return fmt.Sprintf("%s.metadata.?labels[?'%s'].orValue('usher')", object, label)
}

func matchConditions(rules []admissionv1.RuleWithOperations) []admissionv1.MatchCondition {
	label, shared := operatorLabel(rules)
	if !shared {
		return []admissionv1.MatchCondition{{Name: "spec-changed", Expression: specChanged}}
	}
	return []admissionv1.MatchCondition{
		{Name: "operated-by-usher", Expression: operatorOf("object", label) + " == 'usher'"},
		{Name: "spec-changed-or-handed-over", Expression: specChanged + " || " + operatorOf("oldObject", label) + " != 'usher'"},
	}
}

// handoverWebhook tells whoever applies another operator's object how to hand it over.
// Its failure policy is Ignore, so such an object is never refused, even while Usher is down.
func handoverWebhook(validating admissionv1.ValidatingWebhook, label string) admissionv1.ValidatingWebhook {
	webhook := *validating.DeepCopy()
	webhook.Name = "handover." + webhook.Name
	webhook.FailurePolicy = new(admissionv1.Ignore)
	webhook.TimeoutSeconds = new(int32(2))
	webhook.MatchConditions = []admissionv1.MatchCondition{{Name: "operated-by-another", Expression: operatorOf("object", label) + " != 'usher'"}}
	return webhook
}
