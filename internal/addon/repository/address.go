package repository

import (
	"cmp"
	"errors"
	"net"
	"net/url"
	"path"
	"strings"
)

// Address says where a repository is. It is a flag value, and its zero value is no address.
type Address struct {
	// location has no credentials. Its scheme is file for anything on this machine.
	location *url.URL
	user     *url.Userinfo
	git      bool
	// folder and ref select a folder and a branch, tag or commit of a git repository.
	folder, ref string
}

// Set reads a folder, https://HOST/PATH, or [git::]https://HOST/REPO.git[//FOLDER][?ref=REF]. It does not check that a
// folder exists, because usher manifests parses the flag on another machine than the one that uses it.
func (a *Address) Set(text string) error {
	if text == "" {
		*a = Address{}
		return nil
	}
	text, git := strings.CutPrefix(text, "git::")
	location, err := parseLocation(text, git)
	if err != nil {
		return err
	}
	parsed := Address{location: location, user: location.User, git: git}
	location.User = nil
	if root, folder, _ := strings.Cut(location.Path, "//"); git || strings.Contains(text, "://") && strings.HasSuffix(strings.TrimSuffix(root, "/"), ".git") {
		query := location.Query()
		parsed.git, parsed.folder, parsed.ref = true, strings.Trim(path.Clean("/"+folder), "/"), query.Get("ref")
		query.Del("ref")
		location.Path, location.RawPath, location.RawQuery = strings.TrimSuffix(root, "/"), "", query.Encode()
	}
	if location.RawQuery != "" || location.Fragment != "" {
		return errors.New("only a git address may have a query, and only ?ref=BRANCH, TAG or COMMIT")
	}
	*a = parsed
	return nil
}

func parseLocation(text string, git bool) (*url.URL, error) {
	if strings.HasPrefix(text, "git@") || strings.HasPrefix(text, "ssh://") {
		return nil, errors.New("git over SSH is not supported: use git::https://HOST/REPO.git")
	}
	if !strings.Contains(text, "://") {
		location := &url.URL{Scheme: "file", Path: text}
		if git {
			location.Path, location.RawQuery, _ = strings.Cut(text, "?")
		}
		return location, nil
	}
	location, err := url.Parse(text)
	if err != nil {
		return nil, errors.New("this is no URL: write https://HOST/PATH")
	}
	if location.Scheme == "file" && location.Host == "" {
		return location, nil
	}
	return location, checkTransport(location)
}

// checkTransport refuses an address whose answers could be changed on the way, because they are applied to the cluster.
func checkTransport(location *url.URL) error {
	host := location.Hostname()
	if location.Scheme == "https" && host != "" || location.Scheme == "http" && (host == "localhost" || net.ParseIP(host).IsLoopback()) {
		return nil
	}
	return errors.New("use https://HOST/PATH (plain http is for loopback addresses only)")
}

// String returns the address without its credentials.
func (a *Address) String() string {
	switch {
	case a.location == nil:
		return ""
	case a.location.Scheme == "file":
		return a.location.Path
	}
	return a.location.String()
}

// Type names the value in a flag's help.
func (*Address) Type() string {
	return "address"
}

// Open returns the repository, or nil if there is no address. It fetches nothing.
func (a *Address) Open(options Options) *Repository {
	if a.user != nil {
		password, _ := a.user.Password()
		options.Username, options.Password = a.user.Username(), password
	}
	if options.Password != "" {
		// Servers that take a token as the password ignore the user name, but still require one.
		options.Username = cmp.Or(options.Username, "usher")
	}
	switch {
	case a.location == nil:
		return nil
	case a.git:
		return &Repository{&gitStore{address: *a, options: options, cache: newCache[snapshot](options)}}
	case a.location.Scheme == "file":
		return &Repository{folderStore{a.location.Path}}
	}
	return &Repository{&webStore{base: a.location, options: options, cache: newCache[page](options)}}
}
