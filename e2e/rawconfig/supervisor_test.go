//go:build linux

package rawconfig

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/usher-operator/usher/internal/jaeger/settings"
)

const (
	// sandboxVariable holds Jaeger's root directory. It makes the test program act as the supervisor inside a sandbox.
	sandboxVariable = "USHER_SANDBOX_ROOT"
	// notReady is the supervisor's exit status if Jaeger exits, or does not answer the probe.
	notReady = 3
	// podIP differs from localhost, so that a server on localhost does not answer the probe.
	podIP = "127.0.0.2"

	probeInterval = 25 * time.Millisecond
	// A goroutine may crash just after the start, so Jaeger must pass several probes.
	probesToPass = 4
	// probesToFail counts from Jaeger's own word that it has started.
	probesToFail = 200
	mostMemory   = 3 << 30
)

// podVariables has the variables of testdata/pod.yaml, and a login that keeps sigv4auth from looking for one.
var podVariables = []string{
	"BATCH_SIZE=512", "WAIT=2s", "TOKEN=12345", "BROKERS=[127.0.0.1:9092]", "POD_IP=" + podIP,
	"AWS_ACCESS_KEY_ID=test", "AWS_SECRET_ACCESS_KEY=test", "AWS_EC2_METADATA_DISABLED=true",
}

// superviseJaeger does the kubelet's part, and returns an exit status.
func superviseJaeger(root string) int {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	defer cancel()
	jaeger := exec.CommandContext(ctx, "/jaeger", "--config="+settings.ConfigFile)
	jaeger.Env, jaeger.Dir, jaeger.SysProcAttr = podVariables, "/", &syscall.SysProcAttr{Chroot: root}
	log, err := jaeger.StderrPipe()
	if err = errors.Join(err, raiseLoopback(), unix.Setrlimit(unix.RLIMIT_DATA, &unix.Rlimit{Cur: mostMemory, Max: mostMemory})); err == nil {
		err = jaeger.Start()
	}
	if err != nil {
		fmt.Println(err)
		return 1
	}
	announced, ended := follow(log)
	for passed, failed := 0, 0; passed < probesToPass; {
		select {
		case <-ended:
			// Jaeger prints the cause last, if it gets that far.
			select {
			case <-ended:
			case <-time.After(time.Second):
			}
			return notReady
		case <-time.After(probeInterval):
		}
		if err := probe(ctx); err == nil {
			passed++
		} else if failed += len(announced); failed > probesToFail {
			fmt.Println("the probe fails:", err)
			return notReady
		}
	}
	return 0
}

// follow copies the log. The first channel holds an item once Jaeger says that it has started.
// The second holds one when Jaeger gives up, and is closed when it exits.
func follow(log io.Reader) (announced, ended chan struct{}) {
	announced, ended = make(chan struct{}, 1), make(chan struct{}, 1)
	go func() {
		defer close(ended)
		for lines := bufio.NewScanner(log); lines.Scan(); {
			fmt.Println(lines.Text())
			if strings.Contains(lines.Text(), "Everything is ready") {
				announced <- struct{}{}
			}
			// After a failed start, the Kafka and Thrift receivers keep Jaeger from ever finishing its shutdown.
			if strings.Contains(lines.Text(), "Starting shutdown") {
				ended <- struct{}{}
			}
		}
	}()
	return announced, ended
}

func probe(ctx context.Context) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, fmt.Sprint("http://", podIP, ":", settings.HealthPort, settings.HealthPath), nil)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return errors.New(response.Status)
	}
	return nil
}

// raiseLoopback turns on the only interface of a new network namespace.
func raiseLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request)
}
