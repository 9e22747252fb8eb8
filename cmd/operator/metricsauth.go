package operator

import (
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/go-logr/logr"
	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/cache"
	authenticationclient "k8s.io/client-go/kubernetes/typed/authentication/v1"
	authorizationclient "k8s.io/client-go/kubernetes/typed/authorization/v1"
	"k8s.io/client-go/rest"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/usher-operator/usher/webhooks"
)

const (
	// scraperMemory is how long a scraper stays let in without asking again, and so how late a revocation may be.
	scraperMemory = 5 * time.Minute
	mostScrapers  = 64
)

// metricsGuard lets in the callers whom RBAC allows to get the path. It replaces controller-runtime's
// filter, which links gRPC and text/template; with those the linker keeps every unused method, and
// the binary and its resident memory grow by a third.
type metricsGuard struct {
	tokens  authenticationclient.TokenReviewInterface
	access  authorizationclient.SubjectAccessReviewInterface
	allowed *cache.LRUExpireCache
}

func guardMetrics(config *rest.Config, httpClient *http.Client) (metricsserver.Filter, error) {
	authentication, err := authenticationclient.NewForConfigAndClient(config, httpClient)
	if err != nil {
		return nil, fmt.Errorf("making an authentication client: %w", err)
	}
	authorization, err := authorizationclient.NewForConfigAndClient(config, httpClient)
	if err != nil {
		return nil, fmt.Errorf("making an authorization client: %w", err)
	}
	guard := &metricsGuard{authentication.TokenReviews(), authorization.SubjectAccessReviews(), cache.NewLRUExpireCache(mostScrapers)}

	return func(logger logr.Logger, next http.Handler) (http.Handler, error) {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			code, err := guard.judge(r.Context(), r.Header.Get("Authorization"), r.URL.Path)
			if err != nil {
				logger.Error(err, "Could not check a request for metrics")
			}
			if code != http.StatusOK {
				http.Error(w, http.StatusText(code), code)
				return
			}
			next.ServeHTTP(w, r)
		}), nil
	}, nil
}

func (g *metricsGuard) judge(ctx context.Context, authorization, path string) (int, error) {
	scheme, token, _ := strings.Cut(authorization, " ")
	if !strings.EqualFold(scheme, "Bearer") || token == "" {
		return http.StatusUnauthorized, nil
	}
	key := sha256.Sum256([]byte(path + " " + token))
	if _, ok := g.allowed.Get(key); ok {
		return http.StatusOK, nil
	}

	caller, err := g.tokens.Create(ctx, &authenticationv1.TokenReview{Spec: authenticationv1.TokenReviewSpec{Token: token}}, metav1.CreateOptions{})
	if err != nil {
		return http.StatusInternalServerError, err
	}
	if !caller.Status.Authenticated {
		return http.StatusUnauthorized, nil
	}
	review := webhooks.AccessReviewFor(caller.Status.User)
	review.Spec.NonResourceAttributes = &authorizationv1.NonResourceAttributes{Verb: "get", Path: path}
	if review, err = g.access.Create(ctx, review, metav1.CreateOptions{}); err != nil {
		return http.StatusInternalServerError, err
	}
	if !review.Status.Allowed {
		return http.StatusForbidden, nil
	}
	g.allowed.Add(key, true, scraperMemory)
	return http.StatusOK, nil
}
