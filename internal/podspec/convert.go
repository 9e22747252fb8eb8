package podspec

import (
	"encoding/json"
	"fmt"
)

// ToApply converts a typed API value to its apply configuration A, as in
// ToApply[corev1ac.PodSpecApplyConfiguration](spec). It panics if A and the value have different JSON shapes. That is
// a mistake in the calling code, which no user's input can cause.
func ToApply[A any](value any) *A {
	converted := new(A)
	if err := json.Unmarshal(encode(value), converted); err != nil {
		panic(fmt.Sprintf("converting a %T to a %T: %v", value, converted, err))
	}
	return converted
}

func encode(value any) []byte {
	text, err := json.Marshal(value)
	if err != nil {
		panic(fmt.Sprintf("encoding a %T: %v", value, err))
	}
	return text
}
