//go:build linux

package rawconfig

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// slips returns the sample with each small mistake that can be made in it, one at a time.
func (s sample) slips() []sample {
	var all []sample
	for _, made := range slipsIn(s.config) {
		slipped := s
		slipped.name, slipped.config = s.name+made.what, made.result
		all = append(all, slipped)
	}
	return all
}

type slip struct {
	what   string
	result any
}

// slipsIn copies only the blocks on the way to a mistake, and shares the rest with the original.
func slipsIn(content any) []slip {
	var all []slip
	switch content := content.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(content)) {
			all = append(all, slipsOfKey(content, key)...)
			for _, inner := range slices.Concat(slipsIn(content[key]), replacements(content[key])) {
				changed := maps.Clone(content)
				changed[key] = inner.result
				all = append(all, slip{"." + key + inner.what, changed})
			}
		}
	case []any:
		for i, item := range content {
			at := fmt.Sprintf("[%d]", i)
			all = append(all, slip{at + " removed", slices.Delete(slices.Clone(content), i, i+1)}, slip{at + " repeated", append(slices.Clone(content), item)})
			for _, inner := range slices.Concat(slipsIn(item), replacements(item)) {
				changed := slices.Clone(content)
				changed[i] = inner.result
				all = append(all, slip{at + inner.what, changed})
			}
		}
	}
	return all
}

func slipsOfKey(block map[string]any, key string) []slip {
	without := maps.Clone(block)
	delete(without, key)
	misspelt := maps.Clone(without)
	misspelt[misspell(key)] = block[key]
	all := []slip{{"." + key + " removed", without}, {"." + key + " misspelt", misspelt}}
	if inner, isBlock := block[key].(map[string]any); isBlock && len(inner) > 0 {
		unindented := maps.Clone(without)
		maps.Copy(unindented, inner)
		all = append(all, slip{"." + key + " unindented", unindented})
	}
	return all
}

func misspell(word string) string {
	middle := len(word) / 2
	return word[:middle] + word[min(middle+1, len(word)):]
}

// replacements lists the wrong values that someone might write in place of a right one.
func replacements(value any) []slip {
	var wrong []any
	switch value := value.(type) {
	case bool:
		wrong = []any{!value, strconv.FormatBool(value)}
	case float64:
		wrong = []any{0, -1, 1, value * 1000, 1<<31 - 1, fmt.Sprint(value, "Mi"), "${env:WAIT}"}
	case string:
		wrong = append(wrongTexts(value), 5, nil)
	case []any:
		wrong = []any{[]any{}, value[0]}
	case map[string]any:
		wrong = []any{map[string]any{}, nil}
	}
	var all []slip
	for _, result := range wrong {
		text, _ := json.Marshal(result)
		all = append(all, slip{"=" + string(text[:min(len(text), 120)]), result})
	}
	return all
}

// confusions pairs a part of a text with what it is mistaken for. Each applies where the part occurs.
var confusions = [][2]string{
	{"http://", ""}, {"https://", ""}, {"https://", "htps://"}, {"0.0.0.0", "localhost"}, {"0.0.0.0", "jaeger"}, {"0.0.0.0", "10.1.2.3"},
	{"/files/", "/certs/"}, {"/files/", "files/"}, {"/data/", "/var/lib/"}, {"/data/", "/files/"},
	{".*", "*("}, {"^", "*"}, {"?P<user>", ""}, {`\\`, `\`},
	{"${env:", "${ENV:"}, {"${env:", "$(env:"}, {":-", ":"}, {"Bearer ", ""}, {"$$5", "${5}"},
	{"==", "="}, {" and ", " && "}, {" or ", " OR "}, {`"`, `'`}, {`")`, `"`}, {"attributes[", "attribute["}, {"IsMatch", "isMatch"},
	{"SPAN_KIND_", ""}, {"status.code", "status_code"}, {`, "/"`, ""}, {"name", "span.name"},
	{"tcp", "udp"}, {"gzip", "lz4"}, {"zstd", "zlib"}, {"items", "requests"}, {"strict", "regexp"}, {"primary", "remote"}, {"1.3", "1.1"},
	{"3.6.0", "7.5.0"}, {"3.6.0", "3.6"}, {"insert", "extract"}, {"hash", "update"}, {"detailed", "none"}, {"normal", "none"},
	{"spanmetrics", "forward"}, {"always_sample", "drop"}, {"/config", "/status"},
}

func wrongTexts(text string) []any {
	wrong := []any{"", misspell(text), strings.ToUpper(text), strings.ToLower(text), "${env:ABSENT}", "${env:TOKEN}"}
	for _, confusion := range confusions {
		if strings.Contains(text, confusion[0]) {
			wrong = append(wrong, strings.Replace(text, confusion[0], confusion[1], 1))
		}
	}
	if number := strings.TrimRight(text, "msh"); number != text && number != "" && strings.Trim(number, "0123456789") == "" {
		wrong = append(wrong, number, number+"d", "-"+text, "0s", "1ms", "100h")
	}
	if i := strings.LastIndex(text, ":"); i >= 0 && strings.Trim(text[i+1:], "0123456789") == "" {
		wrong = append(wrong, text[:i], text[:i]+":16686", text[:i]+":70000", "http://"+text, text+"/")
	}
	return wrong
}
