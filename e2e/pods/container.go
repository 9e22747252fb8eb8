package pods

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/usher-operator/usher/e2e/loopback"
	"github.com/usher-operator/usher/e2e/process"
)

const (
	restartDelay  = time.Second
	probeInterval = 200 * time.Millisecond
	// killed is the exit code of a container that a signal ended, or that never started.
	killed = 137
)

type container struct {
	corev1.Container
	pod      *livePod
	policy   corev1.RestartPolicy
	update   func(corev1.ContainerStatus)
	restarts int32
}

// supervise runs the container, as often as its restart policy asks, and returns its last exit code.
func (c *container) supervise(ctx context.Context) int {
	for {
		code, err := c.runOnce(ctx)
		again := c.policy == corev1.RestartPolicyAlways || c.policy == corev1.RestartPolicyOnFailure && code != 0
		switch {
		case err != nil:
			c.set(waiting("CreateContainerError", err.Error()))
		case again && !c.stopping():
			c.restarts++
			c.set(waiting("CrashLoopBackOff", fmt.Sprintf("exited with status %d", code)))
		default:
			c.set(exited(code))
			return code
		}
		select {
		case <-c.pod.stopping:
			c.set(exited(killed))
			return killed
		case <-time.After(restartDelay * time.Duration(min(c.restarts+1, 5))):
		}
	}
}

func (c *container) set(state corev1.ContainerStatus) {
	state.RestartCount = c.restarts
	c.update(state)
}

func (c *container) stopping() bool {
	select {
	case <-c.pod.stopping:
		return true
	default:
		return false
	}
}

func (c *container) runOnce(ctx context.Context) (int, error) {
	cmd, err := c.command(ctx)
	if err != nil {
		return killed, err
	}
	if cmd == nil {
		if c.policy == corev1.RestartPolicyAlways {
			c.set(running(true))
			<-c.pod.stopping
		}
		return 0, nil
	}
	program, err := process.Start(cmd, filepath.Join(c.pod.dir, c.Name+".log"))
	if err != nil {
		return killed, err
	}
	c.watch(ctx, program)
	if code := program.ExitCode(); code >= 0 {
		return code, nil
	}
	return killed, nil
}

// command writes the container's files and returns its command. It returns nil if the container only pretends to run.
func (c *container) command(ctx context.Context) (*exec.Cmd, error) {
	program, err := c.pod.runner.program(ctx, c.Image)
	if err != nil {
		return nil, err
	}
	text := c.substitution()
	if err := c.mountVolumes(ctx, text); err != nil {
		return nil, err
	}
	variables, err := c.variables(ctx)
	if err != nil || program == "" {
		return nil, err
	}
	var args []string
	for _, arg := range slices.Concat(c.Command[min(1, len(c.Command)):], c.Args) {
		args = append(args, text.apply(expand(arg, variables)))
	}
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = c.pod.dir
	if cmd.Env, err = c.machineEnv(ctx); err != nil {
		return nil, err
	}
	for name, value := range variables {
		cmd.Env = append(cmd.Env, name+"="+text.apply(value))
	}
	return cmd, nil
}

// watch reports readiness until the program ends. A failing liveness probe makes the container unready, and does not
// kill it. A wrong probe therefore shows at once, while a busy machine causes no restart.
func (c *container) watch(ctx context.Context, program *process.Process) {
	probes := []*corev1.Probe{c.StartupProbe, c.ReadinessProbe, c.LivenessProbe}
	ready := false
	c.set(running(ready))
	for {
		select {
		case <-program.Done():
			return
		case <-c.pod.stopping:
			program.Terminate(time.Duration(*c.pod.Spec.TerminationGracePeriodSeconds) * time.Second)
			return
		case <-time.After(probeInterval):
		}
		passed := !slices.ContainsFunc(probes, func(probe *corev1.Probe) bool { return c.probe(ctx, probe) != nil })
		if passed != ready {
			ready = passed
			c.set(running(ready))
		}
	}
}

func (c *container) probe(ctx context.Context, probe *corev1.Probe) error {
	switch {
	case probe == nil:
		return nil
	case probe.HTTPGet != nil:
		scheme := strings.ToLower(string(cmp.Or(probe.HTTPGet.Scheme, corev1.URISchemeHTTP)))
		return loopback.Probe(ctx, scheme+"://"+endpoint(c.pod.Pod, probe.HTTPGet.Port)+probe.HTTPGet.Path)
	case probe.TCPSocket != nil:
		conn, err := loopback.DialAny(ctx, []string{endpoint(c.pod.Pod, probe.TCPSocket.Port)})
		if err != nil {
			return err
		}
		return conn.Close()
	}
	return fmt.Errorf("container %s: only httpGet and tcpSocket probes can be run", c.Name)
}

// endpoint returns the address of a pod's port, which is given by number or by name.
func endpoint(pod *corev1.Pod, port intstr.IntOrString) string {
	number := port.IntVal
	for _, container := range pod.Spec.Containers {
		for _, named := range container.Ports {
			if port.Type == intstr.String && named.Name == port.StrVal {
				number = named.ContainerPort
			}
		}
	}
	return net.JoinHostPort(pod.Status.PodIP, strconv.Itoa(int(number)))
}
