//go:build node

// Package containment_test watches a node from the outside, and checks that it leaves the machine as it was.
package containment_test

import (
	"bufio"
	"context"
	"fmt"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/usher-operator/usher/e2e/harness"
	"github.com/usher-operator/usher/e2e/node"
	"github.com/usher-operator/usher/e2e/node/sandbox"
)

const (
	holdVariable = "USHER_HOLD_NODE"
	heldStatus   = 7
)

func TestMain(m *testing.M) {
	if os.Getenv(holdVariable) != "" {
		holdNode()
	}
	os.Exit(m.Run())
}

// holdNode starts a node, prints its scratch folder, and exits on SIGUSR1.
func holdNode() {
	if _, err := node.Start(context.Background(), node.Options{}); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	finish := make(chan os.Signal, 1)
	signal.Notify(finish, syscall.SIGUSR1)
	fmt.Println(sandbox.Scratch())
	<-finish
	os.Exit(heldStatus)
}

func TestANodeLeavesNothingBehind(t *testing.T) {
	for _, c := range []struct {
		name string
		// end gets the process that the user started, and the one that runs the node.
		end    func(caller, guest int) error
		status int
	}{
		{"when its program exits", func(_, guest int) error { return syscall.Kill(guest, syscall.SIGUSR1) }, heldStatus},
		{"after Ctrl-C", func(caller, _ int) error { return syscall.Kill(-caller, syscall.SIGINT) }, 130},
		{"when its caller is killed", func(caller, _ int) error { return syscall.Kill(-caller, syscall.SIGKILL) }, -1},
	} {
		t.Run(c.name, func(t *testing.T) {
			g := harness.Gomega(t)
			before := machine(g)
			caller := exec.CommandContext(t.Context(), os.Args[0])
			caller.Env, caller.Stderr = append(os.Environ(), holdVariable+"=1"), os.Stderr
			caller.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
			output, err := caller.StdoutPipe()
			g.Expect(err).NotTo(HaveOccurred())
			g.Expect(caller.Start()).To(Succeed())
			scratch, err := bufio.NewReader(output).ReadString('\n')
			g.Expect(err).NotTo(HaveOccurred(), "the node did not start")
			scratch = strings.TrimSpace(scratch)

			name := filepath.Base(scratch)
			running := processes(name)
			g.Expect(running).To(ContainElements("kubelet", "containerd", "kube-proxy", "usher"))
			g.Expect(cgroups(name)).To(ContainElement(ContainSubstring(name + "/kubepods/")))
			g.Expect(scratch).To(BeADirectory())
			g.Expect(machine(g)).To(Equal(before), "while the node runs")

			g.Expect(c.end(caller.Process.Pid, parentOf(g, running, "kubelet"))).To(Succeed())
			_ = caller.Wait() // The status is checked instead.
			g.Expect(caller.ProcessState.ExitCode()).To(Equal(c.status))
			if !caller.ProcessState.Exited() {
				// A killed caller cannot wait for the removal, whose last step is this folder.
				g.Eventually(scratch).ShouldNot(BeAnExistingFile())
			}
			g.Expect(scratch).NotTo(BeAnExistingFile())
			g.Expect(cgroups(name)).To(BeEmpty())
			for pid, program := range running {
				g.Expect(read(pid, "comm")).NotTo(Equal(program), "process %d", pid)
			}
			g.Expect(machine(g)).To(Equal(before))
		})
	}
}

// machine describes what a node would change if it ran without a sandbox.
func machine(g Gomega) map[string]string {
	state := map[string]string{}
	for _, name := range []string{
		"/proc/self/mountinfo", "/etc/hosts", "/etc/resolv.conf", "/proc/sys/kernel/hostname", "/proc/net/route",
		"/proc/sys/vm/overcommit_memory", "/proc/sys/vm/panic_on_oom", "/proc/sys/kernel/panic", "/proc/sys/kernel/panic_on_oops",
		"/proc/sys/kernel/keys/root_maxkeys", "/proc/sys/kernel/keys/root_maxbytes",
		"/proc/sys/net/ipv4/ip_forward", "/proc/sys/net/ipv4/conf/all/route_localnet", "/proc/sys/net/netfilter/nf_conntrack_max",
	} {
		content, err := os.ReadFile(name)
		state[name] = fmt.Sprint(string(content), err)
	}
	for _, pattern := range []string{
		"/var/lib/*", "/var/log/*", "/run/*", "/opt/*", "/etc/cni", "/etc/containerd", "/usr/libexec/*", "/sys/fs/cgroup/*/kubepods",
	} {
		found, err := filepath.Glob(pattern)
		g.Expect(err).NotTo(HaveOccurred())
		state[pattern] = strings.Join(found, " ")
	}
	interfaces, err := net.Interfaces()
	g.Expect(err).NotTo(HaveOccurred())
	state["interfaces"] = fmt.Sprint(interfaces)
	return state
}

// cgroups lists the machine's cgroups that have the name in their path.
func cgroups(name string) []string {
	var found []string
	_ = filepath.WalkDir("/sys/fs/cgroup", func(path string, entry fs.DirEntry, err error) error { // The function never fails.
		if err == nil && entry.IsDir() && strings.Contains(path, name) {
			found = append(found, path)
		}
		return nil
	})
	return found
}

// processes returns the program of each process that is in a cgroup of that name.
func processes(name string) map[int]string {
	found := map[int]string{}
	entries, _ := os.ReadDir("/proc") // The test fails on an empty result.
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil && strings.Contains(read(pid, "cgroup"), name) {
			if program := read(pid, "comm"); program != "" {
				found[pid] = program
			}
		}
	}
	return found
}

// parentOf returns the process that started a program. A child that is about to run another program still has its
// parent's name, and is passed over.
func parentOf(g Gomega, running map[int]string, program string) int {
	var parents []int
	for pid, name := range running {
		_, rest, _ := strings.Cut(read(pid, "status"), "PPid:")
		var parent int
		if _, err := fmt.Sscan(rest, &parent); err == nil && name == program && running[parent] != program {
			parents = append(parents, parent)
		}
	}
	g.Expect(parents).To(HaveLen(1))
	g.Expect(running).To(HaveKey(parents[0]))
	return parents[0]
}

// read returns a file of a process. It is empty once the process has ended.
func read(pid int, file string) string {
	content, _ := os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, file))
	return strings.TrimSpace(string(content))
}
