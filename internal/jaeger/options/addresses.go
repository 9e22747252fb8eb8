package options

import (
	"errors"
	"fmt"
	"net"
	"net/url"
	"path"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
)

var (
	// URL is one HTTP address.
	URL = checked("a URL", checkURL)

	urls       = listOf("comma-separated URLs", checkURL)
	hosts      = listOf("comma-separated hosts", checkHostWithOptionalPort)
	brokers    = listOf("comma-separated host:port", checkHostPort)
	grpcTarget = checked("host:port", checkGRPCTarget)
	address    = &Type{Name: ":port or host:port", Parse: parseAddress, literal: true}
	basePath   = &Type{Name: "a URL path", Parse: parseBasePath, Textual: true, literal: true}
)

// Address is where a server listens.
type Address struct {
	// Host is empty for every interface.
	Host string
	Port int32
}

func parseAddress(text string) (string, any, error) {
	host, digits, err := net.SplitHostPort(text)
	if !strings.Contains(text, ":") {
		digits, err = text, nil
	}
	number, ok := parsePort(digits)
	if err != nil || !ok {
		return text, nil, errors.New(`write a port from 1 to 65535 to listen on, such as ":4317"`)
	}
	if ip := net.ParseIP(host); host != "" && host != "localhost" && !ip.IsUnspecified() && !ip.IsLoopback() {
		return text, nil, fmt.Errorf(`a pod cannot listen on another host's address: write ":%d"`, number)
	}
	return text, Address{Host: host, Port: number}, nil
}

func parsePort(digits string) (int32, bool) {
	number, err := strconv.ParseUint(digits, 10, 16)
	return int32(number), err == nil && number > 0
}

func isHost(host string) bool {
	name := strings.ToLower(strings.TrimSuffix(host, "."))
	return net.ParseIP(host) != nil || len(validation.IsDNS1123SubdomainWithUnderscore(strings.ReplaceAll(name, "_", "-"))) == 0
}

func checkURL(text string) error {
	if !strings.HasPrefix(text, "http://") && !strings.HasPrefix(text, "https://") {
		return errors.New("each URL must start with http:// or https://, as in http://search.storage.svc:9200")
	}
	parsed, err := url.Parse(text)
	if err != nil || !isHost(parsed.Hostname()) || strings.ContainsAny(text, " \t") || strings.HasSuffix(parsed.Host, ":") {
		return errors.New("not a URL: write a scheme, a host and a port, as in http://search.storage.svc:9200, with commas between several")
	}
	if _, ok := parsePort(parsed.Port()); !ok && parsed.Port() != "" {
		return errors.New("the port must be from 1 to 65535")
	}
	return nil
}

func checkHostPort(text string) error {
	host, digits, err := net.SplitHostPort(text)
	if _, ok := parsePort(digits); err != nil || !ok || !isHost(host) {
		return errors.New("write host:port, with no scheme, and commas between several")
	}
	return nil
}

func checkHostWithOptionalPort(text string) error {
	if !isHost(text) && checkHostPort(text) != nil {
		return errors.New("write host or host:port, with no scheme, and commas between several")
	}
	return nil
}

func checkGRPCTarget(text string) error {
	if checkHostPort(strings.TrimPrefix(text, "dns:///")) != nil {
		return errors.New("write one host:port, with no scheme, such as span-store.storage.svc:17271")
	}
	return nil
}

func parseBasePath(text string) (string, any, error) {
	if err := madeOf("/._~-", 512, "use only letters, digits and / . _ ~ -, as in /jaeger")(text); err != nil {
		return text, nil, err
	}
	if clean := path.Clean("/" + text); clean != text {
		return text, nil, fmt.Errorf("must start with a slash and not end with one: use %q", clean)
	}
	return text, text, nil
}
