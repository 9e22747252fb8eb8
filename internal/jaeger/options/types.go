package options

import (
	"crypto/tls"
	"errors"
	"fmt"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/usher-operator/usher/internal/duration"
	"github.com/usher-operator/usher/internal/suggest"
)

// Type is a kind of option value.
type Type struct {
	// Name describes the values, for messages and the reference page.
	Name string
	// Parse returns the spelling to store and the typed value.
	Parse func(text string) (stored string, value any, err error)
	// Textual is true if the value is also a string in the v2 configuration.
	Textual bool

	// repeats is true if the option takes a YAML list. Parse then gets the items joined by newlines.
	repeats bool
	// literal is true if the value cannot refer to a variable, because Usher needs it to render Services
	// and Ingresses.
	literal bool
	// indivisible is true if the value may be one whole variable, but cannot be pieced together from
	// variables and text.
	indivisible bool
	// emptyCounts makes the empty string a value, and not the absence of one.
	emptyCounts bool
}

var (
	text        = checked("text", func(string) error { return nil })
	boolean     = &Type{Name: "true or false", Parse: parseBool, indivisible: true}
	count       = integer(0)
	positive    = integer(1)
	port        = between(1, math.MaxUint16)
	number      = decimal("a number of 0 or more", math.MaxFloat32)
	probability = decimal("a probability from 0 to 1", 1)
	period      = &Type{Name: "a duration", Parse: parsePeriod}
	interval    = &Type{Name: "a duration above 0", Parse: parseInterval}
	list        = listOf("a comma-separated list", func(string) error { return nil })

	tlsVersion    = &Type{Name: "1.0, 1.1, 1.2 or 1.3", Parse: parseTLSVersion, Textual: true}
	cipherSuites  = listOf("comma-separated cipher suites", checkCipherSuite)
	searchVersion = &Type{Name: "a major version", Parse: parseSearchVersion, indivisible: true}
	indexPrefix   = checked("an index prefix", checkIndexPrefix)
	dateSeparator = &Type{Name: "a separator", Parse: parseDateSeparator, Textual: true, emptyCounts: true}
	keyspace      = checked("a keyspace", madeOf("_", 48, "a keyspace has at most 48 letters, digits and underscores"))
	topic         = checked("a topic", madeOf("._-", 249, "a topic has at most 249 letters, digits, dots, dashes and underscores"))
	kafkaVersion  = checked("a Kafka version", checkKafkaVersion)
	tags          = &Type{Name: "key=value,key=${VARIABLE:default}", Parse: parsePairs}
	pairs         = &Type{Name: "key=value,key=value", Parse: parsePairs}
	headers       = &Type{Name: "a list of Name: value", Parse: parseHeaders, repeats: true}

	// File is the path of a file that Jaeger reads at start.
	File = checked("a file", checkPath)
	// FileOrURL is a File or an HTTP address.
	FileOrURL = checked("a file or a URL", checkPathOrURL)
	// Directory is the path of a directory that Jaeger reads.
	Directory = checked("a directory", checkPath)
	// DataDirectory is the path of a directory that Jaeger creates and writes to.
	DataDirectory = checked("a directory", checkPath)
)

// waitsForVariables reports whether text can be judged only once its variables are expanded.
func (t *Type) waitsForVariables(text string) bool {
	if t.indivisible {
		return strings.HasPrefix(text, "$(") && strings.Index(text, ")") == len(text)-1
	}
	return !t.literal && strings.Contains(text, "$(")
}

func checked(name string, check func(string) error) *Type {
	return &Type{Name: name, Textual: true, Parse: func(text string) (string, any, error) {
		return text, text, check(text)
	}}
}

func word(known ...string) *Type {
	return &Type{Name: strings.Join(known, ", "), Textual: true, Parse: func(text string) (string, any, error) {
		for _, word := range known {
			if strings.EqualFold(strings.TrimSpace(text), word) {
				return word, word, nil
			}
		}
		return text, nil, errors.New(suggest.OneOf(text, known))
	}}
}

func parseBool(text string) (string, any, error) {
	value, err := strconv.ParseBool(strings.ToLower(strings.TrimSpace(text)))
	if err != nil {
		return text, nil, errors.New("must be true or false")
	}
	return strconv.FormatBool(value), value, nil
}

func integer(least int64) *Type {
	kind := between(least, math.MaxInt32)
	kind.Name = fmt.Sprintf("a whole number from %d", least)
	return kind
}

// between returns the type of the whole numbers from least to most. It also reads 1e+06 and 3.0, which is how some
// templating tools write whole numbers.
func between(least, most int64) *Type {
	name := fmt.Sprintf("a whole number from %d to %d", least, most)
	return &Type{Name: name, indivisible: true, Parse: func(text string) (string, any, error) {
		value, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
		if err != nil || value != math.Trunc(value) || value < float64(least) || value > float64(most) {
			return text, nil, fmt.Errorf("must be %s, with no unit", name)
		}
		return text, int64(value), nil
	}}
}

