package cmd

import (
	"fmt"

	"github.com/spf13/cobra"
	"sigs.k8s.io/controller-runtime/pkg/client/config"

	"github.com/usher-operator/usher/cmd/operator"
)

func newRunCommand() *cobra.Command {
	var (
		served  scope
		logging logOptions
		options operator.Options
	)
	kinds := allKinds()
	cmd := &cobra.Command{
		Use:   "run",
		Short: "Run the webhooks and controllers",
		Long:  "Run the webhooks and controllers, in a pod or against the cluster that KUBECONFIG names.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if options.Kinds, err = served.enabled(kinds); err != nil {
				return err
			}
			options.Namespaces = served.namespaces
			ctx, err := logging.install(cmd.Context(), cmd.ErrOrStderr())
			if err != nil {
				return err
			}
			cluster, err := config.GetConfig()
			if err != nil {
				return fmt.Errorf("no cluster to run against: set KUBECONFIG, or run in a pod: %w", err)
			}
			return operator.Run(ctx, cluster, options)
		},
	}
	served.bind(cmd.Flags(), kinds)
	logging.bind(cmd.Flags())
	options.BindFlags(cmd.Flags())
	kinds.bindSettings(cmd.Flags())
	return cmd
}
