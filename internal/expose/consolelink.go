package expose

import "github.com/usher-operator/usher/internal/platform"

// ConsoleLink is a link on one namespace's dashboard in the OpenShift console.
type ConsoleLink struct {
	// Meta.Namespace is the dashboard's namespace. The link itself is
	// cluster-scoped, so Meta.Name must be unique in the cluster: see LinkName.
	Meta Meta
	Text string
	// URL must start with https://.
	URL string
}

// LinkName joins a name and its namespace so that no other pair gives the same result. It uses a dot, which no
// namespace contains. With a dash, the name a-b in the namespace c would collide with the name a in the namespace b-c.
func LinkName(name, namespace string) string {
	return name + "." + namespace
}

// Manifest returns the ConsoleLink as an object that a kind's Render can put in its plan.
func (l ConsoleLink) Manifest() any {
	meta := l.Meta
	meta.Namespace = ""
	return Manifest(platform.ConsoleLink, meta, linkSpec{
		Text:               l.Text,
		Href:               l.URL,
		Location:           "NamespaceDashboard",
		NamespaceDashboard: linkDashboard{Namespaces: []string{l.Meta.Namespace}},
	})
}

type linkSpec struct {
	Text               string        `json:"text"`
	Href               string        `json:"href"`
	Location           string        `json:"location"`
	NamespaceDashboard linkDashboard `json:"namespaceDashboard"`
}

type linkDashboard struct {
	Namespaces []string `json:"namespaces"`
}
