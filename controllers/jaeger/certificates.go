package jaeger

import (
	"context"

	"github.com/usher-operator/usher/controllers/engine/plan"
	"github.com/usher-operator/usher/controllers/jaeger/render"
	"github.com/usher-operator/usher/internal/jaeger/escerts"
)

// certificates fills in the Secrets of a provisioned Elasticsearch. The CA is stored in a pass
// of its own and read back, so that every certificate is signed by the one that was really kept.
func (g *gatherer) certificates(ctx context.Context) error {
	s := &g.facts.Settings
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
