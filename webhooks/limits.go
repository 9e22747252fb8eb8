package webhooks

import (
	"bytes"
	"encoding/json"
	"fmt"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// The limits on a resource of any kind. docs/limits.md lists them for users.
const (
	// MaxObjectBytes is the size limit of one custom resource as JSON, without its status and managed fields.
	MaxObjectBytes = 1 << 20
	// MaxItems is the length limit of any list in a spec.
	MaxItems  = 1000
	maxKeys   = 2000
	maxValues = 10_000
)

var specPath = field.NewPath("spec")

// Excess is one place where a resource is past a limit.
type Excess struct {
	Path *field.Path
	// Unit says what was counted, such as "items". Each limit has a unit of its own.
	Unit         string
	Count, Limit int
}

func (e Excess) asError() *field.Error {
	limit := fmt.Sprint(e.Limit)
	if e.Limit == MaxObjectBytes {
		limit = fmt.Sprintf("1 MiB (%d bytes)", e.Limit)
	}
	return field.Forbidden(e.Path, fmt.Sprintf("has %d %s and the limit is %s: make it smaller", e.Count, e.Unit, limit))
}

type excesses []Excess

func (all *excesses) check(path *field.Path, unit string, count, limit int) {
	if count > limit {
		*all = append(*all, Excess{Path: path, Unit: unit, Count: count, Limit: limit})
	}
}

// asErrors words only the first few, because a path can be as long as the resource.
func (all excesses) asErrors() field.ErrorList {
	const most = 20
	var errs field.ErrorList
	for _, excess := range all[:min(len(all), most)] {
		errs = append(errs, excess.asError())
	}
	return errs
}

// within reports whether no limit is passed by more than in earlier. It compares with the worst count for each limit, wherever that was.
func (all excesses) within(earlier excesses) bool {
	worst := map[string]int{}
	for _, excess := range earlier {
		worst[excess.Unit] = max(worst[excess.Unit], excess.Count)
	}
	for _, excess := range all {
		if excess.Count > worst[excess.Unit] {
			return false
		}
	}
	return true
}

// PastLimits reports whether a resource as JSON is past one of the limits that all kinds share.
func PastLimits(object []byte) bool {
	return len(measure(object)) > 0
}

// measure checks the limits that all kinds share. It builds nothing, so it can come before any other work.
func measure(object []byte) excesses {
	// Most resources are too short, and have too few separators, to be past any limit.
	if len(object) <= MaxObjectBytes && bytes.Count(object, []byte(","))+bytes.Count(object, []byte(":"))+bytes.Count(object, []byte("[")) < MaxItems {
		return nil
	}
	parts := partsOf(object)
	m := meter{tokens: json.NewDecoder(bytes.NewReader(parts.Spec))}
	m.tokens.UseNumber()
	m.found.check(specPath, "bytes, with the metadata,", len(object)-len(parts.Status)-len(parts.Metadata.ManagedFields), MaxObjectBytes)
	m.value(specPath)
	m.found.check(specPath, "values in all", m.values, maxValues)
	return m.found
}

// meter counts what a spec holds.
type meter struct {
	tokens *json.Decoder
	values int
	found  excesses
}

// value reads one value. It gives up at an error, which decoding will report.
func (m *meter) value(path *field.Path) bool {
	token, err := m.tokens.Token()
	if err != nil {
		return false
	}
	m.values++
	opening, nested := token.(json.Delim)
	if !nested {
		return true
	}
	length, unit, limit := 0, "items", MaxItems
	if opening == '{' {
		unit, limit = "keys", maxKeys
	}
	for ; m.tokens.More(); length++ {
		inner := path.Index(length)
		if opening == '{' {
			key, _ := m.tokens.Token()
			name, _ := key.(string)
			inner = path.Child(name)
		}
		if !m.value(inner) {
			return false
		}
	}
	m.found.check(path, unit, length, limit)
	_, err = m.tokens.Token()
	return err == nil
}

// objectParts is a resource with its large parts left as text.
type objectParts struct {
	Metadata struct {
		ManagedFields json.RawMessage `json:"managedFields"`
	} `json:"metadata"`
	Spec   json.RawMessage `json:"spec"`
	Status json.RawMessage `json:"status"`
}

func partsOf(object []byte) objectParts {
	var parts objectParts
	_ = json.Unmarshal(object, &parts) // Decoding reports text that is not JSON.
	return parts
}

// shrinks reports whether an update makes the spec shorter, or leaves it as it is.
func shrinks(old, object []byte) bool {
	before, after := partsOf(old).Spec, partsOf(object).Spec
	return len(after) < len(before) || bytes.Equal(before, after)
}
