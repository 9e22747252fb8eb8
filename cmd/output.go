package cmd

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/usher-operator/usher/cmd/offline"
)

// printFindings writes every error and warning on a line of its own.
func printFindings(to io.Writer, results []*offline.Result) error {
	buffered := bufio.NewWriter(to)
	for _, result := range results {
		for _, finding := range result.Errors {
			fmt.Fprintln(buffered, result.Describe("error", finding))
		}
		for _, finding := range result.Warnings {
			fmt.Fprintln(buffered, result.Describe("warning", finding))
		}
	}
	return buffered.Flush()
}

// printStream prints the findings. It prints the stream only if every object is valid, because
// half a stream is dangerous to apply.
func printStream(cmd *cobra.Command, results []*offline.Result, stream []byte) error {
	if err := printFindings(cmd.ErrOrStderr(), results); err != nil {
		return err
	}
	summary := offline.Summarize(results, false)
	if summary.Invalid > 0 || summary.Skipped > 0 {
		fmt.Fprintln(cmd.ErrOrStderr(), summary)
	}
	if summary.Invalid > 0 {
		return errInvalid
	}
	_, err := cmd.OutOrStdout().Write(stream)
	return err
}

// appendDocument adds one document to a YAML stream.
func appendDocument(stream, document []byte) []byte {
	if len(stream) > 0 {
		stream = append(stream, "---\n"...)
	}
	return append(stream, document...)
}

// wantsJSON reports whether the value of -o asks for JSON. The only other value allowed is plain, which is the
// command's word for the format that people read.
func wantsJSON(output, plain string) (bool, error) {
	if !strings.EqualFold(output, "json") && !strings.EqualFold(output, plain) {
		return false, fmt.Errorf("--output: unknown format %q: use %s or json", output, plain)
	}
	return strings.EqualFold(output, "json"), nil
}

func printJSON(to io.Writer, value any) error {
	encoder := json.NewEncoder(to)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
