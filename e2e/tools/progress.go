package tools

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/usher-operator/usher/e2e/process"
)

const heartbeat = 15 * time.Second

func progress(format string, args ...any) {
	fmt.Fprintf(os.Stderr, "tools: "+format+"\n", args...)
}

// runWithProgress shows a command's latest line now and then, and the end of its output if it fails.
func runWithProgress(title string, cmd *exec.Cmd) error {
	progress("%s", title)
	var output transcript
	cmd.Stdout, cmd.Stderr = &output, &output
	cmd.WaitDelay = time.Second
	done := make(chan error, 1)
	go func() { done <- cmd.Run() }()
	for started := time.Now(); ; {
		select {
		case err := <-done:
			if err != nil {
				return fmt.Errorf("%s: %w\n%s", title, err, process.Tail(output.String()))
			}
			return nil
		case <-time.After(heartbeat):
			text := strings.TrimSpace(output.String())
			progress("  %5s  %s", time.Since(started).Round(time.Second), text[strings.LastIndex(text, "\n")+1:])
		}
	}
}

// transcript is a buffer that can be read while a command writes to it.
type transcript struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (t *transcript) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.Write(p)
}

func (t *transcript) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.String()
}
