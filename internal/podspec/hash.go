package podspec

import (
	"crypto/sha256"
	"encoding/hex"
)

// ConfigHashAnnotation holds a Hash of what a pod reads when it starts. It goes on the pod template, so that a change
// to that content replaces the pods.
const ConfigHashAnnotation = "usher.dev/config-hash"

// Hash is a short digest of the JSON of values.
func Hash(values ...any) string {
	sum := sha256.Sum256(encode(values))
	return hex.EncodeToString(sum[:8])
}
