package operator

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

// Metric sums the replica's series that have the name and all the labels, such as `state="ready"`.
// It needs metrics over plain HTTP, which is the default in tests.
func (r *Replica) Metric(ctx context.Context, name string, labels ...string) (float64, error) {
	page, err := Fetch(ctx, "http://"+r.MetricsAddress+"/metrics")
	var sum float64
	for line := range strings.Lines(string(page)) {
		series, text, _ := strings.Cut(strings.TrimSpace(line), " ")
		lacks := func(label string) bool { return !strings.Contains(series, label) }
		if strings.HasPrefix(series, name+"{") && !slices.ContainsFunc(labels, lacks) {
			value, parseErr := strconv.ParseFloat(text, 64)
			sum, err = sum+value, errors.Join(err, parseErr)
		}
	}
	return sum, err
}

// Fetch returns a page that a replica serves, such as its metrics or a profile.
func Fetch(ctx context.Context, url string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, http.NoBody)
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s answered %s", url, response.Status)
	}
	return io.ReadAll(response.Body)
}
