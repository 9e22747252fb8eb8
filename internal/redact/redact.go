// Package redact keeps credentials out of messages.
package redact

import (
	"regexp"
	"strings"
)

// urlPassword matches user:password@ at the start of a word. It runs to the word's last @, because a
// password may contain one.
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
				return match // This is an image in the form name:tag@sha256:digest.
			}
			return part[1] + "***@"
		})
	}
	return strings.Join(urls, "://")
}
