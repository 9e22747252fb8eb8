//go:build unix

package cmd_test

import (
	"io"
	"os"
	"strings"
	"syscall"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/usher-operator/usher/cmd"
)

// stuckPipe signals the process when it is used, and then blocks until the test has ended.
type stuckPipe struct {
	t      *testing.T
	signal syscall.Signal
}

func (p stuckPipe) Read([]byte) (int, error) {
	if p.t.Context().Err() == nil {
		if err := syscall.Kill(os.Getpid(), p.signal); err != nil {
			return 0, err
		}
	}
	<-p.t.Context().Done()
	return 0, io.ErrClosedPipe
}

func (p stuckPipe) Write(data []byte) (int, error) { return p.Read(data) }

func TestTheFirstSignalEndsABlockedCommand(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		g, stuck := NewWithT(t), stuckPipe{t, signal}
		for name, c := range map[string]struct {
			args           string
			stdin          io.Reader
			stdout, stderr io.Writer
		}{
			"stdin":  {"validate -f -", stuck, io.Discard, io.Discard},
			"stdout": {"render -f -", strings.NewReader(cleanJaeger), stuck, io.Discard},
			"stderr": {"default -f -", strings.NewReader(mistakenJaeger), io.Discard, stuck},
		} {
			status := make(chan int, 1)
			go func() { status <- cmd.Main(strings.Fields(c.args), c.stdin, c.stdout, c.stderr) }()
			g.Eventually(status, "1m").Should(Receive(Equal(2)), "%s on %s", signal, name)
		}
	}
}
