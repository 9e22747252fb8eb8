// Package operatedby defines which Jaegers are Usher's. The controller, admission and the webhooks' match conditions
// all come from it: a Jaeger that the controller ran and the API server did not send to the webhooks would pass no check.
//
// It imports nothing of Usher, so that the generator can use it while the generated code is out of date.
package operatedby

import (
	"fmt"
	"slices"
	"strings"
)

const (
	// Label names the operator that runs a Jaeger.
	Label = "jaegertracing.io/operated-by"
	// Usher is the value of Label that Usher writes.
	Usher = "usher"
)

// ushers lists the values that mean Usher. A missing label counts as the empty one.
var ushers = []string{"", Usher}

// IsUshers reports whether Usher runs a Jaeger that has these labels.
func IsUshers(labels map[string]string) bool {
	return slices.Contains(ushers, labels[Label])
}

// IsUshersExpression is IsUshers in CEL, for the variable object or oldObject.
func IsUshersExpression(variable string) string {
	return fmt.Sprintf("%s.metadata.?labels[?'%s'].orValue('') in ['%s']", variable, Label, strings.Join(ushers, "', '"))
}
