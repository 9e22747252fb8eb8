package render

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	"k8s.io/utils/ptr"

	jaegerv1 "github.com/usher-operator/usher/api/jaeger/v1"
	"github.com/usher-operator/usher/controllers/engine/plan"
	"github.com/usher-operator/usher/internal/expose"
	"github.com/usher-operator/usher/internal/jaeger/settings"
	"github.com/usher-operator/usher/internal/platform"
)

const (
	// maxMasters is the number of nodes that may be elected master. Further nodes only hold data.
	maxMasters = 3
	// maxNodeID limits the length of GenUUID, so that the names that the Elasticsearch operator builds from it fit in
	// 63 characters.
	maxNodeID = 42
)

type clusterSpec struct {
	ManagementState  string                    `json:"managementState"`
	RedundancyPolicy jaegerv1.RedundancyPolicy `json:"redundancyPolicy"`
	NodeSpec         nodeSpec                  `json:"nodeSpec"`
	Nodes            []nodeGroup               `json:"nodes"`
}

type nodeSpec struct {
	Image          string                       `json:"image,omitempty"`
	Resources      *corev1.ResourceRequirements `json:"resources,omitempty"`
	ProxyResources *corev1.ResourceRequirements `json:"proxyResources,omitempty"`
	Tolerations    []corev1.Toleration          `json:"tolerations,omitempty"`
}

type nodeGroup struct {
	// GenUUID is part of the names of the nodes' volumes, so it must stay what jaeger-operator made it.
	GenUUID      string                            `json:"genUUID"`
	NodeCount    int32                             `json:"nodeCount"`
	Roles        []string                          `json:"roles"`
	NodeSelector map[string]string                 `json:"nodeSelector,omitempty"`
	Storage      jaegerv1.ElasticsearchStorageSpec `json:"storage"`
}

// CASecretName names the Secret with the CA of a provisioned Elasticsearch.
func CASecretName(names settings.Names) string {
	return names.Plain("-master-certs")
}

func (r *renderer) certificates() []plan.Object {
	if !r.IssuesCertificates() {
		return nil
	}
	client := r.Names.ClientCertificate(r.Cluster).Secret
	return []plan.Object{r.certificateSecret(CASecretName(r.Names)), r.certificateSecret(r.Cluster.Name), r.certificateSecret(client)}
}

func (r *renderer) certificateSecret(name string) plan.Object {
	secret := corev1ac.Secret(name, r.Names.Namespace).WithLabels(r.labels(name, "es-secret")).WithData(r.facts.Generated[name])
	return plan.Object{Manifest: secret, CreateOnce: true, Keep: true}
}

func (r *renderer) mountClusterCertificate(pod *pod) {
	name := r.Names.ClientCertificate(r.Cluster).Secret
	pod.mount("elasticsearch", settings.ClusterCertDir, secretSource(name))
}

func (r *renderer) cluster() []plan.Object {
	cluster := r.Cluster
	if cluster == nil || cluster.DoNotProvision {
		return nil
	}
	meta := expose.Meta{Name: cluster.Name, Namespace: r.Names.Namespace, Labels: r.labels(cluster.Name, "elasticsearch")}
	// The Elasticsearch operator copies these labels to its own objects. If they included managed-by, jaeger-operator
	// would take those objects for its own and delete them.
	delete(meta.Labels, settings.ManagedByLabel)
	if ptr.Deref(cluster.UseCertManagement, false) {
		client := r.Names.ClientCertificate(cluster).Secret
		meta.Annotations = map[string]string{
			"logging.openshift.io/elasticsearch-cert-management": "true",
			"logging.openshift.io/elasticsearch-cert." + client:  "user.jaeger",
		}
	}
	return []plan.Object{{Keep: true, Manifest: expose.Manifest(platform.Elasticsearch, meta, clusterSpec{
		ManagementState:  "Managed",
		RedundancyPolicy: cluster.RedundancyPolicy,
		NodeSpec:         nodeSpec{Image: cluster.Image, Resources: cluster.Resources, ProxyResources: cluster.ProxyResources, Tolerations: cluster.Tolerations},
		Nodes:            r.nodeGroups(),
	})}}
}

func (r *renderer) nodeGroups() []nodeGroup {
	id := settings.DNSLabel(r.Names.Namespace + r.Names.Name)
	masters := nodeGroup{
		GenUUID:      strings.ReplaceAll(id[:min(len(id), maxNodeID)], "-", ""),
		NodeCount:    min(r.Cluster.NodeCount, maxMasters),
		Roles:        []string{"master", "client", "data"},
		NodeSelector: r.Cluster.NodeSelector,
		Storage:      r.Cluster.Storage,
	}
	if r.Cluster.NodeCount <= maxMasters {
		return []nodeGroup{masters}
	}
	others := masters
	others.NodeCount, others.Roles = r.Cluster.NodeCount-maxMasters, []string{"client", "data"}
	masters.GenUUID += "master"
	return []nodeGroup{masters, others}
}
