package yamlfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"go.yaml.in/yaml/v3"
)

// splitJSON cuts a stream of JSON objects into parts. It returns false for any other text, even if that starts with a
// brace, because it may be YAML in flow style.
func splitJSON(text []byte) ([]Part, bool) {
	if !bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) {
		return nil, false
	}
	if json.Valid(text) {
		return []Part{{text: text, line: 1, json: true}}, true
	}
	var parts []Part
	decoder := json.NewDecoder(bytes.NewReader(text))
	for start, line := int64(0), 1; ; start = decoder.InputOffset() {
		if err := decoder.Decode(&struct{}{}); err != nil {
			return parts, errors.Is(err, io.EOF)
		}
		part := Part{text: text[start:decoder.InputOffset()], line: line, json: true}
		parts = append(parts, part)
		line += countLines(part.text)
	}
}

// jsonReader turns JSON into YAML nodes. The YAML parser cannot do this, because it refuses some
// valid JSON, such as surrogate pairs.
type jsonReader struct {
	text    []byte
	decoder *json.Decoder
	offset  int64
	line    int
}

func newJSONReader(text []byte) *jsonReader {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	return &jsonReader{text: text, decoder: decoder, line: 1}
}

func (r *jsonReader) node() (*yaml.Node, error) {
	token, err := r.decoder.Token()
	if err != nil {
		return nil, err
	}
	r.line += countLines(r.text[r.offset:r.decoder.InputOffset()])
	r.offset = r.decoder.InputOffset()

	node := &yaml.Node{Kind: yaml.ScalarNode, Line: r.line}
	switch token := token.(type) {
	case json.Delim:
		return node, r.fill(node, token)
	case string:
		node.Tag, node.Style, node.Value = "!!str", yaml.DoubleQuotedStyle, token
	case nil:
		node.Tag = "!!null"
	default:
		node.Value = fmt.Sprint(token)
	}
	return node, nil
}

func (r *jsonReader) fill(node *yaml.Node, opening json.Delim) error {
	node.Kind = yaml.SequenceNode
	if opening == '{' {
		node.Kind = yaml.MappingNode
	}
	for r.decoder.More() {
		child, err := r.node()
		if err != nil {
			return err
		}
		node.Content = append(node.Content, child)
	}
	_, err := r.decoder.Token()
	return err
}
