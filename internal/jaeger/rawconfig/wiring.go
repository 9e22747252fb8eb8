package rawconfig

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/usher-operator/usher/internal/otel"
)

// signalsIn maps each component of a section to the signals of the pipelines that list it. A connector counts where it exports.
func (c *checker) signalsIn(section string) map[string][]string {
	signals := map[string][]string{}
	for _, name := range c.pipelines() {
		pipeline := c.config.Service.Pipelines[name]
		lists := map[string][]string{"receivers": pipeline.Receivers, "processors": pipeline.Processors, "exporters": pipeline.Exporters, "connectors": pipeline.Exporters}
		for _, id := range lists[section] {
			if signal := otel.TypeOf(name); slices.Contains([]string{"traces", "metrics", "logs"}, signal) && !slices.Contains(signals[id], signal) {
				signals[id] = append(signals[id], signal)
			}
		}
	}
	return signals
}

func (c *checker) pipelines() []string {
	return slices.Sorted(maps.Keys(c.config.Service.Pipelines))
}

// checkWiring covers the names of components and pipelines, and the way in which connectors join pipelines.
func (c *checker) checkWiring() {
	sections := c.config.ByName()
	for _, section := range slices.Sorted(maps.Keys(sections)) {
		for _, id := range sections[section].Keys() {
			c.checkID(c.path.Child(section, id), id)
		}
	}
	from, to := map[string][]string{}, map[string][]string{}
	for _, name := range c.pipelines() {
		c.checkID(c.path.Child("service", "pipelines", name), name)
		for _, id := range c.config.Service.Pipelines[name].Exporters {
			from[id] = append(from[id], name)
		}
		for _, id := range c.config.Service.Pipelines[name].Receivers {
			to[id] = append(to[id], name)
		}
	}
	// A connector is one node for each pair of signals that it joins, between the pipelines on either side.
	edges := map[string][]string{}
	for _, id := range c.config.Connectors.Keys() {
		if kind, known := c.release.Components["connectors"][otel.TypeOf(id)]; known && len(from[id]) > 0 && len(to[id]) > 0 {
			c.connect(id, kind.Signals, from[id], to[id], edges)
		}
	}
	c.checkCycles(edges)
}

func (c *checker) checkID(path *field.Path, id string) {
	_, name, named := strings.Cut(id, "/")
	name = strings.TrimSpace(name)
	if named && (name == "" || len(name) > 1024 || strings.ContainsFunc(name, func(r rune) bool { return unicode.In(r, unicode.Z, unicode.C, unicode.S) })) {
		c.findings.Invalid(path, id, "after the slash, write a short name without spaces or symbols")
	}
}

func (c *checker) connect(id string, pairs, from, to []string, edges map[string][]string) {
	fed, feeding := map[string]bool{}, map[string]bool{}
	for _, pair := range pairs {
		in, out, _ := strings.Cut(pair, ">")
		sources := slices.DeleteFunc(slices.Clone(from), func(name string) bool { return otel.TypeOf(name) != in })
		targets := slices.DeleteFunc(slices.Clone(to), func(name string) bool { return otel.TypeOf(name) != out })
		if len(sources) == 0 || len(targets) == 0 {
			continue
		}
		feeding[in], fed[out] = true, true
		for _, source := range sources {
			edges[source] = append(edges[source], pair+id)
		}
		edges[pair+id] = targets
	}
	refuse := func(pipelines []string, list string, joined map[string]bool) bool {
		i := slices.IndexFunc(pipelines, func(name string) bool { return !joined[otel.TypeOf(name)] })
		if i >= 0 {
			c.findings.Invalid(c.path.Child("service", "pipelines", pipelines[i], list), id,
				"no pipeline on the other side matches this one: the connector joins only %s", strings.ReplaceAll(strings.Join(pairs, ", "), ">", " to "))
		}
		return i >= 0
	}
	if !refuse(to, "receivers", fed) {
		refuse(from, "exporters", feeding)
	}
}

func (c *checker) checkCycles(edges map[string][]string) {
	const open, done = 1, 2
	state := map[string]int{}
	var loops func(name string) bool
	loops = func(name string) bool {
		if state[name] != 0 {
			return state[name] == open
		}
		state[name] = open
		found := slices.ContainsFunc(edges[name], loops)
		state[name] = done
		return found
	}
	if i := slices.IndexFunc(c.pipelines(), loops); i >= 0 {
		c.findings.Invalid(c.path.Child("service", "pipelines"), c.pipelines()[i], "connectors lead data from this pipeline in a circle: remove one of them")
	}
}
