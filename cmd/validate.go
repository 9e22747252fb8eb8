package cmd

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/usher-operator/usher/cmd/offline"
)

// verdicts is the output of validate -o json.
type verdicts struct {
	Valid   bool              `json:"valid"`
	Summary offline.Summary   `json:"summary"`
	Results []*offline.Result `json:"results"`
}

func newValidateCommand() *cobra.Command {
	var files fileFlags
	var output string
	var strict bool
	cmd := &cobra.Command{
		Use:   "validate -f PATH...",
		Short: "Give the cluster's verdict on manifests, without a cluster",
		Long: `Check manifests as the API server and Usher's webhooks would: unknown fields, schema and admission.
Documents of other kinds are skipped and counted. Exit status: 0 valid, 1 invalid, 2 could not run.`,
		Example: `  usher validate -f jaeger.yaml
  kustomize build overlays/prod | usher validate -f - -o json`,
		RunE: func(cmd *cobra.Command, args []string) error {
			asJSON, err := wantsJSON(output, "text")
			if err != nil {
				return err
			}
			_, results, err := files.check(cmd, args)
			if err != nil {
				return err
			}
			return printVerdicts(cmd, results, asJSON, strict)
		},
	}
	files.bind(cmd.Flags(), allKinds())
	cmd.Flags().StringVarP(&output, "output", "o", "text", "text or json")
	cmd.Flags().BoolVar(&strict, "strict", false, "count a document that has a warning as invalid")
	return cmd
}

func printVerdicts(cmd *cobra.Command, results []*offline.Result, asJSON, strict bool) error {
	summary := offline.Summarize(results, strict)
	var err error
	if asJSON {
		judged := slices.DeleteFunc(results, func(result *offline.Result) bool { return result.Skipped })
		err = printJSON(cmd.OutOrStdout(), verdicts{Valid: summary.Invalid == 0, Summary: summary, Results: judged})
	} else if err = printFindings(cmd.ErrOrStderr(), results); err == nil {
		_, err = fmt.Fprintln(cmd.OutOrStdout(), summary)
	}
	if err == nil && summary.Invalid > 0 {
		return errInvalid
	}
	return err
}
