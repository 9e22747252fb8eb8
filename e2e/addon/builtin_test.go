package addon_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"
)

// sound holds a valid manifest for each kind that admission judges in depth.
var sound = map[string]string{
	"Deployment": `{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, labels: {tier: front}}, spec: {replicas: 2, strategy: {type: Recreate},
		selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: "web"}}, spec: {restartPolicy: Always, volumes: [{name: data, emptyDir: {}}],
		initContainers: [{name: first, image: b}], containers: [{name: main, image: a, imagePullPolicy: Always, ports: [{name: http, containerPort: 80, protocol: TCP}],
		env: [{name: A, value: a}, {name: B}], resources: {requests: {memory: 64Mi}, limits: {memory: 1Gi}}, volumeMounts: [{name: "data", mountPath: /data}]}]}}}}`,
	"StatefulSet": `{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db}, spec: {selector: {matchLabels: {app: db}},
		volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}],
		template: {metadata: {labels: {app: "db"}}, spec: {containers: [{name: main, image: a, volumeMounts: [{name: data, mountPath: /data}]}]}}}}`,
	"DaemonSet": `{apiVersion: apps/v1, kind: DaemonSet, metadata: {name: driver}, spec: {selector: {matchLabels: {app: driver}},
		template: {metadata: {labels: {app: driver}}, spec: {volumes: [{name: pods, hostPath: {path: /var/lib/kubelet}}],
		containers: [{name: main, image: a, securityContext: {privileged: true}, volumeMounts: [{name: pods, mountPath: /pods, mountPropagation: Bidirectional}],
		env: [{name: PAGES, valueFrom: {resourceFieldRef: {resource: limits.hugepages-2Mi}}}]}]}}}}`,
	"CronJob": `{apiVersion: batch/v1, kind: CronJob, metadata: {name: nightly}, spec: {schedule: "0 3 * * *", concurrencyPolicy: Forbid,
		jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: a}]}}}}}}`,
	"Service": `{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {type: ClusterIP, ports: [{name: http, port: 80, targetPort: 8080}, {name: admin, port: 81}]}}`,
	"Ingress": `{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: web}, spec: {rules: [{host: a.example.com,
		http: {paths: [{path: /shop, pathType: Prefix, backend: {service: {name: web, port: {number: 80}}}}]}}]}}`,
	"ConfigMap": `{apiVersion: v1, kind: ConfigMap, metadata: {name: files.v1}, data: {a.txt: text}}`,
	"Claim":     `{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}`,
	"Role":      `{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: "Any:name"}, rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]}`,
	"RoleBinding": `{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: a}, roleRef: {kind: ClusterRole, name: view},
		subjects: [{kind: ServiceAccount, name: a}]}`,
	"Budget": `{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: a}, spec: {minAvailable: 1}}`,
	"Autoscaler": `{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: a}, spec: {minReplicas: 2, maxReplicas: 3,
		scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}}`,
}

// verdicts asks both Usher and the API server about a manifest, without storing anything.
func (s site) verdicts(manifest, spec string) (usher, server error) {
	s.t.Helper()
	manifest = strings.ReplaceAll(manifest, "\t", " ")
	obj := &unstructured.Unstructured{}
	s.Expect(yaml.Unmarshal([]byte(manifest), obj)).To(Succeed())
	obj.SetNamespace(s.Name)
	return env.Client.Create(s.t.Context(), s.addon("a", spec, manifest), client.DryRunAll),
		env.Client.Apply(s.t.Context(), client.ApplyConfigurationFromUnstructured(obj), client.FieldOwner("test"), client.DryRunAll)
}

func TestSoundManifestsPassBothUsherAndTheAPIServer(t *testing.T) {
	s := newSite(t)
	for name, manifest := range sound {
		usher, server := s.verdicts(manifest, "")
		s.Expect(usher).To(Succeed(), name)
		s.Expect(server).To(Succeed(), name)
	}
}

