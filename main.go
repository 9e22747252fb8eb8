// Usher is a Kubernetes operator: an admission webhook and controllers in one binary.
package main

import (
	"os"

	"github.com/usher-operator/usher/cmd"
)

func main() {
	os.Exit(cmd.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
