package certs

import (
	"bytes"
	"context"
	"crypto/x509"
	"encoding/json"
	"fmt"
	"slices"

	"gomodules.xyz/jsonpatch/v2"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	certutil "k8s.io/client-go/util/cert"
)

const (
	nameLabel    = "app.kubernetes.io/name"
	ownLabel     = nameLabel + "=usher"
	fieldManager = "usher"
)

var webhookResources = []schema.GroupVersionResource{
	admissionv1.SchemeGroupVersion.WithResource("mutatingwebhookconfigurations"),
	admissionv1.SchemeGroupVersion.WithResource("validatingwebhookconfigurations"),
}

// configuration is a mutating or a validating webhook configuration.
type configuration struct {
	resource      schema.GroupVersionResource
	name, version string
	// caBundles holds the caBundle of each webhook that calls this Usher, under the
	// webhook's index in the configuration.
	caBundles map[int][]byte
}

// publisher keeps the caBundle fields of Usher's webhook configurations up to date.
type publisher struct {
	client    dynamic.Interface
	namespace string
}

func newPublisher(config *rest.Config, namespace string) (*publisher, error) {
	client, err := dynamic.NewForConfig(config)
	return &publisher{client: client, namespace: namespace}, err
}

func (p *publisher) list(ctx context.Context) ([]configuration, error) {
	var found []configuration
	for _, resource := range webhookResources {
		list, err := p.client.Resource(resource).List(ctx, metav1.ListOptions{LabelSelector: ownLabel})
		if err != nil {
			return nil, err
		}
		for _, item := range list.Items {
			// The fields read here are the same in both kinds.
			var typed admissionv1.ValidatingWebhookConfiguration
			if err := runtime.DefaultUnstructuredConverter.FromUnstructured(item.Object, &typed); err != nil {
				return nil, err
			}
			caBundles := map[int][]byte{}
			for i, webhook := range typed.Webhooks {
				if service := webhook.ClientConfig.Service; service != nil && service.Name == ServiceName && service.Namespace == p.namespace {
					caBundles[i] = webhook.ClientConfig.CABundle
				}
			}
			found = append(found, configuration{resource: resource, name: typed.Name, version: typed.ResourceVersion, caBundles: caBundles})
		}
	}
	return found, nil
}

// publish writes trusted into each caBundle that differs from it. A configuration
// that fails does not hold up the others.
func (p *publisher) publish(ctx context.Context, configurations []configuration, trusted []*x509.Certificate) error {
	caBundle, err := certutil.EncodeCertificates(trusted...)
	if err != nil {
		return err
	}
	var failure error
	for _, c := range configurations {
		if err := p.setCABundle(ctx, c, caBundle); err != nil {
			failure = fmt.Errorf("setting caBundle in %s/%s: %w", c.resource.Resource, c.name, err)
		}
	}
	return failure
}

func (p *publisher) setCABundle(ctx context.Context, c configuration, caBundle []byte) error {
	var operations []jsonpatch.Operation
	for i, current := range c.caBundles {
		if !bytes.Equal(current, caBundle) {
			operations = append(operations, jsonpatch.NewOperation("add", fmt.Sprintf("/webhooks/%d/clientConfig/caBundle", i), caBundle))
		}
	}
	if len(operations) == 0 {
		return nil
	}
	patch, err := json.Marshal(append(operations, jsonpatch.NewOperation("replace", "/metadata/resourceVersion", c.version)))
	if err != nil {
		return err
	}
	_, err = p.client.Resource(c.resource).Patch(ctx, c.name, types.JSONPatchType, patch, metav1.PatchOptions{FieldManager: fieldManager})
	return err
}

func allTrust(configurations []configuration, ca *x509.Certificate) bool {
	for _, c := range configurations {
		for _, caBundle := range c.caBundles {
			if trusted, err := certutil.ParseCertsPEM(caBundle); err != nil || !slices.ContainsFunc(trusted, ca.Equal) {
				return false
			}
		}
	}
	return true
}
