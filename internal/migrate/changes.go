package migrate

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"

	jaegerv1 "github.com/usher-operator/usher/api/jaeger/v1"
	"github.com/usher-operator/usher/internal/jaeger/options"
)

// injectedLabel, on a Deployment, names the Jaeger whose agent the old operator injected.
const injectedLabel = "sidecar.jaegertracing.io/injected"

var (
	deploymentKind = appsv1.SchemeGroupVersion.WithKind("Deployment")
	daemonSetKind  = appsv1.SchemeGroupVersion.WithKind("DaemonSet")
	workloadKinds  = []schema.GroupVersionKind{deploymentKind, daemonSetKind}
)

// replacedKinds are those of the old children that a takeover updates or deletes.
// It leaves Secrets and provisioned storage alone.
var replacedKinds = []schema.GroupVersionKind{
	deploymentKind,
	daemonSetKind,
	{Version: "v1", Kind: "Service"},
	{Version: "v1", Kind: "ConfigMap"},
	{Version: "v1", Kind: "ServiceAccount"},
	{Group: "batch", Version: "v1", Kind: "CronJob"},
	{Group: "batch", Version: "v1", Kind: "Job"},
	{Group: "networking.k8s.io", Version: "v1", Kind: "Ingress"},
	{Group: "autoscaling", Version: "v2", Kind: "HorizontalPodAutoscaler"},
}

func describe(obj *unstructured.Unstructured) string {
	return obj.GetKind() + " " + obj.GetName()
}

// compareChildren notes what restarts and, if the old children are known, what goes and which jobs are new.
func compareChildren(old, rendered []*unstructured.Unstructured, a *Assessment) {
	among := func(objects []*unstructured.Unstructured, obj *unstructured.Unstructured) bool {
		return slices.ContainsFunc(objects, func(other *unstructured.Unstructured) bool { return describe(other) == describe(obj) })
	}
	for _, child := range rendered {
		added := len(old) > 0 && !among(old, child)
		strategy, _, _ := unstructured.NestedString(child.Object, "spec", "strategy", "type")
		switch kind := child.GetKind(); {
		case added && (kind == "CronJob" || kind == "Deployment" || kind == "DaemonSet" || kind == "Ingress"):
			a.Changes = append(a.Changes, note(describe(child), "is created: the old operator has not made it"))
		case kind == "Deployment" && strategy == string(appsv1.RecreateDeploymentStrategyType):
			a.Restarts = append(a.Restarts, note(describe(child), "with a short outage: the old pods stop before the new ones start"))
		case kind == "Deployment":
			a.Restarts = append(a.Restarts, note(describe(child), "rolls: the old pods serve until the new ones are ready"))
		case kind == "DaemonSet":
			a.Restarts = append(a.Restarts, note(describe(child), "node by node: spans sent to an agent while it restarts are lost"))
		}
	}
	for _, child := range old {
		if slices.Contains(replacedKinds, child.GroupVersionKind()) && !among(rendered, child) {
			a.Changes = append(a.Changes, note(describe(child), "is deleted: Usher does not need it"))
		}
	}
}

// behaviourChanges lists what is lost or works differently, although the spec stays as it is.
func behaviourChanges(spec *jaegerv1.JaegerSpec) []Note {
	shape := options.ShapeOf(spec)
	set := options.Set{}
	for _, place := range []options.Place{options.InStorage, options.InAllInOne, options.InQuery} {
		maps.Copy(set, shape.Read(place, place.Block(spec).Raw).Set)
	}
	return append(storageChanges(spec, shape, set),
		note("metrics", "the port stays but the names change, such as jaeger_collector_spans_received_total to otelcol_receiver_accepted_spans_total: update alerts and dashboards"),
		note("sampling", "strategies move from ports 14268 and 14250 to 5778 (HTTP) and 5779 (gRPC): repoint clients that fetch them"))
}

func storageChanges(spec *jaegerv1.JaegerSpec, shape options.Shape, set options.Set) []Note {
	var notes []Note
	switch shape.Backend() {
	case options.Memory:
		notes = append(notes, note("traces", "those in memory are lost when the pod restarts"))
		if set.Int("memory.max-traces") == 0 {
			notes = append(notes, note("retention", "memory was unbounded and now holds a limited number of traces: set memory.max-traces to choose it"))
		}
	case options.Badger:
		if !set.Off("badger.ephemeral") {
			notes = append(notes, note("traces", "Badger is ephemeral, so they are lost when the pod restarts"))
		}
	case options.Elasticsearch:
		notes = append(notes, indexRetention(spec, set),
			note("indices", "new spans also have span.kind and error as tag.* fields, which matters only to other readers of the indices"))
		if set.Bool("es-archive.enabled") {
			notes = append(notes, note("archive", "the index jaeger-span-archive stays in use, but Jaeger v2 cannot use the archive's read and write aliases"))
		}
	case options.Cassandra:
		notes = append(notes, note("retention", "unchanged: an existing keyspace keeps its TTL. No schema Job runs, as Jaeger creates what is missing"))
	case options.GRPC:
		notes = append(notes, note("storage", "the server must speak Jaeger's Remote Storage API v2"))
	default:
	}
	return notes
}

func indexRetention(spec *jaegerv1.JaegerSpec, set options.Set) Note {
	cleaner := spec.Storage.EsIndexCleaner
	retention := note("retention", "the index cleaner is off, so Usher deletes no index")
	if ptr.Deref(cleaner.Enabled, true) {
		const oldDefault = 7
		retention = note("retention", "the index cleaner deletes indices after %d days", ptr.Deref(cleaner.NumberOfDays, oldDefault))
	}
	switch {
	case set.Bool("es.use-ilm"):
		retention.Detail += "; only the ILM policy rolls indices over, with no rollover or lookback Job"
	case set.Bool("es.use-aliases"):
		retention.Detail += "; searches reach back " + cmp.Or(spec.Storage.EsRollover.ReadTTL, "as far as the lookback Job's default: set esRollover.readTTL")
	}
	return retention
}

// sidecars picks the workloads whose agent reports to this Jaeger. Their label does not give its namespace.
func sidecars(jaeger *jaegerv1.Jaeger, injected []*unstructured.Unstructured) []Note {
	var notes []Note
	for _, workload := range injected {
		if cmp.Or(reportsTo(workload), workload.GetNamespace(), jaeger.Namespace) == jaeger.Namespace {
			notes = append(notes, note("Deployment "+cmp.Or(workload.GetNamespace(), jaeger.Namespace)+"/"+workload.GetName(),
				"its v1 agent goes on sending spans, but gets no sampling strategies and no updates: "+
					"send OTLP to the collector Service on port 4317 or use the agent DaemonSet, then remove the container jaeger-agent"))
		}
	}
	return notes
}

// reportsTo returns the namespace in the address of a workload's agent, or nothing.
func reportsTo(workload *unstructured.Unstructured) string {
	containers, _, _ := unstructured.NestedSlice(workload.Object, "spec", "template", "spec", "containers")
	for _, container := range containers {
		fields, _ := container.(map[string]any)
		args, _, _ := unstructured.NestedStringSlice(fields, "args")
		for _, arg := range args {
			if _, host, found := strings.Cut(arg, "-collector-headless."); found && strings.HasPrefix(arg, "--reporter.grpc.host-port=") {
				host, _, _ = strings.Cut(host, ":")
				namespace, _, _ := strings.Cut(host, ".")
				return namespace
			}
		}
	}
	return ""
}
