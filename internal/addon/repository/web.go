package repository

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"path"

	"github.com/usher-operator/usher/internal/addon/manifest"
)

// webManifest is the only file of a package on a web server, because HTTP has no way to list a folder.
const webManifest = "manifest.yaml"

type webStore struct {
	base    *url.URL
	options Options
	cache   *cache[page]
}

type page struct {
	text []byte
	etag string
}

func (p page) size() int {
	return len(p.text)
}

func newHTTPClient() *http.Client {
	return &http.Client{CheckRedirect: func(request *http.Request, via []*http.Request) error {
		const mostRedirects = 10
		if len(via) >= mostRedirects {
			return errors.New("too many redirects")
		}
		if via[0].URL.Scheme == "https" && request.URL.Scheme != "https" {
			return errors.New("refusing a redirect from https to plain http")
		}
		return checkTransport(request.URL)
	}}
}

func (s *webStore) file(ctx context.Context, name string) ([]byte, error) {
	fetched, err := s.cache.get(ctx, name, func(ctx context.Context, known page) (page, error) {
		return s.fetch(ctx, name, known)
	})
	return fetched.text, err
}

func (s *webStore) manifests(ctx context.Context, folder string) ([]manifest.File, error) {
	text, err := s.file(ctx, path.Join(folder, webManifest))
	return []manifest.File{{Name: webManifest, Text: text}}, err
}

func (s *webStore) fetch(ctx context.Context, name string, known page) (page, error) {
	address := s.base.JoinPath(name).String()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return page{}, err
	}
	if s.options.Username != "" {
		request.SetBasicAuth(s.options.Username, s.options.Password)
	}
	if known.etag != "" {
		request.Header.Set("If-None-Match", known.etag)
	}
	response, err := newHTTPClient().Do(request)
	if err != nil {
		return page{}, fmt.Errorf("fetching %s: %w", address, withoutURL(err))
	}
	defer response.Body.Close()

	switch {
	case response.StatusCode == http.StatusNotModified && known.etag != "":
		return known, nil
	case response.StatusCode == http.StatusNotFound:
		return page{}, fs.ErrNotExist
	case response.StatusCode != http.StatusOK:
		return page{}, fmt.Errorf("fetching %s: the server answered %s", address, response.Status)
	case response.ContentLength > manifest.MaxBytes:
		return page{}, tooLarge(name)
	}
	text, err := io.ReadAll(io.LimitReader(response.Body, manifest.MaxBytes+1))
	if len(text) > manifest.MaxBytes {
		err = tooLarge(name)
	}
	if err != nil {
		return page{}, fmt.Errorf("fetching %s: %w", address, err)
	}
	return page{text: text, etag: response.Header.Get("ETag")}, nil
}

// withoutURL removes the URL of the last request from an error. After a redirect, that URL may
// hold a signature that grants access.
func withoutURL(err error) error {
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return failure.Err
	}
	return err
}
