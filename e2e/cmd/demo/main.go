// Command demo goes from kubectl apply to a trace in a running Jaeger, on a control plane that it starts on loopback.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/usher-operator/usher/e2e/harness"
	"github.com/usher-operator/usher/e2e/pods"
	"github.com/usher-operator/usher/e2e/tools"
)

func main() {
	file := flag.String("file", "", "apply this manifest instead of the tour's")
	keep := flag.Bool("keep", false, "leave everything up until Ctrl-C")
	flag.Parse()
	// Without a handler for SIGPIPE, a closed stdout would end the demo before it has cleaned up.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	err := run(ctx, *file, *keep)
	interrupted := ctx.Err() != nil
	stop()
	switch {
	case err != nil && interrupted:
		os.Exit(130)
	case err != nil:
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, file string, keep bool) (err error) {
	if file != "" {
		if file, err = filepath.Abs(file); err != nil {
			return err
		}
		if _, err := os.Stat(file); err != nil {
			return err
		}
	}
	d := &demo{}
	if err := d.getPrograms(ctx); err != nil {
		return err
	}
	heading("Starting etcd, kube-apiserver and cert-manager on loopback")
	if d.Env, err = harness.Start(ctx, harness.Options{NoUsher: true, NoControllers: true, CertManager: true}); err != nil {
		return err
	}
	defer func() {
		heading("Cleaning up")
		err = errors.Join(err, d.Close())
	}()
	// Pods are held back until the demo knows which Jaegers can run without outside storage.
	d.Pods.SetMode("", pods.Hold)
	if err := d.install(ctx); err != nil {
		return err
	}
	if file == "" {
		err = d.tour(ctx)
	} else {
		err = d.tryFile(ctx, file)
	}
	if keep && ctx.Err() == nil {
		if err != nil {
			fmt.Println(err)
		}
		d.stayUp(ctx)
	}
	return err
}

func (d *demo) getPrograms(ctx context.Context) (err error) {
	heading("Getting the programs (kept in your cache folder for the next run)")
	for _, program := range []string{tools.Etcd, tools.APIServer, tools.ControllerManager, tools.CertManager, tools.Jaeger} {
		if _, err := tools.Path(ctx, program); err != nil {
			return err
		}
	}
	if d.kubectl, err = tools.Path(ctx, tools.Kubectl); err != nil {
		return err
	}
	d.usher, err = tools.Usher(ctx)
	return err
}

func (d *demo) stayUp(ctx context.Context) {
	heading("Everything stays up until you press Ctrl-C")
	fmt.Printf("export KUBECONFIG=%s PATH=%s:$PATH\n", d.Kubeconfig, filepath.Dir(d.kubectl))
	for _, j := range d.running {
		fmt.Printf("\nJaeger %s/%s\n  OTLP gRPC  %s\n  OTLP HTTP  http://%s\n  Query API  http://%s/api/services\n",
			j.namespace, j.name, j.otlpGRPC, j.otlpHTTP, j.query)
	}
	<-ctx.Done()
}
