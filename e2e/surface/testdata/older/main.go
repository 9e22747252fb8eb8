// This program is a small stand-in for one version of Usher. The surface test compares the two in testdata.
package main

import (
	"encoding/json"
	"os"

	"github.com/spf13/cobra"
)

type verdict string

const (
	Ready   verdict = "ready"
	Blocked verdict = "blocked"
)

type item struct {
	Verdict verdict `json:"verdict"`
	Note    string  `json:"note,omitempty"`
}

type report struct {
	Valid bool    `json:"valid"`
	Count int     `json:"count"`
	Items []*item `json:"items"`
	Token string  `json:"-"`
}

func printJSON(value any) error { return json.NewEncoder(os.Stdout).Encode(value) }

func main() {
	run := func(*cobra.Command, []string) error { return printJSON(report{Token: os.Getenv("OLD_TOKEN")}) }
	show := &cobra.Command{Use: "show", RunE: run}
	show.Flags().StringArrayP("filename", "f", nil, "the `PATH` to read")
	show.Flags().String("image", os.Getenv("RELATED_IMAGE_OLD"), "also $RELATED_IMAGE_OLD")
	show.Flags().StringP("output", "o", "", "the format")
	show.Flags().Bool("quiet", false, "print less")
	show.Flags().Duration("timeout", 0, "how long to wait")
	root := &cobra.Command{Use: "usher"}
	root.AddCommand(show, &cobra.Command{Use: "gone", RunE: run})
	cobra.CheckErr(root.Execute())
}
