package render

import (
	"fmt"
	"strings"
	"time"

	loggingv1beta1 "github.com/usher-operator/usher/api/collector/logging/v1beta1"
	"github.com/usher-operator/usher/internal/collector"
	"github.com/usher-operator/usher/internal/otel"
)

const (
	podLogDir  = "/var/log/pods"
	rkeLogDir  = "/var/lib/rancher/rke/log"
	rke2LogDir = "/var/lib/rancher/rke2/agent/logs"
	// maxLineSize limits a long line that the container runtime has split and the agent joins again.
	maxLineSize = "1MiB"
	// generatedPrefix is the number of characters of a workload's name that Kubernetes keeps in the names of its pods.
	generatedPrefix = 58
)

func (c composer) logFiles() []otel.Component {
	receivers := []otel.Component{otel.Named{Name: "k8s", Component: c.podLogs()}}
	add := func(name string, receiver otel.FileLog) {
		receivers = append(receivers, otel.Named{Name: name, Component: receiver})
	}
	switch {
	case c.Logs.Provider == loggingv1beta1.ProviderRKE:
		add("rke", rkeLogs())
	case c.Logs.Provider == loggingv1beta1.ProviderRKE2:
		add("rke2", rke2KubeletLog())
	case c.Logs.K3sFile != "":
		add("k3s", tail(literalGlob(c.Logs.K3sFile), controlPlane("k3s")))
	}
	if c.Logs.Audit != nil {
		add("kubeauditlogs", auditLog(*c.Logs.Audit))
	}
	return receivers
}

// logSource returns the settings for reading a log from its beginning, and for resuming after a restart.
func logSource(attributes map[string]string, operators ...otel.Operator) otel.LogSource {
	return otel.LogSource{StartAt: "beginning", Storage: otel.ID(otel.FileStorage{}), Retry: otel.Retry{Enabled: true}, Attributes: attributes, Operators: operators}
}

func tail(glob string, attributes map[string]string, operators ...otel.Operator) otel.FileLog {
	return otel.FileLog{Include: []otel.Text{otel.Text(glob)}, IncludeFilePath: true, LogSource: logSource(attributes, operators...)}
}

func controlPlane(component string) map[string]string {
	return map[string]string{"log_type": "controlplane", "kubernetes_component": component}
}

func (c composer) podLogs() otel.FileLog {
	receiver := tail(podLogDir+"/*/*/*.log", nil, otel.Operator{Type: "container", MaxLogSize: maxLineSize})
	// A runtime may split a line just after a space, which trimming would lose.
	receiver.KeepTrailingSpace = true
	if len(c.Logs.Include) > 0 {
		receiver.Include = podGlobs(c.Logs.Include...)
	}
	// A collector that read its own log would report each failure to send by sending more.
	receiver.Exclude = append(podGlobs(c.ownPods(agentRole), c.ownPods(aggregatorRole)), podGlobs(c.Logs.Exclude...)...)
	return receiver
}

func (c composer) ownPods(r role) collector.PodPattern {
	prefix := c.nameOf(r) + "-"
	return collector.PodPattern{Namespace: c.Namespace, Pod: prefix[:min(len(prefix), generatedPrefix)] + "*"}
}

// podGlobs returns the patterns of the pods' log files. The kubelet names them NAMESPACE_POD_UID/CONTAINER/N.log. No
// name can hold an underscore, so a wildcard in one part cannot match another.
func podGlobs(patterns ...collector.PodPattern) []otel.Text {
	globs := make([]otel.Text, len(patterns))
	for i, pattern := range patterns {
		globs[i] = otel.Text(fmt.Sprintf("%s/%s_%s_*/*/*.log", podLogDir, pattern.Namespace, pattern.Pod))
	}
	return globs
}

func rkeLogs() otel.FileLog {
	return tail(rkeLogDir+"/*.log", nil, otel.Operator{Type: "container", Format: "docker", MetadataFromPath: new(false)})
}

// rke2KubeletLog reads the kubelet's log, and takes each line's time and severity from its klog header. A line without
// that header, such as one of a stack trace, is kept as it is.
func rke2KubeletLog() otel.FileLog {
	return tail(rke2LogDir+"/kubelet.log", controlPlane("kubelet"),
		otel.Operator{
			Type:      "regex_parser",
			If:        `body matches "^[IWEF][0-9]{4} [0-9:.]{15} "`,
			Regex:     `^(?P<level>[IWEF])(?P<time>[0-9]{4} [0-9:.]{15}) `,
			ParseTo:   "attributes.klog",
			Timestamp: &otel.Timestamp{ParseFrom: "attributes.klog.time", LayoutType: "gotime", Layout: "0102 15:04:05.000000"},
			Severity:  &otel.Severity{ParseFrom: "attributes.klog.level", Mapping: map[string]string{"info": "I", "warn": "W", "error": "E", "fatal": "F"}},
		},
		otel.Operator{Type: "remove", If: "attributes.klog != nil", Field: "attributes.klog"},
	)
}

// auditLog reads the API server's audit log. It leaves the whole event in the body of a record, and copies the fields
// that people search by into attributes.
func auditLog(log collector.AuditLog) otel.FileLog {
	operators := []otel.Operator{{
		Type:      "json_parser",
		ParseTo:   "attributes.audit",
		Timestamp: &otel.Timestamp{ParseFrom: "attributes.audit.stageTimestamp", LayoutType: "gotime", Layout: time.RFC3339Nano},
	}}
	for _, lifted := range [][2]string{
		{"stage", "stage"}, {"stageTimestamp", "stage_timestamp"}, {"level", "level"}, {"auditID", "audit_id"}, {"objectRef.resource", "resource"},
	} {
		operators = append(operators, otel.Operator{
			Type: "move",
			If:   "attributes.audit?." + strings.ReplaceAll(lifted[0], ".", "?.") + " != nil",
			From: "attributes.audit." + lifted[0],
			To:   fmt.Sprintf(`resource["k8s.auditlog.%s"]`, lifted[1]),
		})
	}
	operators = append(operators, otel.Operator{Type: "remove", If: "attributes.audit != nil", Field: "attributes.audit"})

	glob := literalGlob(log.Dir) + "/" + strings.ReplaceAll(literalGlob(log.Pattern), `\*`, "*")
	return tail(glob, map[string]string{"log_type": "auditlog", "kubernetes_component": "kubeauditlogs"}, operators...)
}

// literalGlob returns a pattern that matches exactly the given path.
func literalGlob(path string) string {
	var glob strings.Builder
	for _, r := range path {
		if strings.ContainsRune(`\*?[]{}`, r) {
			glob.WriteByte('\\')
		}
		glob.WriteRune(r)
	}
	return glob.String()
}
