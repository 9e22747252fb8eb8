package options

import "strings"

// Access says whether the person who edits an option could use it to obtain a credential that someone else gave the
// pods. If so, admission requires that person to hold the right to create pods.
type Access string

const (
	// Steering is for an option that names a server or a file, that decides how a login is sent or protected,
	// or that starts another client or Job. It is reviewed in a Jaeger that has a credential.
	Steering Access = "steering"
	// Verifying is for a switch of certificate verification. It steers, and turning verification off is always reviewed.
	Verifying Access = "verifying"
	// Free is for every other option.
	Free Access = "free"
)

// Steers reports whether a value could send a credential to another place. Even the value of a Free option could,
// if it refers to a variable, which may expand to a Secret, or if it looks like the path of a file.
func (v Value) Steers() bool {
	isFile := strings.HasPrefix(v.Text, "/") && v.Option.Type != basePath
	return v.Option.Access != Free || isFile || strings.Contains(v.Text, "$")
}

// SkipsVerification reports whether a value turns the check of a server's certificate off.
// A variable counts, because it could expand to either word.
func (v Value) SkipsVerification() bool {
	verifies := strings.HasSuffix(v.Option.Name, ".verify-host")
	return v.Option.Access == Verifying && v.Typed != any(verifies)
}

// IsCredential reports whether a value is a password, or an address that holds a login.
func (v Value) IsCredential() bool {
	return v.Option.Credential || HoldsLogin(v.Text)
}

// HoldsLogin reports whether text has a URL with a user or a password.
func HoldsLogin(text string) bool {
	return strings.Contains(text, "://") && strings.Contains(text, "@")
}

// Declared returns every mapped option of a block, with its value in the stored spelling. Unlike Shape.Read, it
// includes those that nothing reads at present, because another strategy or storage type would put them to use.
func Declared(place Place, raw []byte) Set {
	tree, _ := Decode(raw) // Shape.Read refuses a block that does not decode.
	set := Set{}
	for _, leaf := range Flatten(tree) {
		option, known := Lookup(leaf.Name)
		if !known || option.Fate != Mapped {
			continue
		}
		if text, _ := leafText(option, leaf); text != "" {
			value := Value{Option: option, Path: place.Path().Child("options", leaf.Name), Text: text}
			_ = value.parse() // A value that does not parse stays as it was written.
			if first, twice := set[option.Name]; twice {
				// Both spellings count, so that neither can hide a change of the other.
				value.Text, value.Typed = first.Text+"\n"+value.Text, nil
			}
			set[option.Name] = value
		}
	}
	return set
}
