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

// Field is the fix for an unknown field, given the names that are known where it stands.
// homes says where a field of that name belongs, as in "under spec", or is empty if it belongs nowhere.
func Field(name string, known []string, homes string) string {
	nearest, near := Closest(name, known)
	moved := "check the indentation, as it belongs " + homes
	switch {
	case near && (homes == "" || strings.EqualFold(nearest, name)):
		return fmt.Sprintf("did you mean %q?", nearest)
	case near:
		return fmt.Sprintf("did you mean %q? Otherwise %s", nearest, moved)
	case homes != "":
		return moved
	}
	return "remove it, or use one of " + strings.Join(known, ", ")
}
