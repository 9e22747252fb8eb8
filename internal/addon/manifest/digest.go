package manifest

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
)

// Digest hashes the listing that sha256sum prints for files, which must be sorted by name. A hash of their joined text
// would stay the same if someone moved text from one file to the next, although that can change its meaning.
func Digest(files []File) string {
	var listing []byte
	for _, file := range files {
		listing = fmt.Appendf(listing, "%x  %s\n", sha256.Sum256(file.Text), file.Name)
	}
	digest := sha256.Sum256(listing)
	return hex.EncodeToString(digest[:])
}
