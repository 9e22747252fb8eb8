package keytree

import (
	"encoding"
	"go/scanner"
	"go/token"
	"os"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

// nonsense is a word that no vocabulary holds.
const nonsense = "zqzq"

// words lists the texts that a type's UnmarshalText takes, or none if it takes any.
// Reflection cannot see constants, so it tries every string in the method's source file.
func (d *describer) words(t reflect.Type) (words []string, anyCase bool) {
	takes := func(word string) bool {
		into, _ := reflect.TypeAssert[encoding.TextUnmarshaler](reflect.New(t))
		return into.UnmarshalText([]byte(word)) == nil
	}
	if takes(nonsense) {
		return nil, false
	}
	method, _ := reflect.PointerTo(t).MethodByName("UnmarshalText")
	words = slices.DeleteFunc(d.stringsIn(sourceOf(method.Func)), func(word string) bool { return !takes(word) })
	if len(words) == 0 {
		d.fail("found no text that %s takes", t)
	}
	anyCase = !slices.ContainsFunc(words, func(word string) bool { return !takes(strings.ToUpper(word)) || !takes(strings.ToLower(word)) })
	if anyCase {
		for i, word := range words {
			words[i] = strings.ToLower(word)
		}
	}
	return sortedSet(words), anyCase
}

// sourceOf returns the file in the module cache that defines a function.
func sourceOf(function reflect.Value) string {
	file, _ := runtime.FuncForPC(function.Pointer()).FileLine(function.Pointer())
	return file
}

// stringsIn lists the string literals of Go files.
func (d *describer) stringsIn(files ...string) []string {
	var found []string
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			d.fail("reading Jaeger's source, which a build with -trimpath cannot find: %w", err)
		}
		var tokens scanner.Scanner
		tokens.Init(token.NewFileSet().AddFile(file, -1, len(text)), text, nil, 0)
		for _, kind, literal := tokens.Scan(); kind != token.EOF; _, kind, literal = tokens.Scan() {
			if word, err := strconv.Unquote(literal); kind == token.STRING && err == nil {
				found = append(found, word)
			}
		}
	}
	return sortedSet(found)
}

func sortedSet(words []string) []string {
	slices.Sort(words)
	return slices.Compact(words)
}