func TestAnInlineManifestIsRefusedForWhatTheAPIServerWouldRefuse(t *testing.T) {
	s := newSite(t)
	for _, slip := range []struct{ kind, right, wrong, message string }{
		{"Deployment", "kind: Deployment", "kind: Deploymnet", `did you mean "Deployment"?`},
		{"Deployment", "kind: Deployment", "kind: deployment", `did you mean "Deployment"?`},
		{"Deployment", "kind: Deployment", "kind: Rollout", "has no such kind"},
		{"Deployment", "apps/v1", "app/v1", "use apiVersion apps/v1"},
		{"Deployment", "apps/v1", "v1", "use apiVersion apps/v1"},
		{"Deployment", "apps/v1", "apps/v2", "use apiVersion apps/v1"},
		{"Deployment", "apps/v1", "extensions/v1beta1", "use apiVersion apps/v1"},
		{"Deployment", "name: web", "name: Web_1", "metadata.name"},
		{"Deployment", "tier: front", "tier: a b", "metadata.labels"},
		{"Deployment", "replicas:", "replica:", `did you mean "replicas"?`},
		{"Deployment", "replicas: 2", "replicas: -1", "spec.replicas"},
		{"Deployment", "replicas: 2", "containers: []", "unknown field spec.containers"},
		{"Deployment", "type: Recreate", "type: recreate", "spec.strategy.type"},
		{"Deployment", `{app: "web"}`, "{app: shop}", "does not match spec.template.metadata.labels"},
		{"Deployment", "selector: {matchLabels: {app: web}},", "", "spec.selector"},
		{"Deployment", "restartPolicy: Always", "restartPolicy: Never", "restartPolicy"},
		{"Deployment", "name: first", "name: main", "Duplicate"},
		{"Deployment", "name: main", "name: Main", "containers[0].name"},
		{"Deployment", "image: a,", "", "containers[0].image"},
		{"Deployment", "imagePullPolicy: Always", "imagePullPolicy: always", `did you mean "Always"?`},
		{"Deployment", "containerPort: 80", "containerPort: 80000", "containerPort"},
		{"Deployment", "protocol: TCP", "protocol: tcp", `did you mean "TCP"?`},
		{"Deployment", "name: http", "name: http-metrics-port", "ports[0].name"},
		{"Deployment", "name: B", "name: A", "env[1]"},
		{"Deployment", "memory: 64Mi", "memory: 2Gi", "above the memory limit"},
		{"Deployment", `name: "data"`, "name: date", "no volume has this name"},
		{"StatefulSet", "name: db", "name: db.v1", "metadata.name"},
		{"StatefulSet", `{app: "db"}`, "{app: x}", "does not match"},
		{"CronJob", "batch/v1", "batch/v1beta1", "use apiVersion batch/v1"},
		{"CronJob", "nightly", strings.Repeat("n", 53), "52 characters"},
		{"CronJob", "0 3 * * *", "0 3 * *", "spec.schedule"},
		{"CronJob", "0 3 * * *", "TZ=UTC 0 3 * * *", "spec.timeZone"},
		{"CronJob", "Forbid", "forbid", "concurrencyPolicy"},
		{"CronJob", "restartPolicy: Never,", "", "Never or OnFailure"},
		{"Service", "name: web", "name: web.v1", "metadata.name"},
		{"Service", "ClusterIP", "ClusterIp", `did you mean "ClusterIP"?`},
		{"Service", "name: admin,", "", "needs a name"},
		{"Service", "name: admin", "name: http", "Duplicate"},
		{"Service", "targetPort: 8080", `targetPort: "8080"`, "without quotes"},
		{"Service", "targetPort: 8080", "nodePort: 30080", "nodePort"},
		{"Ingress", "k8s.io/v1", "k8.io/v1", "use apiVersion networking.k8s.io/v1"},
		{"Ingress", "k8s.io/v1", "k8s.io/v1beta1", "use apiVersion networking.k8s.io/v1"},
		{"Ingress", "a.example.com", "https://a.example.com", "host"},
		{"Ingress", "pathType: Prefix,", "", "pathType"},
		{"Ingress", "/shop", "shop", "slash"},
		{"ConfigMap", "ConfigMap", "Configmap", `did you mean "ConfigMap"?`},
		{"ConfigMap", "a.txt", "a/b.txt", "file name"},
		{"Claim", "ReadWriteOnce", "RWO", "accessModes"},
		{"Claim", "storage: 1Gi", "", "give a size"},
		{"Role", "rbac.authorization.k8s.io", "rbac", "use apiVersion rbac.authorization.k8s.io/v1"},
		{"Role", `apiGroups: [""],`, "", "apiGroups"},
		{"RoleBinding", "kind: ClusterRole", "kind: Clusterrole", "roleRef.kind"},
		{"RoleBinding", "kind: ServiceAccount", "kind: ServiceAccount, apiGroup: rbac.authorization.k8s.io", "core group"},
		{"Budget", "minAvailable: 1", "minAvailable: 1, maxUnavailable: 1", "remove one"},
		{"Autoscaler", "minReplicas: 2", "minReplicas: 4", "above maxReplicas"},
	} {
		s.Expect(sound[slip.kind]).To(ContainSubstring(slip.right))
		usher, server := s.verdicts(strings.Replace(sound[slip.kind], slip.right, slip.wrong, 1), "")
		s.Expect(server).To(HaveOccurred(), "the API server accepts %+v", slip)
		s.Expect(usher).To(MatchError(And(ContainSubstring("spec.source.inline"), ContainSubstring(slip.message))), "%+v", slip)
	}
}

func TestWhatMayBelongToAnotherAPIOrToAnExistingObjectIsAdmitted(t *testing.T) {
	s := newSite(t)
	for manifest, spec := range map[string]string{
		"{apiVersion: serving.knative.dev/v1, kind: Service, metadata: {name: a.b}, spec: {template: {}}}": "",
		"{apiVersion: networking.x-k8s.io/v1alpha1, kind: NetworkPolicy, metadata: {name: a}}":             "",
		"{apiVersion: networking.k8s.io/v1alpha9, kind: Novelty, metadata: {name: a}}":                     "",
		"{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 3}}":              "adopt: true",
	} {
		usher, _ := s.verdicts(manifest, spec)
		s.Expect(usher).To(Succeed(), manifest)
	}
}
