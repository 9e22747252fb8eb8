package promise

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/usher-operator/usher/internal/duration"
)

// site is one value in an original. Its path is made of map keys and list indices.
type site struct {
	*original
	path  []any
	value any
}

func (s site) field() string {
	text := fmt.Append(nil, s.object["kind"])
	for _, step := range s.path {
		text = fmt.Append(text, ".", step)
	}
	return string(text)
}

// mutator makes the same mutation for the same seed. Seeds take the fields in turn, so that
// as many mutations as there are fields reach all of them.
type mutator struct {
	// fields has, for each field, its sites in the originals that set it.
	fields [][]site
}

func newMutator(originals []*original) *mutator {
	byField := map[string][]site{}
	for _, o := range originals {
		for _, s := range sitesBelow(site{o, []any{"spec"}, o.object["spec"]}) {
			byField[s.field()] = append(byField[s.field()], s)
		}
		name := site{o, []any{"metadata", "name"}, o.object["metadata"].(map[string]any)["name"]}
		byField[name.field()] = append(byField[name.field()], name)
	}
	m := &mutator{}
	for _, field := range slices.Sorted(maps.Keys(byField)) {
		m.fields = append(m.fields, byField[field])
	}
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(m.fields), reflect.Swapper(m.fields))
	return m
}

func sitesBelow(parent site) []site {
	var sites []site
	add := func(step, value any) {
		child := site{parent.original, append(slices.Clone(parent.path), step), value}
		sites = append(append(sites, child), sitesBelow(child)...)
	}
	switch value := parent.value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			add(key, value[key])
		}
	case []any:
		for i, item := range value {
			add(i, item)
		}
	}
	return sites
}

// mutation is an original with one slip in it.
type mutation struct {
	platform, manifests, description string
}

// These slips do something other than give the site a new value.
type (
	removed struct{}
	// renamed gives an entry of a map another key.
	renamed string
	// raised moves a component's field to the top of the spec.
	raised struct{}
)

func (m *mutator) mutate(seed int) mutation {
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	s := choose(random, m.fields[seed%len(m.fields)])
	slips := slices.DeleteFunc(slipsAt(s, random), func(slip any) bool {
		return reflect.DeepEqual(slip, s.value) || slip == any(renamed(fmt.Sprint(s.path[len(s.path)-1])))
	})
	slip := choose(random, slips)
	object := edited(runtime.DeepCopyJSON(s.object), s.path, slip).(map[string]any)
	if slip == any(raised{}) {
		object["spec"].(map[string]any)[s.path[len(s.path)-1].(string)] = s.value
	}
	return mutation{s.platform, s.manifests(object), fmt.Sprintf("in %s, %s is %.100v and becomes %T %.100q", s.name, s.field(), fmt.Sprint(s.value), slip, fmt.Sprint(slip))}
}

func choose[T any](random *rand.Rand, choices []T) T {
	return choices[random.IntN(len(choices))]
}

// edited applies a slip at a path below a map or a list, and returns the map or the list.
func edited(parent any, path []any, slip any) any {
	if items, isList := parent.([]any); isList {
		switch i := path[0].(int); {
		case len(path) > 1:
			items[i] = edited(items[i], path[1:], slip)
		case slip == any(removed{}):
			return slices.Delete(items, i, i+1)
		default:
			items[i] = slip
		}
		return items
	}
	fields, key := parent.(map[string]any), path[0].(string)
	if len(path) > 1 {
		fields[key] = edited(fields[key], path[1:], slip)
		return fields
	}
	value := fields[key]
	delete(fields, key)
	switch slip := slip.(type) {
	case removed, raised:
	case renamed:
		fields[string(slip)] = value
	default:
		fields[key] = slip
	}
	return fields
}

var (
	// freeMaps are the fields whose keys the user chooses. Any other misspelt key is refused as unknown.
	freeMaps = []any{"labels", "annotations", "podAnnotations", "nodeSelector", "matchLabels", "requests", "limits"}
	// sharedFields may stand in a component or at the top of a Jaeger's spec.
	sharedFields = []any{"annotations", "labels", "securityContext", "containerSecurityContext", "env", "volumes", "volumeMounts", "resources"}
)

func slipsAt(s site, random *rand.Rand) []any {
	slips := []any{removed{}}
	parent, last := s.path[len(s.path)-2], s.path[len(s.path)-1]
	if slices.Contains(freeMaps, parent) {
		for _, key := range append(typos(last.(string), random), "job-name") {
			slips = append(slips, renamed(key))
		}
	}
	if slices.Contains(sharedFields, last) && len(s.path) > 2 && len(s.path) < 5 && s.object["kind"] == "Jaeger" {
		slips = append(slips, raised{}, raised{})
	}
	switch value := s.value.(type) {
	case map[string]any:
		return append(slips, map[string]any{})
	case []any:
		return append(slips, []any{}, append(slices.Clone(value), choose(random, value)))
	case bool:
		return append(slips, !value, !value)
	case float64:
		return append(slips, wrongNumbers(value)...)
	}
	return append(slips, wrongTexts(s, random)...)
}

func wrongNumbers(number float64) []any {
	return []any{0.0, -1.0, number - 1, number + 1, number * 10, number * 1000, 65536.0, 1e9, math.MaxInt32 - 1.0, float64(math.MaxInt32)}
}

var digits = regexp.MustCompile(`\d+`)

func wrongTexts(s site, random *rand.Rand) []any {
	text := s.value.(string)
	if number, err := strconv.ParseFloat(text, 64); err == nil {
		var slips []any
		for _, wrong := range wrongNumbers(number) {
			slips = append(slips, strconv.FormatFloat(wrong.(float64), 'f', -1, 64))
		}
		return append(slips, "0"+text, text+"k")
	}
	if truth, err := strconv.ParseBool(text); err == nil {
		return []any{!truth, !truth, "yes"}
	}
	if _, err := duration.Parse(text); err == nil {
		return []any{"0", "0s", "1ns", "-1s", "10", "1y", "90s", "2562047h"}
	}
	slips := []any{"", choose(random, oddValues), borrowed(s, random), borrowed(s, random)}
	for _, typo := range typos(text, random) {
		slips = append(slips, typo)
	}
	if numbers := digits.FindAllStringIndex(text, -1); numbers != nil {
		for _, wrong := range []string{"0", "7", "13", "2147483647"} {
			at := choose(random, numbers)
			slips = append(slips, text[:at[0]]+wrong+text[at[1]:])
		}
	}
	return slips
}

func typos(text string, random *rand.Rand) []string {
	if text == "" {
		return []string{" ", "x"}
	}
	i := random.IntN(len(text))
	return []string{
		strings.ToUpper(text), strings.ToLower(text), text[:len(text)-1], text[:i] + text[i+1:], text[:i] + choose(random, []string{" ", "_", ".", "/", ":"}) + text[i:],
		text + " ", text + "/", "/" + text, "../" + text, text + strings.Repeat("x", choose(random, []int{60, 300, 600})),
	}
}

// borrowed is the value of another field of the same name, as after a careless copy.
func borrowed(s site, random *rand.Rand) any {
	alike := slices.DeleteFunc(sitesBelow(site{s.original, nil, s.object}), func(other site) bool {
		_, isText := other.value.(string)
		return !isText || other.path[len(other.path)-1] != s.path[len(s.path)-1]
	})
	return choose(random, alike).value
}
