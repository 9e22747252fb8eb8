package webhooks

import (
	"cmp"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/usher-operator/usher/internal/redact"
)

// Warning is a finding that does not refuse the object.
type Warning struct {
	// Field is the path of the field, such as spec.storage.type.
	Field   string
	Message string
}

func (w Warning) String() string {
	if w.Field == "" {
		return w.Message
	}
	return w.Field + ": " + w.Message
}

// Report collects the findings about one object. Every message should say what would work. Report masks the passwords
// inside URLs, but the rules must keep any other credential out of their messages.
type Report struct {
	// Errors refuse a write, and stall a resource that is already stored.
	Errors field.ErrorList
	// Objections refuse a write too, but a stored resource that has one keeps running. See Objecting.
	Objections field.ErrorList
	Warnings   []Warning

	// objectsIn is the report that gets this one's errors as objections, or nil.
	objectsIn *Report
}

// Objecting returns a view of the report that records errors as objections. Every rule that is newer than
// the first release reports through it, because a resource that ran under one release must run under the next.
func (r *Report) Objecting() *Report {
	return &Report{objectsIn: cmp.Or(r.objectsIn, r)}
}

// Hidden is passed to Invalid in place of a value that may be a credential, so that the error does not show it.
var Hidden = field.OmitValueType{}

// Invalid refuses a value.
func (r *Report) Invalid(path *field.Path, value any, format string, args ...any) {
	r.Add(field.Invalid(path, value, fmt.Sprintf(format, args...)))
}

// Required refuses the absence of a field.
func (r *Report) Required(path *field.Path, format string, args ...any) {
	r.Add(field.Required(path, fmt.Sprintf(format, args...)))
}

// Forbidden refuses the presence of a field, whatever its value.
func (r *Report) Forbidden(path *field.Path, format string, args ...any) {
	r.Add(field.Forbidden(path, fmt.Sprintf(format, args...)))
}

// Add takes errors made elsewhere, such as by apimachinery's validators.
func (r *Report) Add(errs ...*field.Error) {
	for _, err := range errs {
		if text, ok := err.BadValue.(string); ok {
			err.BadValue = printable(text)
		}
		err.Detail = redact.Passwords(err.Detail)
		r.Errors = append(r.Errors, err)
		if r.objectsIn != nil {
			r.objectsIn.Objections = append(r.objectsIn.Objections, err)
		}
	}
}

// Warn accepts a field but tells the user something about it.
func (r *Report) Warn(path *field.Path, format string, args ...any) {
	r = cmp.Or(r.objectsIn, r)
	r.Warnings = append(r.Warnings, newWarning(path.String(), fmt.Sprintf(format, args...)))
}

// Failed reports whether any error was reported.
func (r *Report) Failed() bool {
	return len(r.Errors) > 0
}

// shorten keeps the first 100 errors and warnings. Nobody would read more, and apimachinery takes
// quadratic time to join errors.
func (r *Report) shorten() {
	const most = 100
	if more := len(r.Errors) - most; more > 0 {
		r.Errors = append(r.Errors[:most], field.Forbidden(field.NewPath("spec"), fmt.Sprintf("%d more errors are not shown", more)))
	}
	if more := len(r.Warnings) - most; more > 0 {
		r.Warnings = append(r.Warnings[:most], newWarning("spec", fmt.Sprintf("%d more warnings are not shown", more)))
	}
}

// newWarning keeps a warning on one line, because the API server drops any with a control character.
func newWarning(path, message string) Warning {
	return Warning{Field: path, Message: strings.Join(strings.Fields(redact.Passwords(message)), " ")}
}

// printable masks the passwords in a value, and truncates a value that is too long to show in a message.
func printable(value string) string {
	const most = 200
	value = redact.Passwords(value)
	if len(value) > most {
		return strings.ToValidUTF8(value[:most], "") + "..."
	}
	return value
}
