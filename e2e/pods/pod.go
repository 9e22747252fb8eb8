package pods

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/usher-operator/usher/e2e/cluster"
)

// livePod is a pod whose containers are real processes.
type livePod struct {
	*corev1.Pod
	runner *Runner
	dir    string
	// stopping is closed when the pod is deleted, which starts its containers' grace period.
	stopping <-chan struct{}

	mu     sync.Mutex
	states []corev1.ContainerStatus
}

// launch binds a pod to the Node and runs it in the background.
func (r *Runner) launch(ctx context.Context, stored *corev1.Pod) error {
	if stored.Spec.NodeName == "" {
		binding := &corev1.Binding{ObjectMeta: metav1.ObjectMeta{Name: stored.Name}, Target: corev1.ObjectReference{Name: NodeName}}
		// Binding updates the pod, and that update causes launch to be called again.
		return r.cluster.Clientset.CoreV1().Pods(stored.Namespace).Bind(ctx, binding, metav1.CreateOptions{})
	}
	pod := &livePod{Pod: stored.DeepCopy(), runner: r, dir: r.podDir(stored.Namespace, stored.Name)}
	if err := os.MkdirAll(pod.dir, 0o700); err != nil {
		return err
	}
	pod.Status.PodIP, pod.Status.HostIP = r.cluster.Addresses.Next(), r.nodeIP
	pod.states = slices.Repeat([]corev1.ContainerStatus{waiting("ContainerCreating", "")}, len(pod.Spec.Containers))
	alive, stop := context.WithCancel(ctx)
	pod.stopping = alive.Done()
	r.mu.Lock()
	r.started[pod.UID] = stop
	r.mu.Unlock()
	r.active.Go(func() {
		pod.run(ctx)
		<-pod.stopping
		r.mu.Lock()
		delete(r.started, pod.UID)
		r.mu.Unlock()
		r.enqueue(stored)
	})
	return nil
}

// run runs the pod's containers, and returns when none of them will run again.
func (p *livePod) run(ctx context.Context) {
	initPolicy := p.Spec.RestartPolicy
	if initPolicy == corev1.RestartPolicyAlways {
		initPolicy = corev1.RestartPolicyOnFailure
	}
	for _, spec := range p.Spec.InitContainers {
		init := &container{Container: spec, pod: p, policy: initPolicy, update: func(corev1.ContainerStatus) {}}
		if code := init.supervise(ctx); code != 0 {
			for i := range p.states {
				p.update(ctx, i, exited(code))
			}
			return
		}
	}
	var containers sync.WaitGroup
	for i, spec := range p.Spec.Containers {
		c := &container{Container: spec, pod: p, policy: p.Spec.RestartPolicy, update: func(state corev1.ContainerStatus) { p.update(ctx, i, state) }}
		containers.Go(func() { c.supervise(ctx) })
	}
	containers.Wait()
}

func (p *livePod) update(ctx context.Context, index int, state corev1.ContainerStatus) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.states[index] = state
	// If the status cannot be stored before Await gives up, the test sees a pod that is not ready.
	_ = cluster.Await(ctx, func(ctx context.Context) error { return p.runner.report(ctx, p.Pod, podStatus(p.Pod, p.states)) })
}

func (r *Runner) podDir(namespace, name string) string {
	return filepath.Join(r.cluster.Dir, "pods", namespace, name)
}

// Logs returns the output of every container that has run in a namespace, keyed by "pod/container".
func (r *Runner) Logs(namespace string) map[string]string {
	logs := map[string]string{}
	paths, _ := filepath.Glob(filepath.Join(r.podDir(namespace, "*"), "*.log")) // The pattern is well-formed.
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			text = fmt.Append(nil, err)
		}
		logs[filepath.Base(filepath.Dir(path))+"/"+strings.TrimSuffix(filepath.Base(path), ".log")] = string(text)
	}
	return logs
}

// Try runs the program of a pod's first container to its end, and returns its output. The words are put before the
// container's arguments, and the pod need not be running. For example, Try(ctx, pod, "validate") has a program check
// its own configuration.
func (r *Runner) Try(ctx context.Context, stored *corev1.Pod, words ...string) (string, error) {
	dir, err := os.MkdirTemp(r.cluster.Dir, "try-")
	if err != nil {
		return "", err
	}
	pod := &livePod{Pod: stored.DeepCopy(), runner: r, dir: dir}
	pod.Status.PodIP, pod.Status.HostIP = r.cluster.Addresses.Next(), r.nodeIP
	cmd, err := (&container{Container: pod.Spec.Containers[0], pod: pod}).command(ctx)
	if err != nil {
		return "", err
	}
	if cmd == nil {
		return "", fmt.Errorf("no program stands for the image %s", pod.Spec.Containers[0].Image)
	}
	cmd.Args = slices.Insert(cmd.Args, 1, words...)
	output, err := cmd.CombinedOutput()
	if err != nil {
		err = fmt.Errorf("%s: %w\n%s", pod.Name, err, output)
	}
	return string(output), err
}
