package options

import "strings"

// Access says whether an option can lead a pod's Secrets to the person who sets it.
// Admission asks that person for the right to create pods before it lets them do so.
type Access string

const (
	// Steering is for an option that names a server to log in to, or a file to read or serve.
	Steering Access = "steering"
	// Free is for every other option.
	Free Access = "free"
)

// Steers reports whether a value could send a Secret elsewhere. Even a Free option steers if its value
// holds a variable, which may expand to a Secret, or if it looks like the path of a file.
func (v Value) Steers() bool {
	isFile := strings.HasPrefix(v.Text, "/") && v.Option.Type != basePath
	return v.Option.Access != Free || isFile || strings.Contains(v.Text, "$")
}
