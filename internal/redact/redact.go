// Package redact keeps credentials out of messages.
package redact

import (
	"regexp"
	"strings"
)

// urlPassword matches from the start of a word up to its last @, since a password may hold one too.
var urlPassword = regexp.MustCompile(`((?:^|[\s,"])[^\s/:@,"]+:)[^\s/"][^\s"]*@(sha256:)?`)

// Passwords hides the password in user:password@host, with or without a scheme, also in a list of URLs.
func Passwords(text string) string {
	if !strings.Contains(text, "@") {
		return text
	}
	urls := strings.Split(text, "://")
	for i, url := range urls {
		urls[i] = urlPassword.ReplaceAllStringFunc(url, func(match string) string {
			part := urlPassword.FindStringSubmatch(match)
			if part[2] != "" {
				return match // an image, name:tag@digest
			}
			return part[1] + "***@"
		})
	}
	return strings.Join(urls, "://")
}
