package cmd

import (
	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"
)

func newRenderCommand() *cobra.Command {
	var files fileFlags
	cmd := &cobra.Command{
		Use:   "render -f PATH...",
		Short: "Print the objects that the controller would create",
		Long: `Print the children of each of Usher's resources as a YAML stream, in the order of applying.
Objects that a resource refers to, such as Secrets, are looked up among the same files.
If any resource is invalid, only the errors are printed. Exit status: 0 valid, 1 invalid, 2 could not run.`,
		Example: "  usher render -f jaeger.yaml --platform openshift",
		RunE: func(cmd *cobra.Command, args []string) error {
			checker, results, err := files.check(cmd, args)
			if err != nil {
				return err
			}
			var stream []byte
			err = checker.Render(cmd.Context(), results, func(child *unstructured.Unstructured) error {
				document, err := yaml.Marshal(child.Object)
				stream = appendDocument(stream, document)
				return err
			})
			if err != nil {
				return err
			}
			return printStream(cmd, results, stream)
		},
	}
	files.bind(cmd.Flags(), allKinds())
	return cmd
}
