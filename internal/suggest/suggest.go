// Package suggest finds the word that a user probably meant.
package suggest

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Closest returns the known word that is nearest to word, ignoring case, if one is near enough for the difference to
// be a typing mistake. Among equally near words it returns the first.
func Closest[W ~string](word string, known []W) (W, bool) {
	word = strings.ToLower(word)
	var best W
	bound := min(max(2, len(word)/3), 6) + 1
	for _, candidate := range known {
		if gap := len(candidate) - len(word); gap >= bound || -gap >= bound {
			continue
		}
		if distance := levenshtein.ComputeDistance(word, strings.ToLower(string(candidate))); distance < bound {
			best, bound = candidate, distance
		}
	}
	return best, best != ""
}

// OneOf returns the advice for a word that is not in a short list. It names the nearest known word, if
// there is one, and then the whole list.
func OneOf[W ~string](word string, known []W) string {
	names := make([]string, len(known))
	for i, name := range known {
		names[i] = string(name)
	}
	list := "use one of " + strings.Join(names, ", ")
	if nearest, ok := Closest(word, known); ok {
		return fmt.Sprintf("did you mean %q? Otherwise %s", nearest, list)
	}
	return list
}
