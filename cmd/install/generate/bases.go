package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/usher-operator/usher/cmd/install"
)

// checkKindFolders makes sure that config/kinds has a folder for each registered kind, and no other.
func (g generator) checkKindFolders() error {
	entries, err := os.ReadDir(g.path("config/kinds"))
	if err != nil {
		return err
	}
	var errs []error
	missing := slices.Clone(g.kinds.All)
	for _, entry := range entries {
		name := entry.Name()
		if i := slices.Index(missing, name); i >= 0 {
			missing = slices.Delete(missing, i, i+1)
		} else if entry.IsDir() {
			errs = append(errs, fmt.Errorf("config/kinds/%[1]s belongs to no registered kind: "+
				"add %[1]s.Kind() to allKinds in cmd/kinds.go, or delete the folder if the kind is gone", name))
		}
	}
	for _, name := range missing {
		errs = append(errs, fmt.Errorf("cmd/kinds.go registers %[1]s, but config/kinds/%[1]s does not exist: "+
			"put the kind's types in api/%[1]s, and run make generate without KINDS", name))
	}
	return errors.Join(errs...)
}

func (g generator) writeDefaultBase() error {
	return g.write("config/default/kustomization.yaml", "# "+generatedNote+`
# This base builds the same objects as usher manifests prints without flags. To change them, edit a copy of it.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- ../manager
- ../rbac
- ../`+strings.Join(kindFolders(g.kinds.Default), "\n- ../")+`
components:
- ../certmanager
`)
}

func (g generator) updateDeployment() error {
	const file = "config/manager/deployment.yaml"
	return errors.Join(
		g.fill(file, `^ +image: \S+:(\S+)$`, g.version),
		g.fill(file, `^ +- --kinds=(.*)$`, strings.Join(g.kinds.Default, ",")),
	)
}

func (g generator) updateCABundleRole() error {
	names := make([]string, len(g.kinds.Default))
	for i, kind := range g.kinds.Default {
		names[i] = install.WebhookConfigurationPrefix + kind
	}
	return g.fill("config/selfsigned/roles.yaml", `webhookconfigurations\]\n(?: +#.*\n)* +resourceNames: \[(.*)\]$`, strings.Join(names, ", "))
}
