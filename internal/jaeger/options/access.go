package options

import "strings"

// Access says whether the person who sets an option could use it to obtain a Secret that someone else gave the pods.
// If so, admission requires that person to hold the right to create pods.
type Access string

const (
	// Steering is for an option that names a server to log in to, or a file to read or serve.
	Steering Access = "steering"
	// Free is for every other option.
	Free Access = "free"
)

// Steers reports whether a value could send a Secret to another place. Even the value of a Free option could, if it
// refers to a variable, which may expand to a Secret, or if it looks like the path of a file.
func (v Value) Steers() bool {
	isFile := strings.HasPrefix(v.Text, "/") && v.Option.Type != basePath
	return v.Option.Access != Free || isFile || strings.Contains(v.Text, "$")
}
