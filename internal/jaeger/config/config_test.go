package config_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/usher-operator/usher/internal/jaeger/options"
)

func TestAnOverlayIsMergedOverWhatIsGenerated(t *testing.T) {
	check(t, cases{
		"raw config merges maps": {parts{`{allInOne: {config: {service: {telemetry: {logs: {level: debug}}}}}}`}, allInOne, "service.telemetry.logs", `{encoding: json, level: debug}`},
		"a list is replaced":     {parts{`{allInOne: {config: {service: {pipelines: {traces: {receivers: [otlp]}}}}}}`}, allInOne, "service.pipelines.traces.receivers", `[otlp]`},
		"it wins over an option": {
			parts{`{storage: {options: {memory.max-traces: 1}}, allInOne: {config: {extensions: {jaeger_storage: {backends: {primary: {memory: {max_traces: 2}}}}}}}}`},
			allInOne, primary + "memory", `{max_traces: 2}`,
		},
		"it reaches only its own process": {parts{search, `{collector: {config: {service: {telemetry: {logs: {level: debug}}}}}}`}, query, "service.telemetry.logs", `{encoding: json}`},
	})
}

func TestJaegerExpandsOnlyTheVariablesThatTheSpecNames(t *testing.T) {
	const basic = primary + "elasticsearch.auth.basic."
	withOptions := func(options string) parts { return parts{search, login, `{storage: {options: ` + options + `}}`} }
	check(t, cases{
		"a dollar sign in a value is doubled":    {withOptions(`{es.password: "${env:HOME}"}`), query, basic + "password", `"$${env:HOME}"`},
		"a variable in text stays text":          {withOptions(`{es.username: "u-$(NAME)"}`), query, basic + "username", `"u-${env:NAME}${env:USHER_EMPTY:-}"`},
		"a variable in a number may be a number": {withOptions(`{es.max-doc-count: $(COUNT)}`), query, primary + "elasticsearch.max_doc_count", `"${env:COUNT}"`},
		"a variable that the spec sets is filled in": {
			parts{search, `{env: [{name: COUNT, value: "5"}], storage: {options: {es.max-doc-count: $(COUNT)}}}`}, query, primary + "elasticsearch.max_doc_count", `5`,
		},
	})
}

func TestAFileThatMayHoldACredentialIsSensitive(t *testing.T) {
	const password = `{storage: {options: {es.username: u, es.password: p}}}`
	exporter := func(settings string) parts {
		return parts{`{allInOne: {config: {exporters: {otlphttp: ` + settings + `}}}}`}
	}
	for name, tc := range map[string]struct {
		spec      parts
		process   options.Place
		sensitive bool
	}{
		"plain options": {parts{search}, collector, false},
		"a password":    {parts{search, password}, collector, true},
		"a password that this process does not use": {parts{search, kafka, password}, collector, false},
		"a password in a URL":                       {parts{search, `{storage: {options: {es.server-urls: "https://u:p@search"}}}`}, query, true},
		"a plain overlay":                           {exporter(`{endpoint: "http://a"}`), allInOne, false},
		"headers in an overlay":                     {exporter(`{endpoint: "http://a", headers: {x: z}}`), allInOne, true},
		"a login in an overlay's URL":               {exporter(`{endpoint: "http://u:p@a"}`), allInOne, true},
		"a key in a list, in any case":              {exporter(`{items: [{API_KEY: k}]}`), allInOne, true},
	} {
		t.Run(name, func(t *testing.T) {
			NewWithT(t).Expect(write(t, tc.process, tc.spec).Sensitive).To(Equal(tc.sensitive))
		})
	}
}
