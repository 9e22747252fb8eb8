package jaeger

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/usher-operator/usher/controllers/engine/plan"
	"github.com/usher-operator/usher/controllers/jaeger/render"
	"github.com/usher-operator/usher/internal/jaeger/escerts"
)

// certificates reads or generates the Secrets of a provisioned Elasticsearch. A new CA is stored by one reconcile and
// read back by the next, so that every certificate is signed by the CA that was really stored.
func (g *gatherer) certificates(ctx context.Context) error {
	s := g.settings
	if !s.IssuesCertificates() {
		return nil
	}
	authority := render.CASecretName(s.Names)
	exists, err := g.stored(ctx, authority)
	if err != nil {
		return err
	}
	if !exists {
		g.facts.AwaitingCA = true
		g.facts.Generated[authority], err = escerts.NewAuthority()
		return err
	}
	client := s.Names.ClientCertificate(s.Cluster).Secret
	issuers := map[string]func(escerts.Secret) (escerts.Secret, error){
		client: escerts.Client,
		s.Cluster.Name: func(ca escerts.Secret) (escerts.Secret, error) {
			return escerts.Nodes(ca, s.Cluster.Name, s.Names.Namespace)
		},
	}
	for name, issue := range issuers {
		if exists, err = g.stored(ctx, name); err != nil {
			return err
		}
		if exists {
			continue
		}
		if g.facts.Generated[name], err = issue(g.facts.Generated[authority]); err != nil {
			return plan.Stall(reasonInvalidCA, "cannot issue certificates from Secret %q: %v. Delete it, with Secrets %q and %q, to start afresh", authority, err, s.Cluster.Name, client)
		}
	}
	return nil
}

// cookieBytes is the number of random bytes whose base64 form has the 32 characters that the OAuth proxy needs for an
// AES key.
const cookieBytes = 24

func (g *gatherer) cookieSecret(ctx context.Context) error {
	if g.settings.Proxy == nil {
		return nil
	}
	name := render.CookieSecretName(g.settings.Names)
	if exists, err := g.stored(ctx, name); exists || err != nil {
		return err
	}
	random := make([]byte, cookieBytes)
	_, _ = rand.Read(random) // it never fails
	g.facts.Generated[name] = map[string][]byte{render.CookieKey: base64.URLEncoding.AppendEncode(nil, random)}
	return nil
}

// stored loads one of the Secrets that Usher makes once, and reports whether it exists.
func (g *gatherer) stored(ctx context.Context, name string) (bool, error) {
	var secret corev1.Secret
	err := g.world.Get(ctx, secretKind, g.key(name), &secret)
	if apierrors.IsNotFound(err) {
		return false, nil
	}
	if err != nil {
		return false, fmt.Errorf("reading Secret %q: %w", name, err)
	}
	g.facts.Generated[name] = secret.Data
	return true, nil
}
