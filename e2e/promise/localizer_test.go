package promise

import (
	"maps"
	"net"
	"path"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/usher-operator/usher/internal/jaeger/settings"
)

// These stand for a process's own address and folder, so that two equal configurations stay equal until one starts.
const (
	ownHost   = "own-host.invalid"
	ownFolder = "/own-folder.invalid"
)

// localizer points the addresses and paths of one configuration at the test's own.
type localizer struct {
	standIns *standIns
	mounts   []corev1.VolumeMount
	// rendered holds the files that Usher made, by their paths in the container.
	rendered map[string]string

	// replaced lists the addresses of other servers that were replaced.
	replaced                    []any
	cassandra, memory, queryTLS bool
	queryPort, basePath         string
}

func (l *localizer) answersFromMemory() bool {
	return l.memory && l.queryPort != "" && !l.queryTLS
}

// localize changes a tree in place. Its keys start with prefix, which is empty or ends in a dot.
func (l *localizer) localize(prefix string, tree map[string]any) {
	for _, key := range slices.Sorted(maps.Keys(tree)) {
		tree[key] = l.value(prefix+key, key, tree[key])
		items, isList := tree[key].([]any)
		if !isList {
			items = []any{tree[key]}
		}
		for _, item := range items {
			if inner, isMap := item.(map[string]any); isMap {
				l.localize(prefix+key+".", inner)
			}
		}
	}
}

func (l *localizer) value(at, key string, value any) any {
	text, _ := value.(string)
	l.note(at, text)
	if standIn := l.server(at, key, text); standIn != nil {
		l.replaced = append(l.replaced, at, value)
		return standIn
	}
	switch {
	case key == "endpoint":
		_, port, _ := net.SplitHostPort(text)
		number, _ := strconv.Atoi(port)
		return net.JoinHostPort(ownHost, strconv.Itoa(unprivileged(number)))
	case strings.HasSuffix(at, ".exporter.prometheus.host"):
		return ownHost
	case strings.HasSuffix(at, ".exporter.prometheus.port"):
		return unprivileged(int(value.(float64)))
	case strings.HasSuffix(at, ".badger.read_only"):
		return false // The folder holds no database that could be read.
	case strings.HasSuffix(at, ".sniffing.use_https"):
		return false // The stand-in for Elasticsearch has no TLS.
	case strings.Contains(at, ".badger.directories."):
		return path.Join(ownFolder, "badger", key)
	}
	if file := fileFor(at, text); file != "" {
		return l.file(text, file)
	}
	return value
}

func (l *localizer) note(at, text string) {
	switch at {
	case "extensions.jaeger_storage.backends.primary.cassandra":
		l.cassandra = true
	case "extensions.jaeger_storage.backends.primary.memory":
		l.memory = true
	case "extensions.jaeger_query.http.tls":
		l.queryTLS = true
	case "extensions.jaeger_query.base_path":
		l.basePath = text
	case "extensions.jaeger_query.http.endpoint":
		_, port, _ := net.SplitHostPort(text)
		number, _ := strconv.Atoi(port)
		l.queryPort = strconv.Itoa(unprivileged(number))
	}
}

// server returns what stands in for the address of another server, or nil if the key holds none.
func (l *localizer) server(at, key, text string) any {
	switch {
	case key == "server_urls":
		return []string{l.standIns.url}
	case key == "brokers", key == "servers":
		return []string{l.standIns.closed}
	case strings.HasSuffix(at, ".prometheus.endpoint"), at == "extensions.remote_sampling.file.path" && !path.IsAbs(text):
		return l.standIns.url + samplingPath
	case key == "endpoint" && (strings.HasPrefix(at, "exporters.") || strings.Contains(at, ".backends.")):
		return l.standIns.closed
	}
	return nil
}

// file returns the path of a stand-in if the pod has the file, and otherwise a path at which there is nothing.
func (l *localizer) file(name, standIn string) string {
	if _, isRendered := l.rendered[name]; isRendered {
		return ownFolder + name
	}
	if slices.ContainsFunc(l.mounts, func(mount corev1.VolumeMount) bool { return settings.Within(name, mount.MountPath) }) {
		return path.Join(l.standIns.dir, standIn)
	}
	return ownFolder + "/not-mounted" + path.Join("/", name)
}

// unprivileged moves a port that only root may use on this machine. A container's runtime may let anyone use it.
func unprivileged(port int) int {
	if port < 1024 {
		return 25000 + port
	}
	return port
}
