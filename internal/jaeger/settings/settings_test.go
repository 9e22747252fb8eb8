package settings_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/usher-operator/usher/internal/jaeger/options"
	"github.com/usher-operator/usher/webhooks/jaeger/jaegertest"
)

func TestTheStrategyDecidesWhichProcessDoesWhat(t *testing.T) {
	const allInOne, collector, query, ingester = options.InAllInOne, options.InCollector, options.InQuery, options.InIngester
	for name, tc := range map[string]struct {
		spec                      []string
		receiver, writer, querier options.Place
		storing                   []options.Place
	}{
		"all in one": {nil, allInOne, allInOne, allInOne, []options.Place{allInOne}},
		"production": {[]string{jaegertest.Search}, collector, collector, query, []options.Place{collector, query}},
		"streaming":  {[]string{jaegertest.Search, jaegertest.Kafka}, collector, ingester, query, []options.Place{query, ingester}},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			_, s := jaegertest.Admit(t, jaegertest.Kubernetes, append(tc.spec, jaegertest.Agent)...)
			g.Expect([]options.Place{s.Receiver().Place, s.Writer().Place, s.Querier().Place}).To(HaveExactElements(tc.receiver, tc.writer, tc.querier))
			var storing []options.Place
			for i, process := range s.Processes {
				if s.Stores(&s.Processes[i]) {
					storing = append(storing, process.Place)
				}
			}
			g.Expect(storing).To(Equal(tc.storing))
		})
	}
}

func TestJobsAreListedOnlyIfTheyRun(t *testing.T) {
	const schedules = `{storage: {esIndexCleaner: {schedule: "1 * * * *"}, esRollover: {schedule: "2 * * * *"}, dependencies: {schedule: "3 * * * *"}}}`
	names := map[string]string{"1 * * * *": "cleaner", "2 * * * *": "rollover", "3 * * * *": "dependencies"}
	for name, tc := range map[string]struct{ spec, want []string }{
		"memory":                     {nil, nil},
		"Cassandra":                  {[]string{jaegertest.Cassandra}, []string{"dependencies"}},
		"Elasticsearch":              {[]string{jaegertest.Search}, []string{"cleaner", "dependencies"}},
		"Elasticsearch with aliases": {[]string{jaegertest.Search, jaegertest.Aliases}, []string{"cleaner", "rollover", "dependencies"}},
	} {
		t.Run(name, func(t *testing.T) {
			_, s := jaegertest.Admit(t, jaegertest.Kubernetes, append(tc.spec, schedules)...)
			var got []string
			for _, job := range s.Jobs() {
				got = append(got, names[job.Schedule])
			}
			NewWithT(t).Expect(got).To(Equal(tc.want))
		})
	}
}
