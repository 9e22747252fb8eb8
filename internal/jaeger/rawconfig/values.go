package rawconfig

import (
	"math"
	"net/http"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/usher-operator/usher/internal/jaeger/options"
	"github.com/usher-operator/usher/internal/otel"
	"github.com/usher-operator/usher/internal/suggest"
)

// Jaeger sets up workers and buffers at its start, so a count that was meant as "no limit" exhausts its memory.
const (
	mostWorkers = options.MostWorkers
	mostSlots   = options.MostSlots
)

func (c *checker) require(n *node, what string) {
	if n.Empty() {
		c.refuseHere(n, "%s", what)
	}
}

// requireAny asks for at least one of a block's keys.
func (c *checker) requireAny(block *node, keys ...string) {
	if !slices.ContainsFunc(keys, func(key string) bool { return !block.Get(key).Empty() }) {
		c.refuseHere(block, "set one of %s", strings.Join(keys, ", "))
	}
}

// exclusive allows at most one of a block's keys.
func (c *checker) exclusive(block *node, keys ...string) {
	var filled []*node
	for _, key := range keys {
		if n := block.Get(key); n.Filled() {
			filled = append(filled, n)
		}
	}
	if len(filled) > 1 {
		c.refuseHere(blame(filled[1], filled[0]), "%s and %s exclude each other: keep one", filled[0].Key, filled[1].Key)
	}
}

// blame picks, from settings that disagree, the first that the user wrote.
func blame(suspects ...*node) *node {
	return suspects[max(0, slices.IndexFunc(suspects, func(n *node) bool { return n.Written }))]
}

// word allows only the listed words. An empty one among them makes the setting optional.
func (c *checker) word(n *node, words ...string) {
	c.spelledAs(n, n.Text(), words)
}

func (c *checker) spelledAs(n *node, spelling string, words []string) {
	if !slices.Contains(words, spelling) {
		c.refuseHere(n, "%s", oneOf(spelling, words))
	}
}

// expectWord is word for a setting where Jaeger falls back on a default.
func (c *checker) expectWord(n *node, words ...string) {
	if n.Filled() && !slices.Contains(words, n.Text()) {
		c.warn(n, "is ignored: %s", oneOf(n.Text(), words))
	}
}

func oneOf(word string, words []string) string {
	words = slices.DeleteFunc(slices.Clone(words), func(known string) bool { return known == "" })
	if word == "" {
		return "use one of " + strings.Join(words, ", ")
	}
	return suggest.OneOf(word, words)
}

// within bounds a number, or a duration in nanoseconds.
func (c *checker) within(n *node, least, most float64) {
	if n.Number() < least {
		c.refuse(n, "must be at least %s", spell(n, least))
	} else if n.Number() > most {
		c.refuse(n, "must be at most %s", spell(n, most))
	}
}

// withinIfPositive is within for a setting that zero and less turn off.
func (c *checker) withinIfPositive(n *node, least, most float64) {
	if n.Number() > 0 {
		c.within(n, least, most)
	}
}

func (c *checker) notNegative(block *node, keys ...string) {
	for _, key := range keys {
		c.within(block.Get(key), 0, math.MaxFloat64)
	}
}

func (c *checker) positive(block *node, keys ...string) {
	for _, key := range keys {
		if n := block.Get(key); n.Number() <= 0 {
			c.refuse(n, "must be more than %s", spell(n, 0))
		}
	}
}

func (c *checker) atMostLong(n *node, most int) {
	if len(n.Text()) > most {
		c.refuse(n, "must have at most %d characters", most)
	}
}

// ordered keeps one setting from exceeding another. Either may have its default.
func (c *checker) ordered(low, high *node) {
	if !low.Unknown && !high.Unknown && low.Number() > high.Number() {
		// An empty block brings in its defaults, and is then all that the user wrote.
		c.refuse(blame(high, low, low.Parent), "%s (%s) is above %s (%s): lower the first, or raise the second", low.Key, spell(low, low.Number()), high.Key, spell(high, high.Number()))
	}
}

// below is ordered for settings that must not be equal either.
func (c *checker) below(low, high *node) {
	if !low.Unknown && !high.Unknown && low.Number() >= high.Number() {
		c.refuse(blame(low, high), "%s must be less than %s (%s)", low.Key, high.Key, spell(high, high.Number()))
	}
}

func spell(n *node, number float64) string {
	if n.IsDuration() {
		return time.Duration(number).String()
	}
	return strconv.FormatFloat(number, 'f', -1, 64)
}

// distinct refuses a text that came before, or is among the taken ones.
func (c *checker) distinct(texts []*node, fold func(string) string, taken ...string) {
	seen := map[string]bool{}
	for _, n := range texts {
		switch text := fold(n.Text()); {
		case slices.Contains(taken, text):
			c.refuse(n, "is always included: remove it")
		case seen[text]:
			c.refuse(n, "is listed twice: remove or rename one")
		case !n.Unknown:
			seen[text] = true
		}
	}
}

func asIs(text string) string { return text }

// each returns one key of every item of a list.
func each(list *node, key string) []*node {
	var picked []*node
	for _, item := range list.Items() {
		picked = append(picked, item.Get(key))
	}
	return picked
}

// pattern returns a parsed regular expression, or nil.
func (c *checker) pattern(n *node) *syntax.Regexp {
	parsed, err := otel.ParsePattern(n.Text())
	if err != nil {
		c.refuse(n, "write a regular expression in RE2 syntax, in which .* stands for any text: %v", err)
	}
	return parsed
}

// routes refuses the paths on which Jaeger's HTTP router would panic, by offering them to the same router.
func (c *checker) routes(paths []*node, spelling func(string) string) {
	router := http.NewServeMux()
	for i, n := range paths {
		if n.Unknown || accepts(router, spelling(n.Text())) {
			continue
		}
		if !n.Written {
			n = blame(paths[:i+1]...)
		}
		c.refuse(n, "write a path that starts with a slash, has no spaces or braces, and differs from the server's other paths")
	}
}

func accepts(router *http.ServeMux, path string) (accepted bool) {
	defer func() { accepted = recover() == nil }()
	router.Handle(path, http.NotFoundHandler())
	return true
}
