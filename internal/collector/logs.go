package collector

import loggingv1beta1 "github.com/usher-operator/usher/api/collector/logging/v1beta1"

// Logs is a logging CollectorConfig with every default resolved.
type Logs struct {
	Provider loggingv1beta1.Provider
	SELinux  bool
	// Include and Exclude choose pods. An empty Include means all.
	Include, Exclude []PodPattern
	// Journal is nil unless the distribution logs to the systemd journal.
	Journal *Journal
	// K3sFile is the log file of k3s. It is empty unless k3s runs under OpenRC.
	K3sFile string
	// Audit is nil unless the audit log is read.
	Audit *AuditLog
}

// Journal chooses part of a node's systemd journal.
type Journal struct {
	Units []string
	// Dir is the journal's folder. If it is empty, journalctl looks in its usual places.
	Dir string
}

// AuditLog locates the API server's audit log.
type AuditLog struct {
	Dir string
	// Pattern is a file name that may hold *.
	Pattern string
}

// PodPattern matches pods by namespace and name. Both parts hold only the characters of a name and the wildcard *.
type PodPattern struct {
	Namespace, Pod string
}
