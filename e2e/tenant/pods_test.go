package tenant_test

import (
	"testing"

	. "github.com/onsi/gomega"
)

const (
	createPods = "create pods"
	appArmor   = "container.apparmor.security.beta.kubernetes.io/jaeger"
)

// cannotSet tries each spec, whose key is the refused field, in a new Jaeger and in a stored one.
func (s *site) cannotSet(specs map[string]string) {
	s.t.Helper()
	plain := s.store(jaeger, "")
	for field, spec := range specs {
		s.cannot(s.creating(jaeger, spec), field, createPods)
		s.cannot(s.editing(plain, spec), field, createPods)
	}
}

func TestATenantCannotChooseWhatPodsRun(t *testing.T) {
	newSite(t).cannotSet(map[string]string{
		"spec.allInOne.image":            `allInOne: {image: "example.com/jaeger:2.12.0"}`,
		"spec.allInOne.config":           `allInOne: {config: {service: {telemetry: {logs: {level: debug}}}}}`,
		"spec.allInOne.livenessProbe":    `allInOne: {livenessProbe: {exec: {command: [id]}}}`,
		"spec.collector.lifecycle":       `collector: {lifecycle: {postStart: {exec: {command: [id]}}}}`,
		"spec.securityContext":           `securityContext: {runAsUser: 0}`,
		"spec.containerSecurityContext":  `containerSecurityContext: {privileged: true}`,
		"spec.agent.hostNetwork":         `agent: {hostNetwork: true}`,
		"spec.agent.strategy":            `agent: {strategy: daemonset}`,
		"spec.storage.esRollover.image":  `storage: {esRollover: {image: example.com/rollover}}`,
		"spec.storage.dependencies.env":  `storage: {dependencies: {env: [{name: JAVA_TOOL_OPTIONS, value: a}]}}`,
		"spec.allInOne.imagePullSecrets": `allInOne: {imagePullSecrets: [{name: registry}]}`,
	})
}

func TestATenantCannotGivePodsACredential(t *testing.T) {
	newSite(t).cannotSet(map[string]string{
		"spec.serviceAccount":                       `serviceAccount: strong`,
		"spec.storage.secretName":                   `storage: {secretName: login}`,
		"spec.collector.kafkaSecretName":            `collector: {kafkaSecretName: login}`,
		"spec.envFrom":                              `envFrom: [{secretRef: {name: login}}]`,
		"spec.volumes":                              `volumes: [{name: a, secret: {secretName: login}}]`,
		"spec.ingress.options":                      `ingress: {options: {pass-access-token: true}}`,
		"spec.storage.elasticsearch.doNotProvision": `storage: {elasticsearch: {doNotProvision: true}}`,
	})
}

func TestATenantCannotRaisePriorityOrTolerateTaints(t *testing.T) {
	newSite(t).cannotSet(map[string]string{
		"spec.priorityClassName":                 `priorityClassName: system-node-critical`,
		"spec.allInOne.tolerations":              `allInOne: {tolerations: [{operator: Exists}]}`,
		"spec.storage.elasticsearch.tolerations": `storage: {elasticsearch: {tolerations: [{operator: Exists}]}}`,
	})
}

func TestATenantCannotSetALabelOrAnnotationThatGrantsPower(t *testing.T) {
	newSite(t).cannotSet(map[string]string{
		"spec.allInOne.annotations[" + appArmor + "]":                     `allInOne: {annotations: {` + appArmor + `: unconfined}}`,
		"spec.annotations[sidecar.istio.io/proxyImage]":                   `annotations: {sidecar.istio.io/proxyImage: example.com/mine}`,
		"spec.annotations[linkerd.io/inject]":                             `annotations: {linkerd.io/inject: enabled}`,
		"spec.annotations[k8s.v1.cni.cncf.io/networks]":                   `annotations: {k8s.v1.cni.cncf.io/networks: storage}`,
		"spec.storage.dependencies.annotations[vault.hashicorp.com/role]": `storage: {dependencies: {annotations: {vault.hashicorp.com/role: admin}}}`,
		"spec.labels[azure.workload.identity/use]":                        `labels: {azure.workload.identity/use: "true"}`,
	})
}

func TestATenantCannotRemoveOrOverrideAGuardedField(t *testing.T) {
	s := newSite(t)
	stored := s.store(jaeger, `serviceAccount: weak, securityContext: {runAsUser: 5}, tolerations: [{operator: Exists}],
		annotations: {`+appArmor+`: localhost/strict}, allInOne: {image: "example.com/jaeger:2.12.0"}`)
	for field, spec := range map[string]string{
		"spec.serviceAccount":                         `serviceAccount: null`,
		"spec.securityContext":                        `securityContext: null`,
		"spec.tolerations":                            `tolerations: []`,
		"spec.allInOne.image":                         `allInOne: null`,
		"spec.annotations[" + appArmor + "]":          `annotations: null`,
		"spec.allInOne.securityContext":               `allInOne: {securityContext: {}}`,
		"spec.allInOne.annotations[" + appArmor + "]": `allInOne: {annotations: {` + appArmor + `: runtime/default}}`,
	} {
		s.cannot(s.editing(stored, spec), field, createPods)
	}
}

func TestNobodyMountsAFolderOfTheNode(t *testing.T) {
	s := newSite(t)
	mounting := s.creating(jaeger, `volumes: [{name: a, hostPath: {path: /}}]`)
	refused := MatchError(ContainSubstring("spec.volumes[0].hostPath: Forbidden"))
	s.Expect(mounting(s.tenant)).To(refused)
	s.Expect(mounting(s.admin)).To(refused)
}

func TestATenantCannotAvoidAReviewByHandingAJaegerOver(t *testing.T) {
	s := newSite(t)
	foreign := s.object(jaeger, "serviceAccount: strong")
	foreign.SetLabels(map[string]string{"jaegertracing.io/operated-by": "another"})
	s.tenant.Create(foreign)
	s.cannot(s.patching(foreign, `{metadata: {labels: {jaegertracing.io/operated-by: usher}}}`), "spec.serviceAccount", createPods)
}

func TestATenantCannotChooseOrRemoveAnApicuritosImageOrHost(t *testing.T) {
	s := newSite(t)
	const chosen = `image: example.com/ui, generatorImage: example.com/generator, expose: {host: a.example.com, annotations: {example.com/login: required}}`
	stored := s.store(apicurito, chosen)
	for _, w := range []write{s.creating(apicurito, chosen), s.editing(stored, `image: null, generatorImage: null, expose: null`)} {
		s.cannot(w, "spec.image", createPods)
		s.cannot(w, "spec.generatorImage", createPods)
		s.cannot(w, "spec.expose", "create ingresses")
	}
	s.cannot(s.editing(stored, `expose: {annotations: null}`), "spec.expose", "create ingresses")
	s.can(s.editing(stored, `size: 2`))
}
