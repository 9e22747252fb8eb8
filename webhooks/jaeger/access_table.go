package jaeger

import jaegerv1 "github.com/usher-operator/usher/api/jaeger/v1"

// accessClass says when setting or changing a field needs an access review.
type accessClass int

const (
	// shapesPods is for a field that decides what the pods run or can reach. It takes the right to create pods.
	// This is the zero value, so that a field without a row is reviewed and not let through.
	shapesPods accessClass = iota
	// bringsSecrets is for a field through which a pod can get a Secret. It is reviewed as shapesPods
	// is. In addition, an update that keeps such a field is reviewed for the namesServer fields and the
	// Steering options that it changes.
	bringsSecrets
	// namesServer is for the address of a server to which a pod may send its credentials. It takes the right to create
	// pods, but only in an update that keeps a bringsSecrets field.
	namesServer
	// holdsOptions is for a block of Jaeger options. Each option is classified in its row in internal/jaeger/options.
	holdsOptions
	// lendsTokenReviews is for a field that gives the pods' account the right to create TokenReviews.
	// Turning it on takes that right.
	lendsTokenReviews
	// free is for a field that anyone who may write the Jaeger may set.
	free
)

// reviewedValue is for the fields of which only one value gives the pods anything. Their other values are free.
var reviewedValue = map[string]any{
	"AgentSpec.Strategy":    jaegerv1.AgentDaemonSet,
	"AgentSpec.HostNetwork": new(true),
}

