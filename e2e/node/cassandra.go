//go:build linux

package node

import (
	"context"
	"fmt"
	"io"
	"net"
	"path/filepath"
	"testing"
	"time"

	"github.com/usher-operator/usher/e2e/harness"
	"github.com/usher-operator/usher/e2e/tools"
)

const cassandraPort = "9042"

// cassandraInternals lists the packages of Java that Cassandra reaches into.
var cassandraInternals = []string{
	"java.base/java.io", "java.base/java.lang", "java.base/java.lang.module", "java.base/java.lang.reflect", "java.base/java.math",
	"java.base/java.net", "java.base/java.nio", "java.base/java.util", "java.base/java.util.concurrent",
	"java.base/java.util.concurrent.atomic", "java.base/jdk.internal.loader", "java.base/jdk.internal.math",
	"java.base/jdk.internal.misc", "java.base/jdk.internal.module", "java.base/jdk.internal.ref", "java.base/jdk.internal.reflect",
	"java.base/sun.nio.ch", "java.management/com.sun.jmx.remote.security", "java.rmi/sun.rmi.registry", "java.rmi/sun.rmi.server",
	"jdk.management/com.sun.management.internal",
}

// Cassandra starts a cluster of one, which the namespace's pods reach at cassandra:9042. It needs tools.Java and
// tools.Cassandra among Options.Programs.
func (e *Env) Cassandra(t testing.TB, ns *harness.Namespace) *Server {
	t.Helper()
	address := net.JoinHostPort(IP, cassandraPort)
	s := e.newServer(t, ns, "cassandra", cassandraPort, address)
	s.must(writeConfig(s.dir, map[string]string{"IP": IP, "Port": cassandraPort}, "cassandra.yaml", "logback.xml"))
	agents, err := filepath.Glob(filepath.Join(harness.Tool(t, tools.Cassandra), "jamm-*.jar"))
	if len(agents) != 1 {
		t.Fatalf("want one copy of jamm, with which Cassandra measures its objects, but have %v (%v)", agents, err)
	}
	args := []string{
		"-javaagent:" + agents[0], "-Dlogback.configurationFile=logback.xml", "-Dcassandra-foreground=yes",
		"-Dcassandra.config=file://" + filepath.Join(s.dir, "cassandra.yaml"), "-Dcassandra.storagedir=" + s.dir,
		// A cluster of one has no peers to wait for.
		"-Dcassandra.skip_wait_for_gossip_to_settle=0", "-Dcassandra.ring_delay_ms=0", "-Dcassandra.shutdown_announce_in_ms=0",
	}
	for _, internal := range cassandraInternals {
		args = append(args, "--add-opens="+internal+"=ALL-UNNAMED")
	}
	s.command = s.java(tools.Cassandra, append(args, "org.apache.cassandra.service.CassandraDaemon")...)
	s.ready = func(ctx context.Context) error { return speaksCQL(ctx, address) }
	s.Start()
	return s
}

// speaksCQL sends the OPTIONS request of Cassandra's native protocol, and expects the answer SUPPORTED.
func speaksCQL(ctx context.Context, address string) error {
	const version, opcodeAt, options, supported = 4, 4, 5, 6
	connection, err := new(net.Dialer).DialContext(ctx, "tcp", address)
	if err != nil {
		return err
	}
	defer connection.Close()
	if err := connection.SetDeadline(time.Now().Add(10 * time.Second)); err != nil {
		return err
	}
	header := [9]byte{0: version, opcodeAt: options}
	if _, err := connection.Write(header[:]); err != nil {
		return err
	}
	if _, err := io.ReadFull(connection, header[:]); err != nil {
		return err
	}
	if header[opcodeAt] != supported {
		return fmt.Errorf("the answer to OPTIONS has the opcode %d", header[opcodeAt])
	}
	return nil
}
