package certs

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/pflag"
	"k8s.io/utils/clock"

	"github.com/usher-operator/usher/internal/kube"
	"github.com/usher-operator/usher/internal/suggest"
)

// The install bundle uses these names too.
const (
	DefaultNamespace = "usher-system"
	DefaultDir       = "/var/run/usher/tls"
	SecretName       = "usher-webhook-tls"
	ServiceName      = "usher-webhook"
)

const defaultOverlap = 5 * time.Minute

// Mode says who issues the serving certificate. It is a flag value.
type Mode string

const (
	// CertManager serves the mounted Secret that cert-manager renews.
	CertManager Mode = "cert-manager"
	// SelfSigned has Usher issue, publish and rotate its own certificates.
	SelfSigned Mode = "self-signed"
	// Secret serves a mounted Secret that the administrator renews.
	Secret Mode = "secret"
)

// Modes lists every Mode.
func Modes() []Mode { return []Mode{CertManager, SelfSigned, Secret} }

// Bind adds the --certs flag.
func (m *Mode) Bind(flags *pflag.FlagSet) {
	*m = CertManager
	flags.Var(m, "certs", "who issues the webhook's certificate: cert-manager, self-signed or secret")
}

// Set accepts a mode in any letter case.
func (m *Mode) Set(word string) error {
	for _, mode := range Modes() {
		if strings.EqualFold(word, string(mode)) {
			*m = mode
			return nil
		}
	}
	return fmt.Errorf("unknown mode: %s", suggest.OneOf(word, Modes()))
}

func (m *Mode) String() string { return string(*m) }

// Type names the value in --help.
func (*Mode) Type() string { return "mode" }

// Options say where the certificate comes from. The zero value serves the files in DefaultDir.
type Options struct {
	Mode Mode
	// Dir holds tls.crt and tls.key, except in the SelfSigned mode.
	Dir string
	// Namespace is Usher's own.
	Namespace string
	// Overlap is how long each step of a self-signed CA rotation waits for every API server and replica to follow.
	Overlap time.Duration
	// Clock is the real one if nil.
	Clock clock.Clock
}

// BindFlags adds the flags of usher run that set the options.
func (o *Options) BindFlags(flags *pflag.FlagSet) {
	o.Mode.Bind(flags)
	flags.StringVar(&o.Dir, "cert-dir", DefaultDir, "folder with tls.crt and tls.key, which may appear or change later")
	flags.StringVar(&o.Namespace, "namespace", cmp.Or(os.Getenv("POD_NAMESPACE"), DefaultNamespace), "Usher's own namespace; also $POD_NAMESPACE")
	flags.DurationVar(&o.Overlap, "ca-overlap", defaultOverlap,
		"with --certs=self-signed, how long both CAs are trusted before and after the certificate moves to a new one")
}

// complete fills in the defaults and checks the result.
func (o *Options) complete() error {
	o.Dir = cmp.Or(o.Dir, DefaultDir)
	o.Namespace = cmp.Or(o.Namespace, DefaultNamespace)
	o.Overlap = cmp.Or(o.Overlap, defaultOverlap)
	if o.Clock == nil {
		o.Clock = clock.RealClock{}
	}
	if err := kube.CheckNamespace("--namespace", o.Namespace); err != nil {
		return err
	}
	if o.Overlap < time.Second || o.Overlap > 24*time.Hour {
		return fmt.Errorf("--ca-overlap: %s is out of range: use 1s to 24h", o.Overlap)
	}
	return nil
}
