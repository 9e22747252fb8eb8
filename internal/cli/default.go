package cli

import "github.com/spf13/cobra"

func newDefaultCommand() *cobra.Command {
	return &cobra.Command{Use: "default"}
}
