// Package duration parses durations as people write them, days and weeks included.
package duration

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

const (
	day = 24 * time.Hour
	// maxLength is far above any real duration and bounds the work on hostile input.
	maxLength = 64
)

var (
	term       = regexp.MustCompile(`^(\d+\.?\d*|\.\d+) *(\pL*) *`)
	errSyntax  = errors.New("not a duration: write a number and a unit, such as 90s, 15m, 48h, 7d or 2w")
	errTooLong = errors.New("too long: the most is 292 years (106751d)")
)

// Parse reads Go's duration syntax plus the units d (24h) and w (168h).
// Only 0 may go without a unit, and nothing may be negative.
func Parse(text string) (time.Duration, error) {
	rest := strings.TrimPrefix(strings.TrimSpace(text), "+")
	switch {
	case rest == "0":
		return 0, nil
	case strings.HasPrefix(rest, "-"):
		return 0, errors.New("must not be negative: write a duration such as 15m, 48h or 7d")
	case rest == "" || len(rest) > maxLength:
		return 0, errSyntax
	}
	var total time.Duration
	for rest != "" {
		match := term.FindStringSubmatch(rest)
		if match == nil {
			return 0, errSyntax
		}
		part, err := parseTerm(match[1], match[2])
		if err != nil {
			return 0, err
		}
		if total += part; total < 0 {
			return 0, errTooLong
		}
		rest = rest[len(match[0]):]
	}
	return total, nil
}

func parseTerm(number, unit string) (time.Duration, error) {
	hours := time.Duration(1)
	switch unit {
	case "":
		return 0, fmt.Errorf("has no unit: write %[1]sd for days, %[1]sh for hours, %[1]sm for minutes or %[1]ss for seconds", number)
	case "w", "W":
		unit, hours = "h", 7*24
	case "d", "D":
		unit, hours = "h", 24
	case "H", "S":
		// M is left out, because it is as likely to mean months as minutes.
		unit = strings.ToLower(unit)
	case "h", "m", "s", "ms", "us", "µs", "μs", "ns":
	default:
		return 0, fmt.Errorf("has the unknown unit %q: use ms, s, m, h, d or w, as in 48h or 7d", unit)
	}
	part, err := time.ParseDuration(number + unit)
	if err != nil || part > math.MaxInt64/hours {
		return 0, errTooLong
	}
	return part * hours, nil
}

// Normalize parses text and returns the spelling to store. Text that Go's own
// parser reads, such as 48h or 90m, is kept as it is.
func Normalize(text string) (string, time.Duration, error) {
	value, err := Parse(text)
	if err != nil {
		return text, 0, err
	}
	if _, err := time.ParseDuration(text); err == nil {
		return text, value, nil
	}
	return Format(value), value, nil
}

// Format writes value in Go's syntax without zero parts: 168h, not 168h0m0s.
func Format(value time.Duration) string {
	switch {
	case value == 0:
		return "0s"
	case value%time.Hour == 0:
		return strconv.FormatInt(int64(value/time.Hour), 10) + "h"
	case value%time.Minute == 0:
		return strings.TrimSuffix(value.String(), "0s")
	}
	return value.String()
}

// Human writes a duration for a message. It writes whole days as days, such as 7d, and anything else as Format does.
func Human(value time.Duration) string {
	if value > 0 && value%day == 0 {
		return strconv.FormatInt(int64(value/day), 10) + "d"
	}
	return Format(value)
}
