// Package opensearch runs a real single-node OpenSearch.
package opensearch

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/usher-operator/usher/e2e/process"
	"github.com/usher-operator/usher/e2e/tools"
)

const nobody = 65534

// The server runs briefly and on few cores, so it gets a small heap and only Java's quick compiler.
const jvmOptions = `-Xms512m
-Xmx512m
-XX:+UseSerialGC
-XX:TieredStopAtLevel=1
-Djava.io.tmpdir=${OPENSEARCH_TMPDIR}
-Djava.security.manager=allow
`

const settings = `discovery.type: single-node
network.host: %s
http.port: 19200
transport.port: 19300
cluster.routing.allocation.disk.threshold_enabled: false
`

// Client talks to an OpenSearch.
type Client struct {
	// Address is its "ip:port".
	Address string
}

// ClientFor returns the client of the OpenSearch that was installed for an IP address.
func ClientFor(host string) Client { return Client{Address: net.JoinHostPort(host, "19200")} }

// Server is a started OpenSearch.
type Server struct {
	Client

	dir     string
	program *process.Process
}

// Start runs OpenSearch on an IP address of its own. The server takes a while to answer, so call Await before using it.
func Start(ctx context.Context, host string) (*Server, error) {
	dir, err := os.MkdirTemp("", "usher-opensearch-")
	if err != nil {
		return nil, err
	}
	s := &Server{Client: ClientFor(host), dir: dir}
	if err = Install(ctx, dir, host); err == nil {
		s.program, err = process.Start(Command(context.WithoutCancel(ctx), dir), filepath.Join(dir, "output.log"))
	}
	if err != nil {
		return nil, errors.Join(err, s.Stop())
	}
	return s, nil
}

// Install copies OpenSearch and Java out of the cache into dir, for two reasons. OpenSearch writes into its home folder.
// It also refuses to run as root, and no other user can read root's cache.
func Install(ctx context.Context, dir, host string) error {
	launcher, err := tools.Path(ctx, tools.OpenSearch)
	if err != nil {
		return err
	}
	script := `cp -R "$1/libexec/opensearch" home && mkdir -p home/plugins home/logs tmp &&
		{ cp -Rl "$1/lib" lib 2>/dev/null || { rm -rf lib && cp -R "$1/lib" lib; }; }`
	if os.Geteuid() == 0 {
		script += fmt.Sprintf(" && chown -R %d home tmp && chmod 755 .", nobody)
	}
	copier := exec.CommandContext(ctx, "sh", "-c", script, "sh", filepath.Dir(filepath.Dir(launcher)))
	copier.Dir = dir
	if output, err := copier.CombinedOutput(); err != nil {
		return fmt.Errorf("copying OpenSearch: %w\n%s", err, output)
	}
	for name, content := range map[string]string{"jvm.options": jvmOptions, "opensearch.yml": fmt.Sprintf(settings, host)} {
		if err := os.WriteFile(filepath.Join(dir, "home", "config", name), []byte(content), 0o644); err != nil {
			return err
		}
	}
	return nil
}

// Command prepares a run of the OpenSearch that Install put into dir.
func Command(ctx context.Context, dir string) *exec.Cmd {
	home := filepath.Join(dir, "home")
	cmd := exec.CommandContext(ctx, filepath.Join(home, "bin", "opensearch"))
	cmd.Dir = home
	cmd.Env = []string{
		"PATH=/usr/bin:/bin",
		// Otherwise each Java that the launcher starts writes into the machine's /tmp.
		"JDK_JAVA_OPTIONS=-XX:-UsePerfData",
		"OPENSEARCH_JAVA_HOME=" + filepath.Join(dir, "lib", "jvm"),
		"OPENSEARCH_TMPDIR=" + filepath.Join(dir, "tmp"),
	}
	if os.Geteuid() == 0 {
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
	return cmd
}

// Await waits until the server takes requests.
func (s *Server) Await(ctx context.Context) error { return s.program.Await(ctx, s.Ready) }

// Ready returns nil if the server takes requests.
func (c Client) Ready(ctx context.Context) error {
	return c.Call(ctx, http.MethodGet, "/_cluster/health?wait_for_status=yellow", "", nil)
}

// Stop ends the server and removes its data.
func (s *Server) Stop() error {
	s.program.Kill()
	return os.RemoveAll(s.dir)
}

// Call sends a request with a JSON body, and decodes the answer into result unless that is nil.
func (c Client) Call(ctx context.Context, method, path, body string, result any) error {
	request, err := http.NewRequestWithContext(ctx, method, "http://"+c.Address+path, strings.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	switch {
	case err != nil:
		return err
	case response.StatusCode >= http.StatusBadRequest:
		return fmt.Errorf("%s %s: %s: %s", method, path, response.Status, answer)
	case result == nil:
		return nil
	}
	return json.Unmarshal(answer, result)
}

// Indices lists the indices that a pattern or an alias stands for.
func (c Client) Indices(ctx context.Context, pattern string) ([]string, error) {
	var rows []struct{ Index string }
	err := c.Call(ctx, http.MethodGet, "/_cat/indices/"+pattern+"?format=json&h=index&s=index", "", &rows)
	names := make([]string, len(rows))
	for i, row := range rows {
		names[i] = row.Index
	}
	return names, err
}
