//go:build linux

package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
)

// kubeletSettings are machine-wide, and the kubelet writes each one that does not have its value yet. Files with these
// values hide the real settings from it.
var kubeletSettings = map[string]string{
	"vm/overcommit_memory":      "1",
	"vm/panic_on_oom":           "0",
	"kernel/panic":              "10",
	"kernel/panic_on_oops":      "1",
	"kernel/keys/root_maxkeys":  "1000000",
	"kernel/keys/root_maxbytes": "25000000",
}

// runFirst is the first process of the new namespaces.
func runFirst(ctx context.Context) (int, error) {
	if os.Getpid() != 1 {
		return 0, fmt.Errorf("%s is set outside a sandbox: unset it", stageVariable)
	}
	groups, err := ownCgroups()
	if err != nil {
		return 0, err
	}
	if err := groups.join(); err != nil {
		return 0, err
	}
	// A cgroup namespace is rooted where its maker is, so it cannot be made before the join. It applies to this thread
	// alone, which therefore does the mounts and starts the guest.
	runtime.LockOSThread()
	if err := syscall.Unshare(syscall.CLONE_NEWCGROUP); err != nil {
		return 0, fmt.Errorf("making a cgroup namespace: %w", err)
	}
	for _, step := range []func() error{mountSystem, groups.mount, mountScratch, hideSettings, shareMounts} {
		if err := step(); err != nil {
			return 0, err
		}
	}
	guest := again(ctx, guestStage)
	guest.Env = append(guest.Env, "TMPDIR="+filepath.Join(Scratch(), "tmp"))
	if err := guest.Start(); err != nil {
		return 0, err
	}
	return reapUntil(guest.Process.Pid)
}

func mountSystem() error {
	// This comes first, so that no later mount reaches the machine.
	if err := mount("", "/", "", syscall.MS_REC|syscall.MS_PRIVATE, ""); err != nil {
		return err
	}
	return errors.Join(
		mount("proc", "/proc", "proc", 0, ""),
		mount("sysfs", "/sys", "sysfs", 0, ""),
		mount("tmpfs", "/run", "tmpfs", 0, "mode=755"),
	)
}

func mountScratch() error {
	for _, name := range []string{"tmp", "lib", "log"} {
		if err := os.Mkdir(filepath.Join(Scratch(), name), 0o755); err != nil {
			return err
		}
	}
	return errors.Join(
		mount(filepath.Join(Scratch(), "lib"), "/var/lib", "", syscall.MS_BIND, ""),
		mount(filepath.Join(Scratch(), "log"), "/var/log", "", syscall.MS_BIND, ""),
	)
}

func hideSettings() error {
	for name, value := range kubeletSettings {
		if err := Cover("/proc/sys/"+name, value+"\n"); err != nil {
			return err
		}
	}
	return nil
}

// shareMounts lets containers see the kubelet's mounts. The mounts were private before, so they have no peer outside.
func shareMounts() error { return mount("", "/", "", syscall.MS_REC|syscall.MS_SHARED, "") }

// Cover makes an existing file seem to have other content, inside the sandbox only.
func Cover(path, content string) error {
	if stage := os.Getenv(stageVariable); stage != firstStage && stage != guestStage {
		return fmt.Errorf("%s can be covered only inside the sandbox", path)
	}
	cover := filepath.Join(Scratch(), strings.ReplaceAll(path, "/", "_"))
	if err := os.WriteFile(cover, []byte(content), 0o644); err != nil {
		return err
	}
	return mount(cover, path, "", syscall.MS_BIND, "")
}

func mount(source, target, kind string, flags uintptr, options string) error {
	if err := syscall.Mount(source, target, kind, flags, options); err != nil {
		return fmt.Errorf("mounting %s: %w", target, err)
	}
	return nil
}

// reapUntil collects every process that ends, and returns the exit status of the given one.
func reapUntil(pid int) (int, error) {
	for {
		var status syscall.WaitStatus
		ended, err := syscall.Wait4(-1, &status, 0, nil)
		switch {
		case err != nil && !errors.Is(err, syscall.EINTR):
			return 0, err
		case ended == pid && status.Signaled():
			return 0, fmt.Errorf("the program in the sandbox ended with the signal %q", status.Signal())
		case ended == pid:
			return status.ExitStatus(), nil
		}
	}
}
