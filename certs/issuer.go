package certs

import (
	"context"
	"crypto/tls"
	"fmt"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/metadata/metadatainformer"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

const (
	checkInterval    = time.Hour
	retryInterval    = 2 * time.Second
	reconcileTimeout = 30 * time.Second
)

// issuer makes and renews the certificate in the SelfSigned mode. Every replica runs one, so that the first
// certificate does not have to wait for a leader. The replicas cannot overwrite each other, because each write
// names the resourceVersion that it read.
type issuer struct {
	Options
	secrets   corev1client.SecretInterface
	metadata  metadata.Interface
	publisher *publisher
	serve     func(context.Context, *tls.Certificate)

	// last is what the Secret held at the previous reconcile.
	last keyring
	// publishedAt is when this replica first saw every webhook trust the signer of last. It is zero while one does not.
	publishedAt time.Time
}

func newIssuer(options Options, config *rest.Config, serve func(context.Context, *tls.Certificate)) (*issuer, error) {
	core, err := corev1client.NewForConfig(config)
	if err != nil {
		return nil, err
	}
	metadataClient, err := metadata.NewForConfig(config)
	if err != nil {
		return nil, err
	}
	publisher, err := newPublisher(config, options.Namespace)
	if err != nil {
		return nil, err
	}
	return &issuer{Options: options, secrets: core.Secrets(options.Namespace), metadata: metadataClient, publisher: publisher, serve: serve}, nil
}

func (i *issuer) follow(ctx context.Context) {
	if i.Dir != DefaultDir {
		log.FromContext(ctx).Info("Not reading --cert-dir, because --certs is self-signed", "dir", i.Dir)
	}
	var watches sync.WaitGroup
	defer watches.Wait()
	changed := make(chan struct{}, 1)
	watches.Go(func() {
		secrets := corev1.SchemeGroupVersion.WithResource("secrets")
		i.watch(ctx, secrets, i.Namespace, metav1.ListOptions{FieldSelector: "metadata.name=" + SecretName}, changed)
	})
	for _, resource := range webhookResources {
		watches.Go(func() { i.watch(ctx, resource, "", metav1.ListOptions{LabelSelector: ownLabel}, changed) })
	}

	for {
		wait := checkInterval
		switch err := i.reconcile(ctx); {
		case apierrors.IsConflict(err), apierrors.IsAlreadyExists(err):
			// Another replica wrote first. The watch will report that write, so this is no error.
			wait = retryInterval
		case err != nil && ctx.Err() == nil:
			log.FromContext(ctx).Error(err, "Could not maintain the self-signed certificate")
			wait = retryInterval
		case len(i.last.trusted) > 1:
			wait = i.Overlap / 4
		}
		select {
		case <-ctx.Done():
			return
		case <-changed:
		case <-i.Clock.After(wait):
		}
	}
}

// watch signals each change to the selected objects until ctx ends.
func (i *issuer) watch(ctx context.Context, resource schema.GroupVersionResource, namespace string, selection metav1.ListOptions, changed chan<- struct{}) {
	signal := func(any) {
		select {
		case changed <- struct{}{}:
		default:
		}
	}
	informer := metadatainformer.NewFilteredMetadataInformer(i.metadata, resource, namespace, 0, nil, func(options *metav1.ListOptions) {
		options.FieldSelector, options.LabelSelector = selection.FieldSelector, selection.LabelSelector
	}).Informer()
	// Only an informer that has stopped refuses a handler.
	_, _ = informer.AddEventHandler(cache.ResourceEventHandlerFuncs{AddFunc: signal, DeleteFunc: signal, UpdateFunc: func(_, obj any) { signal(obj) }})
	informer.RunWithContext(ctx)
}

func (i *issuer) reconcile(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, reconcileTimeout)
	defer cancel()
	// The configurations are read before the Secret. If another replica publishes newer CAs in between, the write below
	// then fails with a conflict instead of putting the older ones back.
	configurations, err := i.publisher.list(ctx)
	if err != nil {
		return err
	}
	ring, err := i.advanceSecret(ctx, configurations)
	if err != nil {
		return fmt.Errorf("keeping Secret %s/%s: %w", i.Namespace, SecretName, err)
	}
	i.last = ring
	err = i.publisher.publish(ctx, configurations, ring.trusted)
	i.serve(ctx, ring.leaf)
	return err
}

// advanceSecret takes the next step of the rotation, if one is due, and returns what the Secret then holds.
func (i *issuer) advanceSecret(ctx context.Context, configurations []configuration) (keyring, error) {
	secret, err := i.secrets.Get(ctx, SecretName, metav1.GetOptions{})
	var ring keyring
	switch {
	case err == nil:
		ring = decodeKeyring(secret.Data)
	case apierrors.IsNotFound(err):
		// When the Secret was deleted, the certificate in use stays valid until a new CA has
		// been published, as in any rotation.
		ring = keyring{trusted: i.last.trusted, leaf: i.last.leaf}
		secret = &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: SecretName, Labels: map[string]string{nameLabel: "usher"}}, Type: corev1.SecretTypeTLS}
	default:
		return keyring{}, err
	}

	now := i.Clock.Now()
	rules := rotation{host: ServiceName + "." + i.Namespace + ".svc", overlap: i.Overlap}
	ring, step, err := rules.advance(ring, now, i.publishedFor(ring, configurations, now))
	if err != nil || step == "" {
		return ring, err
	}
	if secret.Data, err = ring.encode(); err != nil {
		return keyring{}, err
	}
	if secret.ResourceVersion == "" {
		_, err = i.secrets.Create(ctx, secret, metav1.CreateOptions{FieldManager: fieldManager})
	} else {
		_, err = i.secrets.Update(ctx, secret, metav1.UpdateOptions{FieldManager: fieldManager})
	}
	if err == nil {
		log.FromContext(ctx).Info("Updated the self-signed Secret", "step", step)
	}
	return ring, err
}

// publishedFor returns for how long this replica has seen every webhook trust the signer of ring.
func (i *issuer) publishedFor(ring keyring, configurations []configuration, now time.Time) time.Duration {
	if ring.signer == nil || !allTrust(configurations, ring.signer.Leaf) {
		i.publishedAt = time.Time{}
		return 0
	}
	if i.publishedAt.IsZero() || i.last.signer == nil || !ring.signer.Leaf.Equal(i.last.signer.Leaf) {
		i.publishedAt = now
	}
	return now.Sub(i.publishedAt)
}
