// Package apicurito plugs its kind into the engine.
package apicurito

import "github.com/usher-operator/usher/controllers"

// Kind describes the kind to the command line.
func Kind() controllers.Kind {
	return controllers.Kind{Name: "apicurito"}
}
