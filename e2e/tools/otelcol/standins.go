package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/consumer"
	"go.opentelemetry.io/collector/receiver"
)

// The modules of k8s_events and kubelet_stats do not resolve at this version. Their stand-ins accept only
// the settings that those receivers document and only the signal that they produce, and collect nothing.

type eventsConfig struct {
	AuthType   string   `mapstructure:"auth_type"`
	Namespaces []string `mapstructure:"namespaces"`
}

func (c *eventsConfig) Validate() error {
	return checkAuthType(c.AuthType, "none", "serviceAccount", "kubeConfig")
}

func eventsStandIn() receiver.Factory {
	return receiver.NewFactory(component.MustNewType("k8s_events"),
		func() component.Config { return &eventsConfig{AuthType: "serviceAccount"} },
		receiver.WithLogs(func(context.Context, receiver.Settings, component.Config, consumer.Logs) (receiver.Logs, error) {
			return idle{}, nil
		}, component.StabilityLevelAlpha))
}

type kubeletConfig struct {
	Interval           time.Duration `mapstructure:"collection_interval"`
	AuthType           string        `mapstructure:"auth_type"`
	Endpoint           string        `mapstructure:"endpoint"`
	InsecureSkipVerify bool          `mapstructure:"insecure_skip_verify"`
}

func (c *kubeletConfig) Validate() error {
	if c.Endpoint == "" {
		return errors.New("without an endpoint, the pod's own host name would be asked")
	}
	return checkAuthType(c.AuthType, "none", "tls", "serviceAccount", "kubeConfig")
}

func kubeletStandIn() receiver.Factory {
	return receiver.NewFactory(component.MustNewType("kubelet_stats"),
		func() component.Config { return &kubeletConfig{} },
		receiver.WithMetrics(func(context.Context, receiver.Settings, component.Config, consumer.Metrics) (receiver.Metrics, error) {
			return idle{}, nil
		}, component.StabilityLevelBeta))
}

func checkAuthType(given string, known ...string) error {
	if !slices.Contains(known, given) {
		return fmt.Errorf("auth_type %q is none of %v", given, known)
	}
	return nil
}

type idle struct {
	component.StartFunc
	component.ShutdownFunc
}