func decimal(name string, most float64) *Type {
	return &Type{Name: name, indivisible: true, Parse: func(text string) (string, any, error) {
		value, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
		if err != nil || math.IsNaN(value) || value < 0 || value > most {
			return text, nil, errors.New("must be " + name)
		}
		return text, value, nil
	}}
}

func parsePeriod(text string) (string, any, error) {
	return duration.Normalize(text)
}

func parseInterval(text string) (string, any, error) {
	stored, value, err := duration.Normalize(text)
	if err == nil && value == 0 {
		err = errors.New("must be above 0, such as 5m or 72h: remove it for the default")
	}
	return stored, value, err
}

func listOf(name string, check func(item string) error) *Type {
	return &Type{Name: name, Parse: func(text string) (string, any, error) {
		var items []string
		for item := range strings.SplitSeq(text, ",") {
			if item = strings.TrimSpace(item); item == "" {
				continue
			}
			if err := check(item); err != nil {
				return text, nil, err
			}
			items = append(items, item)
		}
		if len(items) == 0 {
			return text, nil, errors.New("the list has no items: remove the option")
		}
		return strings.Join(items, ","), items, nil
	}}
}

func parsePairs(text string) (string, any, error) {
	values := map[string]string{}
	for pair := range strings.SplitSeq(text, ",") {
		key, value, found := strings.Cut(pair, "=")
		if key = strings.TrimSpace(key); !found || key == "" {
			return text, nil, errors.New("write key=value pairs with commas between them")
		}
		values[key] = strings.TrimSpace(value)
	}
	return text, values, nil
}

func parseHeaders(text string) (string, any, error) {
	values := map[string]string{}
	for line := range strings.Lines(text) {
		name, value, found := strings.Cut(line, ":")
		if name = strings.TrimSpace(name); !found || name == "" || strings.Contains(name, " ") {
			return text, nil, errors.New(`write each header as "Name: value", in quotes`)
		}
		if earlier := values[name]; earlier != "" {
			value = earlier + ", " + strings.TrimSpace(value)
		}
		values[name] = strings.TrimSpace(value)
	}
	return text, values, nil
}

func parseTLSVersion(text string) (string, any, error) {
	if text == "1" { // YAML turns an unquoted 1.0 into 1.
		return text, "1.0", nil
	}
	return word("1.0", "1.1", "1.2", "1.3").Parse(text)
}

func checkCipherSuite(name string) error {
	if !slices.ContainsFunc(tls.CipherSuites(), func(suite *tls.CipherSuite) bool { return suite.Name == name }) {
		return errors.New("names an unknown or insecure cipher suite: use Go's names, such as TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256")
	}
	return nil
}

func parseSearchVersion(text string) (string, any, error) {
	value, err := strconv.ParseInt(text, 10, 64)
	if err != nil || value != 0 && (value < 6 || value > 9) {
		return text, nil, errors.New("must be Elasticsearch's major version, from 6 to 9 (7 for OpenSearch): remove it to let Jaeger detect it")
	}
	return text, value, nil
}

const notInIndexNames = `\/*?"<>| ,#:`

func checkIndexPrefix(prefix string) error {
	switch {
	case prefix != strings.ToLower(prefix):
		return fmt.Errorf("index names are lower case, so no span could be stored: use %q", strings.ToLower(prefix))
	case strings.ContainsAny(prefix, notInIndexNames+"\t\r\n") || strings.IndexAny(prefix, "-_+") == 0 || len(prefix) > 200:
		return errors.New("not valid in an index name: use up to 200 lower-case letters, digits, dots, dashes and underscores, starting with a letter or digit")
	}
	return nil
}

func parseDateSeparator(text string) (string, any, error) {
	if strings.Trim(text, "-._") != "" {
		return text, nil, errors.New(`use "-", ".", "_" or the empty string`)
	}
	return text, text, nil
}

func madeOf(punctuation string, most int, rule string) func(string) error {
	return func(text string) error {
		if len(text) > most || strings.ContainsFunc(text, func(r rune) bool { return !isAlphanumeric(r) && !strings.ContainsRune(punctuation, r) }) {
			return errors.New(rule)
		}
		return nil
	}
}

func isAlphanumeric(r rune) bool {
	return r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9'
}

func checkKafkaVersion(version string) error {
	parts, wanted := strings.Split(version, "."), 3
	if parts[0] == "0" {
		wanted = 4
	}
	if len(parts) != wanted || slices.ContainsFunc(parts, func(part string) bool { return part == "" || len(part) > 3 || strings.Trim(part, "0123456789") != "" }) {
		return errors.New(`write the whole version in quotes, such as "2.8.0"`)
	}
	return nil
}

func checkPath(name string) error {
	if !path.IsAbs(name) {
		return errors.New("must be an absolute path inside a mounted volume")
	}
	return nil
}

func checkPathOrURL(name string) error {
	if strings.Contains(name, "://") {
		return checkURL(name)
	}
	return checkPath(name)
}
