package kube

import (
	"context"
	"errors"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/discovery"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// IsUnserved reports whether err is a 404 for a whole collection, which says nothing about the object that was asked for.
func IsUnserved(err error) bool {
	answer, ok := errors.AsType[*apierrors.StatusError](err)
	return ok && apierrors.IsNotFound(err) &&
		(apierrors.IsUnexpectedServerError(err) || answer.ErrStatus.Details == nil || answer.ErrStatus.Details.Name == "")
}

// Versions asks which versions of a named group are served now. A mapper may still hold a retired one.
func (c *Client) Versions(ctx context.Context, group string) ([]string, error) {
	api, err := discovery.NewDiscoveryClientForConfig(c.config)
	if err != nil {
		return nil, err
	}
	var served metav1.APIGroup
	err = api.RESTClient().Get().AbsPath("/apis", group).Do(ctx).Into(&served)
	versions := make([]string, len(served.Versions))
	for i, version := range served.Versions {
		versions[i] = version.Version
	}
	return versions, client.IgnoreNotFound(err)
}
