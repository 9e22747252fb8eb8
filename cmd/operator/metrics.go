package operator

import (
	"net/http"

	"github.com/go-logr/logr"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/metrics/filters"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"
)

// guardMetrics lets in the callers whom RBAC allows to get the path. It is controller-runtime's filter with one
// correction. The filter answers 500 to a wrong or expired token, and this answers 401, as the API server does.
func guardMetrics(config *rest.Config, client *http.Client) (metricsserver.Filter, error) {
	filter, err := filters.WithAuthenticationAndAuthorization(config, client)
	if err != nil {
		return nil, err
	}
	return func(logger logr.Logger, metrics http.Handler) (http.Handler, error) {
		guarded, err := filter(logger, metrics)
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			guarded.ServeHTTP(&scrapeResponse{ResponseWriter: w, request: r}, r)
		}), err
	}, nil
}

type scrapeResponse struct {
	http.ResponseWriter
	request *http.Request
}

// WriteHeader turns a 500 into a 401 if the token was not accepted. The filter removes the Authorization header when it
// accepts a token, so a header that is still there means that it did not.
func (s *scrapeResponse) WriteHeader(status int) {
	if status == http.StatusInternalServerError && s.request.Header.Get("Authorization") != "" {
		status = http.StatusUnauthorized
	}
	s.ResponseWriter.WriteHeader(status)
}
