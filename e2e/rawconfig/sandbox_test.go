//go:build linux

package rawconfig

import (
	"bytes"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"syscall"
	"testing"

	. "github.com/onsi/gomega"
	"golang.org/x/sys/unix"

	"github.com/usher-operator/usher/e2e/tools"
	"github.com/usher-operator/usher/internal/jaeger/settings"
)

// imageUser is the user of Jaeger's image.
const imageUser = 10001

// sandbox starts Jaeger as a pod would, with a network and a root directory of its own.
// So a configuration runs unchanged, and no address or path in it reaches the machine.
type sandbox struct {
	dir   string
	files map[string]string
}

func newSandbox(t *testing.T) *sandbox {
	t.Helper()
	g := NewWithT(t)
	trial := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^$")
	trial.SysProcAttr = isolation()
	if err := trial.Run(); err != nil && os.Getenv("CI") != "true" {
		t.Skip("SKIPPED: this test needs user namespaces:", err)
	}
	jaeger, err := tools.Path(t.Context(), tools.Jaeger)
	g.Expect(err).NotTo(HaveOccurred())
	program, err := os.ReadFile(jaeger)
	g.Expect(err).NotTo(HaveOccurred())
	certificate, key := selfSigned(t)
	box := &sandbox{dir: t.TempDir(), files: map[string]string{
		"/files/tls.crt": certificate, "/files/tls.key": key, "/files/token": "token", "/files/empty.json": "{}", "/files/krb5.conf": "[libdefaults]\n",
		settings.SamplingFile: `{"default_strategy": {"type": "probabilistic", "param": 1}}`, settings.UIFile: "{}",
		"/etc/hosts": "127.0.0.1 localhost\n",
		// The memory limiter reads these.
		"/proc/meminfo": "MemTotal: 1048576 kB\n", "/proc/self/mountinfo": "", "/proc/self/cgroup": "",
	}}
	g.Expect(os.WriteFile(filepath.Join(box.dir, "jaeger"), program, 0o500)).To(Succeed())
	return box
}

func isolation() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{
		// When the first process of a PID namespace ends, so do the others.
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNET | syscall.CLONE_NEWPID,
		UidMappings: []syscall.SysProcIDMap{{ContainerID: imageUser, HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{ContainerID: imageUser, HostID: os.Getgid(), Size: 1}},
		AmbientCaps: []uintptr{unix.CAP_NET_ADMIN, unix.CAP_SYS_CHROOT},
	}
}

// serverIsAway matches the failures that only a server could have prevented. Jaeger took the configuration.
var serverIsAway = regexp.MustCompile(`failed to initialize (metrics )?storage .*(dial tcp|gocql: |failed to resolve|no Elasticsearch node available)`)

// start reports whether Jaeger becomes ready, and returns the end of what it printed.
func (s *sandbox) start(t *testing.T, config string) (bool, string) {
	t.Helper()
	root := s.newRoot(t, config)
	supervisor := exec.CommandContext(t.Context(), os.Args[0])
	supervisor.Env, supervisor.SysProcAttr = []string{sandboxVariable + "=" + root}, isolation()
	output, err := supervisor.CombinedOutput()
	if exit, exited := errors.AsType[*exec.ExitError](err); err != nil && (!exited || exit.ExitCode() != notReady) {
		t.Fatalf("the sandbox failed: %v\n%s", err, output)
	}
	if crash := bytes.Index(output, []byte("\npanic: ")); crash >= 0 {
		output = output[crash:min(len(output), crash+1000)]
	}
	return err == nil || serverIsAway.Match(output), string(output[max(0, len(output)-1000):])
}

// newRoot lays out the container's files. Jaeger may write only to /data and /tmp.
func (s *sandbox) newRoot(t *testing.T, config string) string {
	t.Helper()
	g := NewWithT(t)
	root := t.TempDir()
	write := func(file, content string) {
		g.Expect(os.MkdirAll(filepath.Dir(root+file), 0o700)).To(Succeed())
		g.Expect(os.WriteFile(root+file, []byte(content), 0o400)).To(Succeed())
	}
	write(settings.ConfigFile, config)
	for file, content := range s.files {
		write(file, content)
	}
	g.Expect(os.Link(filepath.Join(s.dir, "jaeger"), root+"/jaeger")).To(Succeed())
	// Badger's default directories lie beside the program, so Jaeger must believe that it is where the image has it.
	g.Expect(os.Symlink("/cmd/jaeger/jaeger-linux", root+"/proc/self/exe")).To(Succeed())
	g.Expect(errors.Join(os.Mkdir(root+"/data", 0o700), os.Mkdir(root+"/tmp", 0o700))).To(Succeed())
	g.Expect(errors.Join(setDirectoryModes(root, 0o500), os.Chmod(root+"/data", 0o700), os.Chmod(root+"/tmp", 0o700))).To(Succeed())
	t.Cleanup(func() { g.Expect(setDirectoryModes(root, 0o700)).To(Succeed()) })
	return root
}

func setDirectoryModes(root string, mode fs.FileMode) error {
	return filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		return os.Chmod(path, mode)
	})
}

func selfSigned(t *testing.T) (certificate, key string) {
	t.Helper()
	g := NewWithT(t)
	private, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	g.Expect(err).NotTo(HaveOccurred())
	template := &x509.Certificate{DNSNames: []string{"localhost"}}
	signed, err := x509.CreateCertificate(rand.Reader, template, template, private.Public(), private)
	g.Expect(err).NotTo(HaveOccurred())
	encoded, err := x509.MarshalPKCS8PrivateKey(private)
	g.Expect(err).NotTo(HaveOccurred())
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed})), string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: encoded}))
}
