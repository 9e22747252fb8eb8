package rawconfig

import (
	"path"
	"slices"
	"strings"

	"k8s.io/utils/ptr"

	"github.com/usher-operator/usher/internal/jaeger/settings"
	"github.com/usher-operator/usher/internal/otel/keytree"
)

// injectedPrefixes start the variables that the image, Kubernetes, Usher or a well-known webhook may add.
var injectedPrefixes = []string{
	"JAEGER_LISTEN_HOST", "HOME", "HOSTNAME", "PATH", "TMPDIR", "KUBERNETES_", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY",
	"AWS_", "AZURE_", "GOOGLE_", "CLOUDSDK_", "OTEL_", "DD_", "DT_", "VAULT_",
}

// variable hides what came from a Secret, so that no message can hold a part of it.
func (c *checker) variable(name string) (string, keytree.Presence) {
	variable, defined := c.pod.Env.Variables[name]
	injected := slices.ContainsFunc(injectedPrefixes, func(prefix string) bool { return strings.HasPrefix(strings.ToUpper(name), prefix) })
	switch {
	case defined && !variable.Unknown && !variable.Sensitive:
		return variable.Value, keytree.Set
	case defined, injected, c.pod.Env.Open, c.process.CustomImage:
		return "", keytree.Hidden
	}
	return "", keytree.Unset
}

// ownFiles are the files and directories that the image, the container runtime or Usher may provide.
var ownFiles = []string{
	"/cmd/jaeger/sampling-strategies.json", "/etc/hostname", "/dev", "/proc", "/sys",
	settings.SamplingFile, settings.UIFile, settings.ClusterCertDir,
}

// checkFiles refuses files that the pod will not have. It skips the keys that are not set.
func (c *checker) checkFiles(block *node, keys ...string) {
	for _, key := range keys {
		if n := block.Get(key); n.Filled() {
			c.checkPath(n, n.Text(), false)
		}
	}
}

func (c *checker) checkReferencedFile(n *node, file string) {
	c.checkPath(n, file, false)
}

func (c *checker) checkPath(n *node, file string, directory bool) {
	file = path.Join("/", file)
	if why := c.pod.WhyMissing(file, directory); why != "" && !withinAny(file, ownFiles...) {
		c.refuse(n, "%s", why)
	}
}

// checkWritable refuses a file or a directory that Jaeger would have to create outside its writable volumes.
func (c *checker) checkWritable(n *node, file string) {
	file = path.Join("/", file)
	mounted, found := settings.MountOf(&c.process.Pod, file)
	volume := mounted.Volume
	switch {
	case found && (mounted.Mount.ReadOnly || volume.Secret != nil || volume.ConfigMap != nil || volume.Projected != nil || volume.DownwardAPI != nil):
		c.refuse(n, "volume %q is read-only, so Jaeger would exit: mount an emptyDir or a claim there", volume.Name)
	case found, c.process.CustomImage, c.runsAsRoot(), withinAny(file, "/tmp", "/var/tmp", "/dev", "/proc", settings.ScratchDir):
	default:
		c.refuse(n, "Jaeger may not write there, so it would exit: add a volume to volumes and volumeMounts, in spec or in %s", c.process.Place.Path())
	}
}

func (c *checker) runsAsRoot() bool {
	var user *int64
	if pod := c.process.Pod.SecurityContext; pod != nil {
		user = pod.RunAsUser
	}
	if container := c.process.Pod.ContainerSecurityContext; container != nil && container.RunAsUser != nil {
		user = container.RunAsUser
	}
	return ptr.Deref(user, 1) == 0
}

func withinAny(file string, directories ...string) bool {
	return slices.ContainsFunc(directories, func(directory string) bool { return settings.Within(file, directory) })
}
