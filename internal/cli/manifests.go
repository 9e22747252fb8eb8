package cli

import "github.com/spf13/cobra"

func newManifestsCommand() *cobra.Command {
	return &cobra.Command{Use: "manifests"}
}
