package yamlfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Part is the text of one document.
type Part struct {
	text []byte
	line int
	json bool
}

// Parse returns the part's object, the items of its List, or nothing if it holds only comments.
func (p Part) Parse() ([]Document, error) {
	documents, _, err := p.parse()
	return documents, err
}

// parse is Parse, but also returns the number of bytes that aliases added.
func (p Part) parse() ([]Document, int, error) {
	if err := p.checkSize(); err != nil {
		return nil, 0, err
	}
	roots, err := p.nodes()
	if err != nil {
		return nil, 0, err
	}
	allowance := min(maxAliasFactor*len(p.text), len(p.text)+maxAliasBytes)
	c := converter{firstLine: p.line, aliasAllowance: allowance}
	var documents []Document
	for _, root := range roots {
		value, at, err := c.convert(root, 0)
		if err != nil {
			return nil, 0, err
		}
		if documents, err = appendObjects(documents, value, at); err != nil {
			return nil, 0, err
		}
	}
	return documents, allowance - c.aliasAllowance, nil
}

// checkSize refuses, before parsing it, a document that no API server would store.
func (p Part) checkSize() error {
	switch separators := countLines(p.text) + bytes.Count(p.text, []byte(",")); {
	case len(p.text) > MaxDocumentBytes && !p.mayBeList():
		return errorAt(p.line, "the document has %d bytes: the limit is 4 MiB, and 1 MiB for one of Usher's resources", len(p.text))
	case separators > maxSeparators && !p.mayBeList():
		return errorAt(p.line, "the document has %d lines and commas: the limit is %d, and 1 MiB for one of Usher's resources", separators, maxSeparators)
	}
	return nil
}

func (p Part) mayBeList() bool {
	return bytes.HasPrefix(p.text, []byte("items:")) || bytes.Contains(p.text, []byte("\nitems:")) ||
		p.json && bytes.Contains(p.text, []byte(`"items"`))
}

func (p Part) nodes() ([]*yaml.Node, error) {
	if p.json {
		root, err := newJSONReader(p.text).node()
		if err != nil {
			return nil, &Error{Line: p.line, Err: err}
		}
		return []*yaml.Node{root}, nil
	}
	var roots []*yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(p.text))
	for {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			return roots, nil
		case err != nil:
			return nil, p.syntaxError(err)
		}
		roots = append(roots, document.Content...)
	}
}

// syntaxError turns a parser's error into an Error whose line counts from the start of the file, not of the part. The
// parser gives the line only within its message.
func (p Part) syntaxError(err error) error {
	message, line := strings.TrimPrefix(err.Error(), "yaml: "), 1
	if rest, ok := strings.CutPrefix(message, "unknown anchor '"); ok {
		// The name is left out: it may be a password that starts with a star.
		before, _, _ := bytes.Cut(p.text, []byte("*"+strings.TrimSuffix(rest, "' referenced")))
		return errorAt(p.line+countLines(before), "an alias names no anchor of this document: put a value that starts with * in quotes")
	}
	if rest, ok := strings.CutPrefix(message, "line "); ok {
		number, text, _ := strings.Cut(rest, ": ")
		if parsed, err := strconv.Atoi(number); err == nil {
			message, line = text, parsed
		}
	}
	return &Error{Line: p.line + line - 1, Err: fmt.Errorf("invalid YAML: %s%s", message, p.syntaxHint(message))}
}

func (p Part) syntaxHint(message string) string {
	switch {
	case bytes.Contains(p.text, []byte(":\u00a0")), bytes.Contains(p.text, []byte("\n\u00a0")):
		return ": the text has non-breaking spaces, as from a web page: replace them with plain ones"
	case bytes.HasPrefix(p.text, []byte("```")), bytes.Contains(p.text, []byte("\n```")):
		return ": remove the Markdown fence around the manifest"
	case bytes.HasPrefix(bytes.TrimSpace(p.text), []byte("//")):
		return ": JSON has no comments, and those of YAML start with #"
	case strings.Contains(message, "cannot start any token"), strings.Contains(message, "tab character"):
		return ": indent with spaces, not tabs, and put a value that starts with @, % or ` in quotes"
	case strings.Contains(message, "mapping values are not allowed"):
		return `: check the indentation, and put a value that holds ": " in quotes`
	case strings.Contains(message, "did not find expected key"):
		return ": check the indentation of this line and those below it"
	}
	return ""
}

func countLines(text []byte) int {
	return bytes.Count(text, []byte("\n"))
}

// appendObjects adds one object, or the items of a List.
func appendObjects(documents []Document, value any, at *position) ([]Document, error) {
	if value == nil {
		return documents, nil
	}
	object, ok := value.(map[string]any)
	if !ok {
		return nil, &Error{Line: at.line, Err: ErrNotObject}
	}
	kind, _ := object["kind"].(string)
	items, hasItems := object["items"].([]any)
	if kind != "List" && (!hasItems || !strings.HasSuffix(kind, "List")) {
		return append(documents, Document{Object: object, root: at}), nil
	}
	if !hasItems && object["items"] != nil {
		return nil, errorAt(at.fields["items"].line, "the items of a List must be a list: start each with a dash")
	}
	for i, item := range items {
		// The API server leaves the type out of the items of a typed list.
		if fields, ok := item.(map[string]any); ok && kind != "List" && fields["kind"] == nil && fields["apiVersion"] == nil {
			fields["kind"], fields["apiVersion"] = strings.TrimSuffix(kind, "List"), object["apiVersion"]
		}
		var err error
		if documents, err = appendObjects(documents, item, at.fields["items"].items[i]); err != nil {
			return nil, err
		}
	}
	return documents, nil
}
