package podspec

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
)

// ToApply converts a typed API value to its apply configuration A, as in
// ToApply[corev1ac.PodSpecApplyConfiguration](spec). It panics if A has another
// JSON shape than the value, which no input can cause.
func ToApply[A any](value any) *A {
	converted := new(A)
	if err := json.Unmarshal(encode(value), converted); err != nil {
		panic(fmt.Sprintf("converting a %T to a %T: %v", value, converted, err))
	}
	return converted
}

// Hash is a short digest of the JSON of values, for an annotation that rolls pods when they change.
func Hash(values ...any) string {
	sum := sha256.Sum256(encode(values))
	return hex.EncodeToString(sum[:8])
}

func encode(value any) []byte {
	text, err := json.Marshal(value)
	if err != nil {
		panic(fmt.Sprintf("encoding a %T: %v", value, err))
	}
	return text
}
