// Package yamlfile reads Kubernetes manifests as kubectl does, and remembers the line of every field.
package yamlfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// MaxFileBytes is the size limit of one file.
	MaxFileBytes = 64 << 20
	// MaxDocumentBytes is the size limit of one document that is not a List. The API server takes 3 MiB.
	MaxDocumentBytes = 4 << 20
	// maxSeparators limits the lines and commas of such a document, and with them the number of its values. Each
	// value costs the parser about 300 bytes.
	maxSeparators = 600_000
	// maxDepth is the limit on nested maps and lists.
	maxDepth = 256

	// Aliases may add at most maxAliasFactor times a document's size, and at most its size plus maxAliasBytes.
	maxAliasFactor = 100
	maxAliasBytes  = 2 << 20
)

var (
	// ErrTooLarge is returned for a file that is larger than MaxFileBytes.
	ErrTooLarge = errors.New("the file is larger than the limit of 64 MiB: split it")
	// ErrNotObject is the cause of the Error for a document that is a list or a scalar.
	ErrNotObject = errors.New("this is not a Kubernetes object: a manifest is a map with apiVersion, kind and metadata")
)

// Error is a fault in a file's text. It never quotes a value, which may be a credential.
type Error struct {
	Line int
	Err  error
}

func (e *Error) Error() string {
	return fmt.Sprintf("line %d: %v", e.Line, e.Err)
}

func (e *Error) Unwrap() error {
	return e.Err
}

func errorAt(line int, format string, args ...any) error {
	return &Error{Line: line, Err: fmt.Errorf(format, args...)}
}

// IsManifestName reports whether a file of this name in a folder is read: it is YAML or JSON, and not hidden.
func IsManifestName(name string) bool {
	return !strings.HasPrefix(name, ".") && slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(path.Ext(name)))
}

// Read returns a file's bytes. If the file's size is known and over the limit, it is refused without being read.
func Read(file io.Reader) ([]byte, error) {
	if sized, ok := file.(interface{ Stat() (fs.FileInfo, error) }); ok {
		if info, err := sized.Stat(); err == nil && info.Size() > MaxFileBytes {
			return nil, ErrTooLarge
		}
	}
	data, err := io.ReadAll(io.LimitReader(file, MaxFileBytes+1))
	if len(data) > MaxFileBytes {
		return nil, ErrTooLarge
	}
	return data, err
}

// Parse returns the objects of a YAML or JSON file, with each List replaced by its items
// and empty documents left out. It stops at the first fault.
func Parse(data []byte) ([]Document, error) {
	parts, err := Split(data)
	if err != nil {
		return nil, err
	}
	var all []Document
	allowance := len(data) + maxAliasBytes
	for _, part := range parts {
		documents, expanded, err := part.parse()
		if err != nil {
			return nil, err
		}
		if allowance -= expanded; allowance < 0 {
			return nil, &Error{Line: part.line, Err: errAliases}
		}
		all = append(all, documents...)
	}
	return all, nil
}

// Split cuts a file into parts that can be parsed one by one, or in parallel.
func Split(data []byte) ([]Part, error) {
	if len(data) > MaxFileBytes {
		return nil, ErrTooLarge
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, fmt.Errorf("decoding the text: %w", err)
	}
	if err := checkText(text); err != nil {
		return nil, err
	}
	if parts, ok := splitJSON(text); ok {
		return parts, nil
	}
	return splitYAML(text)
}

func checkText(text []byte) error {
	number := 0
	for line := range bytes.Lines(text) {
		number++
		if !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 {
			return errorAt(number, "this is not UTF-8 text: save the file as UTF-8")
		}
	}
	return nil
}

// splitYAML cuts at the same lines as kubectl, so an anchor does not reach the next document.
func splitYAML(text []byte) ([]Part, error) {
	var parts []Part
	start, startLine, offset, number := 0, 1, 0, 0
	cut := func() {
		if content := text[start:offset]; len(bytes.TrimSpace(content)) > 0 {
			parts = append(parts, Part{text: content, line: startLine})
		}
	}
	for line := range bytes.Lines(text) {
		number++
		if rest, separator := bytes.CutPrefix(line, []byte("---")); separator {
			if rest = bytes.TrimSpace(rest); len(rest) > 0 && rest[0] != '#' {
				return nil, errorAt(number, "only a comment may follow the separator ---: move the rest to the next line")
			}
			cut()
			start, startLine = offset+len(line), number+1
		}
		offset += len(line)
	}
	cut()
	return parts, nil
}
