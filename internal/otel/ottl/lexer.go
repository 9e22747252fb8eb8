package ottl

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
)

const spaces = " \t\r\n\f"

type tokenKind int

const (
	end tokenKind = iota
	bytesToken
	floatToken
	intToken
	stringToken
	wordToken
	symbolToken
)

type token struct {
	kind tokenKind
	// text is without the quotes and escapes of a string.
	text string
}

// tokenPattern has one group for each kind of token, in the order of the kinds. As in OTTL, a sign belongs to the number after it.
var tokenPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:(0x[[:xdigit:]]+)|([-+]?\d*\.\d+(?:[eE][-+]?\d+)?)|([-+]?\d+)|("(?:[^"\\]|\\.)*")|([[:alpha:]]\w*)|([=!<>]=|[-+*/=<>(){}:,.\[\]]))`)
})

// advance reads the next token. After a fault, it yields only the end.
func (p *parser) advance() {
	p.token, p.rest = token{}, strings.TrimLeft(p.rest, spaces)
	if p.rest == "" || p.err != nil {
		return
	}
	groups := tokenPattern().FindStringSubmatch(p.rest)
	for kind := 1; kind < len(groups); kind++ {
		if groups[kind] != "" {
			p.token, p.rest = token{kind: tokenKind(kind), text: groups[kind]}, p.rest[len(groups[kind]):]
		}
	}
	switch {
	case p.token.kind == stringToken:
		p.token.text = p.unquote(p.token.text)
	case p.token.kind == bytesToken && len(p.token.text)%2 == 1:
		p.fail("bytes need an even number of digits")
	case p.token.kind != end:
	case p.rest[0] == '"':
		p.fail("a string has no closing quote")
	case p.rest[0] == '\'':
		p.fail("write text in double quotes")
	default:
		p.fail("%q has no meaning here: join conditions with and, or and not", []rune(p.rest)[0])
	}
}

func (p *parser) unquote(quoted string) string {
	var text strings.Builder
	for rest := quoted[1 : len(quoted)-1]; rest != ""; {
		character, _, tail, err := strconv.UnquoteChar(rest, '"')
		if err != nil {
			p.fail("a string holds an unknown escape: write each backslash twice")
			break
		}
		text.WriteRune(character)
		rest = tail
	}
	return text.String()
}
