package cmd

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"strings"

	"github.com/go-logr/logr"
	"github.com/spf13/pflag"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

type logOptions struct {
	level, format string
}

func (o *logOptions) bind(flags *pflag.FlagSet) {
	flags.StringVar(&o.level, "log-level", "info", "debug, info or error")
	flags.StringVar(&o.format, "log-format", "json", "json or text")
}

// install sends Usher's logs, and those of its libraries, to out.
func (o *logOptions) install(ctx context.Context, out io.Writer) (context.Context, error) {
	// The debug level stops at verbosity 1. From verbosity 8 on, client-go would log request bodies, including Secrets.
	level, ok := map[string]slog.Level{"debug": -1, "info": slog.LevelInfo, "error": slog.LevelError}[strings.ToLower(o.level)]
	if !ok {
		return nil, fmt.Errorf("--log-level: unknown level %q: use debug, info or error", o.level)
	}
	options := &slog.HandlerOptions{Level: level}

	var logger logr.Logger
	switch strings.ToLower(o.format) {
	case "json":
		logger = logr.FromSlogHandler(slog.NewJSONHandler(out, options))
	case "text":
		logger = logr.FromSlogHandler(slog.NewTextHandler(out, options))
	default:
		return nil, fmt.Errorf("--log-format: unknown format %q: use json or text", o.format)
	}
	log.SetLogger(logger)
	klog.SetLogger(logger)
	return log.IntoContext(ctx, logger), nil
}
