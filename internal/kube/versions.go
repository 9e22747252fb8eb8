package kube

import (
	"context"
	"errors"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/discovery"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// IsUnserved reports whether err is a 404 for a whole collection, as when its API version is no longer served. Such an
// error does not mean that the object that was asked for is gone.
func IsUnserved(err error) bool {
	answer, ok := errors.AsType[*apierrors.StatusError](err)
	return ok && apierrors.IsNotFound(err) &&
		(apierrors.IsUnexpectedServerError(err) || answer.ErrStatus.Details == nil || answer.ErrStatus.Details.Name == "")
}

// Versions asks the API server which versions of a group it serves now, because a mapper may still remember a version
// that has been removed. It does not work for the core group.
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