// fieldAccess classifies every field of the spec. A row's key names the Go struct that declares the field, and the row
// holds wherever that struct is used. A field that only groups other fields has no row. docs/security.md summarises
// this table for users, so keep the two in step.
var fieldAccess = map[string]accessClass{
	"JaegerSpec.Strategy": free,
	"JaegerSpec.Version":  free,

	"UISpec.Options": free,

	"SamplingSpec.Options": free,

	"ServiceMonitorSpec.Enabled":  free,
	"ServiceMonitorSpec.Labels":   free,
	"ServiceMonitorSpec.Interval": free,

	"Common.Labels":                   free,
	"Common.Annotations":              free,
	"Common.Resources":                free,
	"Common.Volumes":                  bringsSecrets,
	"Common.VolumeMounts":             shapesPods,
	"Common.Env":                      bringsSecrets,
	"Common.EnvFrom":                  bringsSecrets,
	"Common.Affinity":                 free,
	"Common.Tolerations":              free,
	"Common.NodeSelector":             free,
	"Common.PriorityClassName":        free,
	"Common.SecurityContext":          shapesPods,
	"Common.ContainerSecurityContext": shapesPods,
	"Common.ServiceAccount":           shapesPods,
	"Common.ImagePullPolicy":          free,
	"Common.ImagePullSecrets":         shapesPods,
	"Common.LivenessProbe":            shapesPods, // It can run a command.

	"Component.Image":   shapesPods,
	"Component.Options": holdsOptions,
	"Component.Config":  shapesPods, // It can add any receiver or exporter, and read any file or variable.

	"Scaling.Replicas":    free,
	"Scaling.Autoscale":   free,
	"Scaling.MinReplicas": free,
	"Scaling.MaxReplicas": free,

	"Querying.TracingEnabled": free,

	"MetricsStorageSpec.Type":      free,
	"MetricsStorageSpec.ServerURL": namesServer,

	"AllInOneSpec.Strategy": free,

	"QuerySpec.Replicas":     free,
	"QuerySpec.Strategy":     free,
	"QuerySpec.ServiceType":  free,
	"QuerySpec.NodePort":     free,
	"QuerySpec.GRPCNodePort": free,

	"CollectorSpec.Strategy":                      free,
	"CollectorSpec.ServiceType":                   free,
	"CollectorSpec.KafkaSecretName":               bringsSecrets,
	"CollectorSpec.Lifecycle":                     shapesPods, // It can run a command.
	"CollectorSpec.TerminationGracePeriodSeconds": free,

	"IngesterSpec.Strategy":        free,
	"IngesterSpec.KafkaSecretName": bringsSecrets,

	"AgentSpec.Strategy":               shapesPods, // The DaemonSet takes host ports.
	"AgentSpec.HostNetwork":            shapesPods,
	"AgentSpec.DNSPolicy":              free,
	"AgentSpec.SidecarSecurityContext": free, // It has no effect.

	"StorageSpec.Type":       free,
	"StorageSpec.SecretName": bringsSecrets,
	"StorageSpec.Options":    holdsOptions,

	"CronJob.Schedule":                   free,
	"CronJob.Image":                      shapesPods,
	"CronJob.SuccessfulJobsHistoryLimit": free,
	"CronJob.TTLSecondsAfterFinished":    free,
	"CronJob.BackoffLimit":               free,

	"EsIndexCleanerSpec.Enabled":      free,
	"EsIndexCleanerSpec.NumberOfDays": free,

	"EsRolloverSpec.Conditions": free,
	"EsRolloverSpec.ReadTTL":    free,

	"DependenciesSpec.Enabled":                     free,
	"DependenciesSpec.SparkMaster":                 namesServer,
	"DependenciesSpec.JavaOpts":                    shapesPods,
	"DependenciesSpec.CassandraClientAuthEnabled":  free,
	"DependenciesSpec.ElasticsearchClientNodeOnly": free,
	"DependenciesSpec.ElasticsearchNodesWanOnly":   free,
	"DependenciesSpec.ElasticsearchTimeRange":      free,

	"CassandraCreateSchemaSpec.Enabled":                 free,
	"CassandraCreateSchemaSpec.Image":                   free, // It has no effect.
	"CassandraCreateSchemaSpec.Datacenter":              free,
	"CassandraCreateSchemaSpec.Mode":                    free,
	"CassandraCreateSchemaSpec.TraceTTL":                free,
	"CassandraCreateSchemaSpec.Timeout":                 free,
	"CassandraCreateSchemaSpec.Affinity":                free,
	"CassandraCreateSchemaSpec.TTLSecondsAfterFinished": free,

	"ElasticsearchSpec.Name":              free,
	"ElasticsearchSpec.DoNotProvision":    free,
	"ElasticsearchSpec.UseCertManagement": free,
	"ElasticsearchSpec.Image":             shapesPods,
	"ElasticsearchSpec.NodeCount":         free,
	"ElasticsearchSpec.Resources":         free,
	"ElasticsearchSpec.ProxyResources":    free,
	"ElasticsearchSpec.NodeSelector":      free,
	"ElasticsearchSpec.Tolerations":       free,
	"ElasticsearchSpec.RedundancyPolicy":  free,

	"ElasticsearchStorageSpec.StorageClassName": free,
	"ElasticsearchStorageSpec.Size":             free,

	"GRPCPluginSpec.Image": free, // It is always refused.

	"IngressSpec.Enabled":          free,
	"IngressSpec.Security":         free,
	"IngressSpec.Hosts":            free,
	"IngressSpec.IngressClassName": free,
	"IngressSpec.PathType":         free,
	"IngressSpec.SecretName":       free,       // The ingress controller reads it, and no pod does.
	"IngressSpec.Options":          shapesPods, // These are raw flags of the OAuth proxy.

	"IngressTLS.Hosts":      free,
	"IngressTLS.SecretName": free,

	"ParentReference.Name":        free,
	"ParentReference.Namespace":   free,
	"ParentReference.SectionName": free,
	"ParentReference.Port":        free,

	"OpenShiftSpec.SAR":          free,
	"OpenShiftSpec.DelegateURLs": lendsTokenReviews,
	"OpenShiftSpec.HtpasswdFile": free,
	"OpenShiftSpec.SkipLogout":   free,
	"OpenShiftSpec.Timeout":      free,
}
