// Generate writes everything that follows from the markers in Usher's source:
// deepcopy functions, each kind's CRDs, roles and webhooks in config/kinds, and its JSON Schemas.
//
// It is the first step of make generate, and runs in the repository's root. Its arguments are the --kinds words
// of the kinds to generate. Without arguments it generates every kind, and the files that all kinds share.
// The second step, cmd/install/generate, carries the result into the other bases and the Helm chart.
package main

import (
	"fmt"
	"os"
	"path/filepath"
)

// core is the argument that generates what belongs to no kind: api/common and the core role.
const core = "core"

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "generate:", err)
		os.Exit(1)
	}
}

func run(words []string) error {
	if len(words) == 0 {
		folders, err := os.ReadDir("api")
		if err != nil {
			return err
		}
		words = []string{core}
		for _, folder := range folders {
			if folder.IsDir() && folder.Name() != "common" {
				words = append(words, folder.Name())
			}
		}
	}
	for _, word := range words {
		generate := func() error { return generateKind(word) }
		if word == core {
			generate = generateCore
		}
		if err := generate(); err != nil {
			return fmt.Errorf("%s: %w", word, err)
		}
	}
	return nil
}

func generateCore() error {
	found, err := readMarkers("api/common", "config", "controllers/consolesample")
	if err != nil {
		return err
	}
	return writeObjects("config/rbac/role.yaml", operatorRole("usher", found.rules)...)
}

func generateKind(word string) error {
	if _, err := os.Stat(filepath.Join("api", word)); err != nil {
		return err
	}
	found, err := readMarkers("api/"+word, "controllers/"+word, "webhooks/"+word)
	if err != nil {
		return err
	}
	name := "usher-" + word
	files := map[string][]any{
		"role.yaml":       operatorRole(name, found.rules),
		"user-roles.yaml": userRoles(name, found.crds),
		"webhooks.yaml":   webhookConfigurations(name, found.mutating, found.validating),
	}
	for _, crd := range found.crds {
		if err := checkSize(crd); err != nil {
			return err
		}
		if err := writeSchemas(crd); err != nil {
			return err
		}
		files[crd.Spec.Group+"_"+crd.Spec.Names.Plural+".yaml"] = []any{crd}
	}
	return writeBase(filepath.Join("config", "kinds", word), files)
}
