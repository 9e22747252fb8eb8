package v1

import "bytes"

// FreeForm is a JSON object kept as it was written. Decoding it never fails, so one
// bad option cannot make a list of Jaegers unreadable; admission checks the content.
//
// +kubebuilder:validation:Type=object
// +kubebuilder:pruning:PreserveUnknownFields
type FreeForm struct {
	// Raw is the JSON text, or nil.
	Raw []byte `json:"-"`
}

// IsZero reports whether the field is absent or null.
func (f FreeForm) IsZero() bool {
	return len(f.Raw) == 0
}

// MarshalJSON implements json.Marshaler.
func (f FreeForm) MarshalJSON() ([]byte, error) {
	if f.IsZero() {
		return []byte("{}"), nil
	}
	return f.Raw, nil
}

// UnmarshalJSON implements json.Unmarshaler.
func (f *FreeForm) UnmarshalJSON(text []byte) error {
	f.Raw = nil
	if string(text) != "null" {
		f.Raw = bytes.Clone(text)
	}
	return nil
}
