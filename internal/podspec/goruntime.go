package podspec

import (
	"math"
	"strconv"
	"strings"
)

// maxProcessors is far above the cores of any node. Go sets up about 10 KiB for each before the program starts.
const maxProcessors = 10_000

// GoRuntimeProblem says why a Go program would not start with a variable, or is empty.
// Go ignores a malformed value in any of its other variables.
func GoRuntimeProblem(name, value string) string {
	switch name {
	case "GOMEMLIMIT":
		if _, valid := GoMemoryLimit(value); !valid {
			return "Go does not start with this limit: write a whole number with B, KiB, MiB, GiB or TiB after it, such as 512MiB"
		}
	case "GOMAXPROCS":
		if processors, err := strconv.ParseInt(value, 10, 32); err == nil && processors > maxProcessors {
			return "is a number of cores, and Go runs out of memory setting up so many: write one such as 4, or remove it"
		}
	case "GODEBUG":
		return goDebugProblem(value)
	}
	return ""
}

// GoMemoryLimit reads the value of GOMEMLIMIT as Go does, and returns it in bytes.
func GoMemoryLimit(value string) (limit int64, valid bool) {
	if value == "" || value == "off" {
		return math.MaxInt64, true
	}
	digits := strings.TrimRight(value, "KMGTiB")
	shift, known := map[string]int{"": 0, "B": 0, "KiB": 10, "MiB": 20, "GiB": 30, "TiB": 40}[value[len(digits):]]
	number, err := strconv.ParseInt(digits, 10, 64)
	return number << shift, known && err == nil && number >= 0 && number <= math.MaxInt64>>shift
}

func goDebugProblem(value string) string {
	settings := map[string]string{}
	for setting := range strings.SplitSeq(value, ",") {
		if name, choice, found := strings.Cut(setting, "="); found {
			settings[name] = choice
		}
	}
	if level, err := strconv.ParseInt(settings["cgocheck"], 10, 32); err == nil && level > 1 {
		return "Go does not start with cgocheck above 1: remove that setting"
	}
	switch settings["fips140"] {
	case "", "off", "on", "only", "debug":
		return ""
	}
	return "Go does not start with this fips140: write fips140=on, fips140=only or fips140=off"
}
