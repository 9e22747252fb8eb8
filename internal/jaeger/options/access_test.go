package options

import (
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

func TestEveryMappedOptionIsClassifiedForAccessReviews(t *testing.T) {
	const where = "in its row in internal/jaeger/options/table_*.go"
	serversAndFiles := []*Type{URL, FileOrURL, urls, hosts, brokers, grpcTarget, File, Directory, DataDirectory}
	for _, option := range All() {
		switch {
		case option.Fate != Mapped:
		case !slices.Contains([]Access{Free, Steering, Verifying}, option.Access):
			t.Errorf("nobody has said whether %s needs an access review: write Steering, Verifying or Free %s", option.Name, where)
		case option.Access == Free && slices.Contains(serversAndFiles, option.Type):
			t.Errorf("%s takes %s, so it can send a Secret elsewhere: write Steering %s", option.Name, option.Type.Name, where)
		case option.Access == Free && (strings.Contains(option.Name, ".tls.") || strings.Contains(option.Name, ".kerberos.")) &&
			!option.Credential && !strings.HasSuffix(option.Name, ".reload-interval"):
			t.Errorf("%s decides how a connection is protected: write Steering %s", option.Name, where)
		}
	}
}

func TestAFreeOptionSteersOnlyWithAVariableOrAFile(t *testing.T) {
	for name, tc := range map[string]struct {
		option, text string
		steers       bool
	}{
		"plain text":         {"es.username", "reader", false},
		"a variable":         {"es.username", "$(ES_PASSWORD)", true},
		"a file":             {"es.tags-as-fields.include", "/files/password", true},
		"the path of the UI": {"query.base-path", "/jaeger", false},
	} {
		NewWithT(t).Expect(Value{Option: mustLookup(tc.option), Text: tc.text}.Steers()).To(Equal(tc.steers), name)
	}
}

func TestTheIndexSelectorsAreInTheTable(t *testing.T) {
	for _, name := range IndexSelectors {
		NewWithT(t).Expect(mustLookup(name).Name).To(Equal(name))
	}
}
