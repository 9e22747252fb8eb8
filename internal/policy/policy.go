// Package policy holds the limits that an administrator sets, with flags, on what any resource may ask for.
// Unlike an access review, a limit holds for every requester, and so the offline commands can check it too.
package policy

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

// Policy is the administrator's choice. Bind makes one.
type Policy struct {
	registries, serviceTypes, ingressAnnotations, hostSuffixes allowList
	privileged, hostNetwork                                    bool
}

// These are the names of the flags, which every refusal quotes.
const (
	registriesFlag         = "allowed-registries"
	serviceTypesFlag       = "allowed-service-types"
	ingressAnnotationsFlag = "allowed-ingress-annotations"
	hostSuffixesFlag       = "allowed-host-suffixes"
	privilegedFlag         = "allow-privileged"
	hostNetworkFlag        = "allow-host-network"
)

// Bind returns a policy that allows everything, and adds the flags that narrow it.
func Bind(flags *pflag.FlagSet) *Policy {
	p := &Policy{
		registries:         allowList{flag: registriesFlag, parse: parseRegistry},
		serviceTypes:       allowList{flag: serviceTypesFlag, parse: parseServiceType},
		ingressAnnotations: allowList{flag: ingressAnnotationsFlag, parse: parseAnnotationPattern},
		hostSuffixes:       allowList{flag: hostSuffixesFlag, parse: parseHostSuffix},
	}
	flags.Var(&p.registries, registriesFlag, "registries, or paths in them, from which a resource may name images, such as quay.io/jaegertracing; or none (default any)")
	flags.Var(&p.serviceTypes, serviceTypesFlag, "types of Service that a resource may ask for beside ClusterIP; or none (default any)")
	flags.Var(&p.ingressAnnotations, ingressAnnotationsFlag, "annotations that a resource may put on an Ingress, Route or HTTPRoute, as keys that may end in *; or none (default any)")
	flags.Var(&p.hostSuffixes, hostSuffixesFlag, "DNS domains in which a resource may claim hosts, such as apps.example.com; or none (default any)")
	flags.BoolVar(&p.privileged, privilegedFlag, true, "admit privileged and unconfined containers")
	flags.BoolVar(&p.hostNetwork, hostNetworkFlag, true, "admit pods that use a node's network or its ports")
	return p
}

// allowList is the value of a flag that lists what is allowed. Until the flag is given, everything is.
type allowList struct {
	flag string
	// parse checks one entry, and returns the spelling in which it is compared.
	parse   func(entry string) (string, error)
	limited bool
	entries []string
}

// none is the entry that stands for an empty list. An empty value is refused, because it is most often an unset variable.
const none = "none"

func (l *allowList) String() string {
	if l.limited && len(l.entries) == 0 {
		return none
	}
	return strings.Join(l.entries, ",")
}

// Type implements pflag.Value.
func (*allowList) Type() string { return "list" }

// Set implements pflag.Value. A repeated flag adds to the list.
func (l *allowList) Set(text string) error {
	for entry := range strings.SplitSeq(text, ",") {
		entry = strings.TrimSpace(entry)
		isNone := strings.EqualFold(entry, none)
		switch {
		case entry == "" || entry == "*":
			return fmt.Errorf("%q is not an entry: write %s to allow nothing, or leave the flag out to allow everything", entry, none)
		case l.limited && isNone != (len(l.entries) == 0):
			return fmt.Errorf("%s contradicts the other entries: remove it or them", none)
		case !isNone:
			parsed, err := l.parse(entry)
			if err != nil {
				return err
			}
			l.entries = append(l.entries, parsed)
		}
		l.limited = true
	}
	return nil
}

func (l *allowList) allows(matches func(entry string) bool) bool {
	return !l.limited || slices.ContainsFunc(l.entries, matches)
}

// rule names the list in a refusal.
func (l *allowList) rule() string {
	return fmt.Sprintf("Usher's --%s=%s", l.flag, l)
}
