package monitors

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// fieldSet names the fields of one object. Each maps to the fields inside it, or to nil if it is taken whole.
type fieldSet map[string]fieldSet

// understood lists the fields of a monitor's spec that Usher acts on, by honouring or by refusing them.
// prometheus-operator's types have many more. Any field that is not listed here gets a warning,
// so a newer version of those types cannot add one that is silently ignored.
var understood = understoodFields()

func understoodFields() fieldSet {
	// A key that is marked optional gets no warning, but the endpoint is still left out if it is missing.
	key := whole("name key optional")
	keyOfEither := fieldSet{"secret": key, "configMap": key}
	relabeling := whole("action sourceLabels separator regex modulus targetLabel replacement")
	endpoint := whole(`port portNumber targetPort scheme path params interval scrapeTimeout honorLabels honorTimestamps
		followRedirects enableHttp2 filterRunning bearerTokenFile oauth2 proxyUrl`).and(fieldSet{
		"relabelings":       relabeling,
		"metricRelabelings": relabeling,
		"bearerTokenSecret": key,
		"authorization":     {"type": nil, "credentials": key},
		"basicAuth":         {"username": key, "password": key},
		"tlsConfig":         whole("serverName insecureSkipVerify caFile certFile keyFile").and(fieldSet{"ca": keyOfEither, "cert": keyOfEither, "keySecret": key}),
	})
	return whole("jobLabel targetLabels podTargetLabels sampleLimit targetLimit labelLimit labelNameLengthLimit labelValueLengthLimit").and(fieldSet{
		"selector":            {"matchLabels": nil, "matchExpressions": whole("key operator values")},
		"namespaceSelector":   whole("any matchNames"),
		"endpoints":           endpoint,
		"podMetricsEndpoints": endpoint,
	})
}

func whole(names string) fieldSet {
	set := fieldSet{}
	for name := range strings.FieldsSeq(names) {
		set[name] = nil
	}
	return set
}

func (s fieldSet) and(more fieldSet) fieldSet {
	maps.Copy(s, more)
	return s
}

// keep returns a copy of decoded JSON that has only the fields in the set, and the paths of the others.
// A value of the wrong shape is kept, so that the decoder reports it.
func (s fieldSet) keep(content any, at string) (kept any, dropped []string) {
	if s == nil {
		return content, nil
	}
	switch content := content.(type) {
	case []any:
		items := make([]any, len(content))
		for i, item := range content {
			var paths []string
			items[i], paths = s.keep(item, fmt.Sprintf("%s[%d]", at, i))
			dropped = append(dropped, paths...)
		}
		return items, dropped
	case map[string]any:
		fields := map[string]any{}
		for _, name := range slices.Sorted(maps.Keys(content)) {
			paths := []string{at + "." + name}
			if inner, listed := s[name]; listed {
				fields[name], paths = inner.keep(content[name], at+"."+name)
			}
			dropped = append(dropped, paths...)
		}
		return fields, dropped
	}
	return content, nil
}
