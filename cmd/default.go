package cmd

import (
	"github.com/spf13/cobra"
	"sigs.k8s.io/yaml"
)

func newDefaultCommand() *cobra.Command {
	var files fileFlags
	cmd := &cobra.Command{
		Use:   "default -f PATH...",
		Short: "Print each object as a cluster would store it",
		Long: `Print each of Usher's resources with its defaults filled in and its values normalised.
If any is invalid, only the errors are printed. Exit status: 0 valid, 1 invalid, 2 could not run.`,
		Example: "  usher default -f jaeger.yaml",
		RunE: func(cmd *cobra.Command, args []string) error {
			_, results, err := files.check(cmd, args)
			if err != nil {
				return err
			}
			var stream []byte
			for _, result := range results {
				if result.Skipped || len(result.Errors) > 0 {
					continue
				}
				document, err := yaml.JSONToYAML(result.Object)
				if err != nil {
					return err
				}
				stream = appendDocument(stream, document)
			}
			return printStream(cmd, results, stream)
		},
	}
	files.bind(cmd.Flags(), allKinds())
	return cmd
}
