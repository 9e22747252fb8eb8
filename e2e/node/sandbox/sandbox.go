//go:build linux

// Package sandbox runs the calling program again in namespaces and cgroups of its own, where it can run a kubelet
// without changing the machine. It keeps a node from leaving traces, and is no defence against hostile programs.
//
// The program runs four times, and each run is the parent of the next:
//
//  1. The caller is the run that the user started.
//  2. The keeper makes the cgroups and the scratch folder, and removes them at the end. It has a session of its own, so
//     it can still do that when the caller is killed.
//  3. The first process of the new namespaces sets them up and reaps orphans. When it ends, the kernel ends every
//     other process in them, and their mounts and network go too.
//  4. The guest returns from Enter, and does the program's work.
package sandbox

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
)

const (
	stageVariable   = "USHER_SANDBOX_STAGE"
	scratchVariable = "USHER_SANDBOX"

	keeperStage = "keeper"
	firstStage  = "first"
	guestStage  = "guest"

	namespaces = syscall.CLONE_NEWNS | syscall.CLONE_NEWNET | syscall.CLONE_NEWPID | syscall.CLONE_NEWUTS | syscall.CLONE_NEWIPC
)

// Enter returns only inside the sandbox. Outside, it calls prepare, runs the program inside and exits with its status.
// The sandbox has no link to any network, so prepare has to download all that the program needs.
func Enter(prepare func(context.Context) error) {
	stage := os.Getenv(stageVariable)
	if stage == guestStage {
		return
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	var status int
	var err error
	switch stage {
	case keeperStage:
		status, err = keep(ctx)
	case firstStage:
		status, err = runFirst(ctx)
	default:
		status, err = call(ctx, prepare)
	}
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "node:", err)
		status = 1
	}
	os.Exit(status)
}

// Scratch returns the folder that holds all files of the sandbox. Its last element is also the name of the cgroups.
func Scratch() string { return os.Getenv(scratchVariable) }

func call(ctx context.Context, prepare func(context.Context) error) (int, error) {
	if os.Geteuid() != 0 {
		return 0, errors.New("a real node needs root, because it runs a kubelet and containerd")
	}
	scratch := filepath.Join(os.TempDir(), "usher-node-"+strings.ToLower(rand.Text()[:8]))
	if err := os.Setenv(scratchVariable, scratch); err != nil {
		return 0, err
	}
	groups, err := ownCgroups()
	if err != nil {
		return 0, err
	}
	if err := prepare(ctx); err != nil {
		return 0, err
	}
	keeper := again(ctx, keeperStage)
	keeper.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	lifeline, err := keeper.StdinPipe()
	if err != nil {
		return 0, err
	}
	keeper.Cancel = lifeline.Close
	status, err := exitStatus(ctx, keeper.Run())
	// Something is left to remove only if the keeper was killed.
	return status, errors.Join(err, removeAll(groups))
}

func keep(ctx context.Context) (status int, err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin) // The input ends when the caller does, however that happens.
		cancel()
	}()
	groups, err := ownCgroups()
	if err != nil {
		return 0, err
	}
	// Servers that run as another user have to reach their own folders below this one.
	if err := os.Mkdir(Scratch(), 0o711); err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, removeAll(groups)) }()
	if err := groups.create(); err != nil {
		return 0, err
	}
	first := again(ctx, firstStage)
	first.SysProcAttr = &syscall.SysProcAttr{Cloneflags: namespaces, Pdeathsig: syscall.SIGKILL}
	first.Cancel = func() error { return errors.Join(first.Process.Kill(), groups.thaw()) }
	return exitStatus(ctx, first.Run())
}

func removeAll(groups cgroups) error {
	return errors.Join(groups.remove(), os.RemoveAll(Scratch()))
}

// again prepares another run of this program, with the same arguments.
func again(ctx context.Context, stage string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "/proc/self/exe")
	cmd.Args = os.Args
	cmd.Env = append(os.Environ(), stageVariable+"="+stage)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	return cmd
}

// exitStatus turns the outcome of a run into the status with which its parent exits.
func exitStatus(ctx context.Context, outcome error) (int, error) {
	select {
	case <-ctx.Done():
		return 128 + int(syscall.SIGINT), nil
	default:
	}
	if exit, ok := errors.AsType[*exec.ExitError](outcome); ok && exit.Exited() {
		return exit.ExitCode(), nil
	}
	return 0, outcome
}
