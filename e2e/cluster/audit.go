package cluster

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"slices"
	"strings"
	"time"
)

const auditLog = "audit.log"

// Only service accounts are logged, which leaves out the tests and the control plane itself.
const auditPolicy = `apiVersion: audit.k8s.io/v1
kind: Policy
rules:
- {level: Metadata, userGroups: ["system:serviceaccounts"], verbs: [watch], omitStages: [RequestReceived, ResponseComplete]}
- {level: Metadata, userGroups: ["system:serviceaccounts"], omitStages: [RequestReceived, ResponseStarted]}
`

// Request is one entry of the API server's audit log.
type Request struct {
	User string
	// As is the user who was impersonated, if any.
	As   string
	Verb string
	// Resource is a plural such as "deployments". It is empty for discovery.
	Resource, Subresource string
	Namespace, Name       string
	URI                   string
	Code                  int
	Time                  time.Time
}

func (r Request) String() string {
	return fmt.Sprintf("%s %s -> %d", r.Verb, r.URI, r.Code)
}

// Target is "resource/name", followed by "/subresource" if there is one.
func (r Request) Target() string { return path.Join(r.Resource, r.Name, r.Subresource) }

// Requests is a part of the audit log, oldest first.
type Requests []Request

// Where keeps the requests for which keep is true.
func (rs Requests) Where(keep func(Request) bool) Requests {
	return slices.DeleteFunc(slices.Clone(rs), func(r Request) bool { return !keep(r) })
}

// In keeps the requests to one namespace.
func (rs Requests) In(namespace string) Requests {
	return rs.Where(func(r Request) bool { return r.Namespace == namespace })
}

// Verbs keeps the requests with one of the verbs. A server-side apply is a "patch".
func (rs Requests) Verbs(verbs ...string) Requests {
	return rs.Where(func(r Request) bool { return r.Resource != "" && slices.Contains(verbs, r.Verb) })
}

// Writes keeps the requests that change an object, or try to.
func (rs Requests) Writes() Requests {
	return rs.Verbs("create", "update", "patch", "delete", "deletecollection")
}

// Except drops the requests for some resources, such as "leases".
func (rs Requests) Except(resources ...string) Requests {
	return rs.Where(func(r Request) bool { return !slices.Contains(resources, r.Resource) })
}

// Targets lists what each request was about.
func (rs Requests) Targets() []string {
	targets := make([]string, len(rs))
	for i, r := range rs {
		targets[i] = r.Target()
	}
	return targets
}

// GomegaString makes a failed assertion print one request a line.
func (rs Requests) GomegaString() string {
	var text strings.Builder
	for _, r := range rs {
		fmt.Fprintln(&text, r)
	}
	return text.String()
}

// Mark is a place in the audit log. The zero value is its start.
type Mark int64

// AuditMark returns the present end of the audit log.
func (c *Cluster) AuditMark() (Mark, error) {
	info, err := os.Stat(c.path(auditLog))
	if err != nil {
		return 0, err
	}
	return Mark(info.Size()), nil
}

// Audit returns what service accounts have requested since a mark.
func (c *Cluster) Audit(since Mark) (Requests, error) {
	log, err := os.Open(c.path(auditLog))
	if err != nil {
		return nil, err
	}
	defer log.Close()
	if _, err := log.Seek(int64(since), io.SeekStart); err != nil {
		return nil, err
	}
	var requests Requests
	for decoder := json.NewDecoder(log); ; {
		var event auditEvent
		switch err := decoder.Decode(&event); {
		case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
			return requests, nil
		case err != nil:
			return nil, err
		}
		requests = append(requests, event.request())
	}
}

type auditEvent struct {
	User, ImpersonatedUser   struct{ Username string }
	Verb, RequestURI         string
	ObjectRef                struct{ Resource, Subresource, Namespace, Name string }
	ResponseStatus           struct{ Code int }
	RequestReceivedTimestamp time.Time
}

func (e auditEvent) request() Request {
	return Request{
		User: e.User.Username, As: e.ImpersonatedUser.Username, Verb: e.Verb,
		Resource: e.ObjectRef.Resource, Subresource: e.ObjectRef.Subresource,
		Namespace: e.ObjectRef.Namespace, Name: e.ObjectRef.Name,
		URI: e.RequestURI, Code: e.ResponseStatus.Code, Time: e.RequestReceivedTimestamp,
	}
}
