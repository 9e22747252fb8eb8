package settings

import (
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	jaegerv1 "github.com/usher-operator/usher/api/jaeger/v1"
)

// maxCronJobName leaves room for the suffix that each of its Jobs gets.
const maxCronJobName = 52

// Names derives the names of a Jaeger's children as jaeger-operator did, so that they survive a takeover.
type Names struct {
	Name, Namespace string
}

// Plain is the name of an object whose kind allows long names with dots.
func (n Names) Plain(suffix string) string {
	return n.Name + suffix
}

// Service is a name that is also a DNS label. Those must start with a letter.
func (n Names) Service(suffix string) string {
	name := DNSLabel(n.Name)
	if strings.IndexAny(name, "0123456789") == 0 {
		name = "jaeger-" + name
	}
	return fit(name, suffix, validation.DNS1035LabelMaxLength)
}

// Job is the name of a one-off Job.
func (n Names) Job(suffix string) string {
	return fit(n.Name, suffix, validation.DNS1123LabelMaxLength)
}

// CronJob is the name of a CronJob.
func (n Names) CronJob(suffix string) string {
	return fit(n.Name, suffix, maxCronJobName)
}

// Route is a name that fits in one DNS label together with the namespace, as OpenShift's generated hosts need.
func (n Names) Route() string {
	most := validation.DNS1123LabelMaxLength - 1 - len(n.Namespace)
	if most < 1 {
		most = validation.DNS1123LabelMaxLength
	}
	return fit(DNSLabel(n.Name), "", most)
}

// Collectors is the host name that resolves to every pod that receives spans.
func (n Names) Collectors() string {
	return n.Service("-collector-headless") + "." + n.Namespace + ".svc"
}

// Certificate names a Secret, and its keys for the CA, the certificate and the private key.
type Certificate struct {
	Secret, CA, Cert, Key string
}

// ClientCertificate is Jaeger's certificate for a provisioned Elasticsearch.
func (n Names) ClientCertificate(cluster *jaegerv1.ElasticsearchSpec) Certificate {
	if isTrue(cluster.UseCertManagement) {
		return Certificate{Secret: "jaeger-" + cluster.Name, CA: "ca-bundle.crt", Cert: "tls.crt", Key: "tls.key"}
	}
	return Certificate{Secret: n.Name + "-jaeger-" + cluster.Name, CA: "ca", Cert: "cert", Key: "key"}
}

// DNSLabel replaces the dots of an object's name.
func DNSLabel(name string) string {
	return strings.ReplaceAll(name, ".", "-")
}

// LabelValue cuts a name to the length of a label's value.
func LabelValue(name string) string {
	return fit(name, "", validation.LabelValueMaxLength)
}

// fit cuts the name, never the suffix.
func fit(name, suffix string, most int) string {
	name = name[:min(len(name), most-len(suffix))]
	if suffix != "" {
		name = strings.TrimRight(name, ".")
	}
	return strings.Trim(name+suffix, "-.")
}

// The labels by which Services, and jaeger-operator after a rollback, find a Jaeger's objects.
const (
	InstanceLabel  = "app.kubernetes.io/instance"
	ComponentLabel = "app.kubernetes.io/component"
	ManagedByLabel = "app.kubernetes.io/managed-by"
)

// IdentityLabels are the labels that a spec cannot change.
var IdentityLabels = []string{InstanceLabel, ComponentLabel, ManagedByLabel}
