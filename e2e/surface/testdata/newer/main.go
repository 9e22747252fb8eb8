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
	Stopped verdict = "stopped"
)

type item struct {
	Verdict verdict `json:"verdict"`
	Note    string  `json:"remark,omitempty"`
}

type report struct {
	Valid bool    `json:"valid,omitempty"`
	Count string  `json:"count"`
	Items []*item `json:"items"`
	Token string  `json:"-"`
}

func printJSON(value any) error { return json.NewEncoder(os.Stdout).Encode(value) }

func main() {
	run := func(*cobra.Command, []string) error { return printJSON(report{Token: os.Getenv("NEW_TOKEN")}) }
	show := &cobra.Command{Use: "show", RunE: run}
	show.Flags().StringP("filename", "f", "", "the `PATH` to read")
	show.Flags().String("image", os.Getenv("RELATED_IMAGE_NEW"), "also $RELATED_IMAGE_OLD")
	show.Flags().String("output", "", "the format")
	show.Flags().Bool("verbose", false, "print more")
	show.Flags().Int("timeout", 0, "how long to wait")
	root := &cobra.Command{Use: "usher"}
	root.AddCommand(show, &cobra.Command{Use: "added", RunE: run})
	cobra.CheckErr(root.Execute())
}
