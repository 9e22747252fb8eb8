// Package imageflag makes a default image settable by a flag and by a
// RELATED_IMAGE_* variable, so that mirrors and air-gapped clusters work.
package imageflag

import (
	"cmp"
	"fmt"
	"os"

	"github.com/spf13/pflag"
)

// Bind adds a flag that sets *image, which must already hold the built-in default. The flag wins over the environment
// variable, and the variable wins over the default.
func Bind(flags *pflag.FlagSet, image *string, name, variable, purpose string) {
	flags.StringVar(image, name, cmp.Or(os.Getenv(variable), *image), fmt.Sprintf("image of %s; also $%s", purpose, variable))
}
